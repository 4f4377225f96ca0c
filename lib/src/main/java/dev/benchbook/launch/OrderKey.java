package dev.benchbook.launch;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.lang3.ArrayUtils;

/** Seals the command of a detached worker, which may hold secrets. The key reaches the worker in its environment, and Benchbook stores it nowhere. */
record OrderKey(SecretKeySpec key) {
    private static final String VARIABLE = "BENCHBOOK_ORDER_KEY";
    private static final String CIPHER = "AES/GCM/NoPadding";
    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    static OrderKey fresh() {
        return new OrderKey(new SecretKeySpec(random(KEY_BYTES), "AES"));
    }

    /** The one that this worker was started with. */
    static OrderKey inherited() {
        String hex = requireNonNullElse(System.getenv(VARIABLE), "");
        Require.that(
                !hex.isEmpty(),
                "The worker did not get the variable " + VARIABLE + ". Let Slurm export variables to its jobs.");
        return new OrderKey(new SecretKeySpec(HexFormat.of().parseHex(hex), "AES"));
    }

    Map<String, String> environment() {
        return Map.of(VARIABLE, HexFormat.of().formatHex(key.getEncoded()));
    }

    byte[] seal(byte[] plain) {
        byte[] nonce = random(NONCE_BYTES);
        return ArrayUtils.addAll(nonce, apply(Cipher.ENCRYPT_MODE, nonce, plain));
    }

    byte[] open(byte[] sealed) {
        return apply(
                Cipher.DECRYPT_MODE,
                Arrays.copyOf(sealed, NONCE_BYTES),
                Arrays.copyOfRange(sealed, NONCE_BYTES, sealed.length));
    }

    private byte[] apply(int mode, byte[] nonce, byte[] bytes) {
        try {
            Cipher cipher = Cipher.getInstance(CIPHER);
            cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
            return cipher.doFinal(bytes);
        } catch (GeneralSecurityException e) {
            throw new BenchbookException("The job's command is damaged. Submit it again.", e);
        }
    }

    private static byte[] random(int count) {
        byte[] bytes = new byte[count];
        new SecureRandom().nextBytes(bytes);
        return bytes;
    }
}

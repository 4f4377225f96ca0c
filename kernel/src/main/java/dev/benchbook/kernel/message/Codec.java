package dev.benchbook.kernel.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchbook.model.BenchbookException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Turns messages into signed frames and back. */
public final class Codec {
    static final ObjectMapper JSON = new ObjectMapper(com.fasterxml.jackson.core.JsonFactory.builder()
            .streamReadConstraints(com.fasterxml.jackson.core.StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());

    private static final byte[] DELIMITER = "<IDS|MSG>".getBytes(UTF_8);
    private static final int REMEMBERED_SIGNATURES = 4096;

    private final @Nullable Mac mac;
    private final String session = new UUID(ThreadLocalRandom.current().nextLong(), System.nanoTime()).toString();
    private final AtomicLong sent = new AtomicLong();
    private final SequencedSet<String> seen = new LinkedHashSet<>();

    /** An empty key disables signing, as the protocol specifies. */
    Codec(String scheme, String key) {
        try {
            mac = key.isEmpty() ? null : Mac.getInstance(scheme.replace("-", ""));
            if (mac != null) {
                mac.init(new SecretKeySpec(key.getBytes(UTF_8), mac.getAlgorithm()));
            }
        } catch (GeneralSecurityException e) {
            throw new BenchbookException("Cannot sign messages with " + scheme + ". Use hmac-sha256.", e);
        }
    }

    /** Creates a message with {@code cause} as its parent and the same routing identities. */
    public Message answer(@Nullable Message cause, String type, Map<String, ?> content) {
        ObjectNode header = JSON.createObjectNode()
                .put("msg_id", session + "_" + sent.incrementAndGet())
                .put("session", session)
                .put("username", "kernel")
                .put(
                        "date",
                        Instant.now()
                                .truncatedTo(java.time.temporal.ChronoUnit.MICROS)
                                .toString())
                .put("msg_type", type)
                .put("version", Message.PROTOCOL_VERSION);
        return cause == null
                ? new Message(List.of(), header, JSON.createObjectNode(), JSON.valueToTree(content))
                : new Message(cause.route(), header, cause.header(), JSON.valueToTree(content));
    }

    public List<byte[]> encode(Message message) {
        List<byte[]> parts = Stream.of(message.header(), message.parent(), JSON.createObjectNode(), message.content())
                .map(part -> part.toString().getBytes(UTF_8))
                .toList();
        List<byte[]> frames = new ArrayList<>(message.route());
        frames.add(DELIMITER);
        frames.add(sign(parts).getBytes(UTF_8));
        frames.addAll(parts);
        return frames;
    }

    /** Decodes the frames. Empty if they are malformed, wrongly signed or a replay. */
    public Optional<Message> decode(List<byte[]> frames) {
        int start = 0;
        while (start < frames.size() && !Arrays.equals(frames.get(start), DELIMITER)) {
            start++;
        }
        if (frames.size() < start + 6) {
            return Optional.empty();
        }
        List<byte[]> parts = frames.subList(start + 2, start + 6);
        String signature = sign(parts);
        if (mac != null
                && !(MessageDigest.isEqual(signature.getBytes(UTF_8), frames.get(start + 1)) && isNew(signature))) {
            return Optional.empty();
        }
        try {
            Message message = new Message(
                    List.copyOf(frames.subList(0, start)),
                    JSON.readTree(parts.get(0)),
                    JSON.readTree(parts.get(1)),
                    JSON.readTree(parts.get(3)));
            return Optional.of(message)
                    .filter(m -> m.header().path("msg_type").isTextual()
                            && m.content().isObject());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private synchronized boolean isNew(String signature) {
        if (seen.size() > REMEMBERED_SIGNATURES) {
            seen.removeFirst();
        }
        return seen.add(signature);
    }

    private synchronized String sign(List<byte[]> parts) {
        if (mac == null) {
            return "";
        }
        mac.reset();
        parts.forEach(mac::update);
        return HexFormat.of().formatHex(mac.doFinal());
    }
}

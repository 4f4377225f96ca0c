package dev.benchbook.kernel.shell.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** Decodes UTF-8 incrementally, buffering an incomplete character until its remaining bytes arrive. */
final class Utf8Sink extends OutputStream {
    private final Consumer<String> reader;
    private byte[] pending = new byte[0];

    Utf8Sink(Consumer<String> reader) {
        this.reader = reader;
    }

    @Override
    public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        byte[] all = Arrays.copyOf(pending, pending.length + length);
        System.arraycopy(bytes, offset, all, pending.length, length);
        int whole = wholeLength(all);
        pending = Arrays.copyOfRange(all, whole, all.length);
        if (whole > 0) {
            reader.accept(new String(all, 0, whole, UTF_8));
        }
    }

    private static int wholeLength(byte[] bytes) {
        for (int back = 1; back <= Math.min(3, bytes.length); back++) {
            int leadingOnes = Integer.numberOfLeadingZeros(~(bytes[bytes.length - back] << 24));
            if (leadingOnes != 1) {
                return leadingOnes > back && leadingOnes <= 4 ? bytes.length - back : bytes.length;
            }
        }
        return bytes.length;
    }
}

package dev.benchbook.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchbook.system.preload.Notes;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Gives a profile back the symbols of code that was moved to huge pages. perf learns a running process's files from /proc, where that code has
 * none. So each record of such a mapping is followed by records of the segments that were there.
 */
record MovedCode(List<Notes.Segment> segments) {
    /** The layout of perf's stream, from tools/perf/Documentation/perf.data-file-format.txt and perf_event_open(2). */
    private static final int STREAM_HEADER = 16;

    private static final int MMAP2 = 10;
    private static final int MISC = 4;
    private static final int SIZE = 6;
    private static final int ADDRESS = 16;
    private static final int LENGTH = 24;
    private static final int OFFSET = 32;
    private static final int PROTECTION = 64;
    private static final int NAME = 72;
    private static final int ANONYMOUS_NAME_BYTES = 8;
    private static final short MAPS_DATA = 1 << 13;
    private static final int READ = 1;
    private static final int READ_EXECUTE = 5;

    /** Copies a stream that perf record wrote to a pipe. */
    void restore(Path from, Path to) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(from));
                OutputStream out = new BufferedOutputStream(Files.newOutputStream(to))) {
            out.write(in.readNBytes(STREAM_HEADER));
            for (byte[] head = in.readNBytes(Long.BYTES); head.length == Long.BYTES; head = in.readNBytes(Long.BYTES)) {
                byte[] whole = ArrayUtils.addAll(
                        head, in.readNBytes(Short.toUnsignedInt(view(head).getShort(SIZE)) - Long.BYTES));
                out.write(whole);
                for (Notes.Segment segment : segments) {
                    if (hides(whole, segment)) {
                        out.write(recordOf(segment, whole));
                    }
                }
            }
        }
    }

    private static ByteBuffer view(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    private static boolean hides(byte[] bytes, Notes.Segment segment) {
        ByteBuffer event = view(bytes);
        return event.getInt(0) == MMAP2
                && new String(bytes, NAME, ANONYMOUS_NAME_BYTES, UTF_8).startsWith("//anon\0")
                && event.getLong(ADDRESS) < segment.to()
                && event.getLong(ADDRESS) + event.getLong(LENGTH) > segment.from();
    }

    /** The same process and time as the anonymous mapping's record, with the segment's place and file. */
    private static byte[] recordOf(Notes.Segment segment, byte[] anonymous) {
        byte[] name = segment.file().getBytes(UTF_8);
        int nameBytes = Math.ceilDiv(name.length + 1, Long.BYTES) * Long.BYTES;
        int rest = NAME + ANONYMOUS_NAME_BYTES;
        byte[] bytes = new byte[anonymous.length - ANONYMOUS_NAME_BYTES + nameBytes];
        ByteBuffer event = view(bytes)
                .put(0, anonymous, 0, NAME)
                .put(NAME, name)
                .put(NAME + nameBytes, anonymous, rest, anonymous.length - rest);
        event.putShort(MISC, (short) (event.getShort(MISC) | (segment.code() ? 0 : MAPS_DATA)))
                .putShort(SIZE, (short) event.capacity())
                .putLong(ADDRESS, segment.from())
                .putLong(LENGTH, segment.to() - segment.from())
                .putLong(OFFSET, segment.offset())
                .putInt(PROTECTION, segment.code() ? READ_EXECUTE : READ);
        return bytes;
    }
}

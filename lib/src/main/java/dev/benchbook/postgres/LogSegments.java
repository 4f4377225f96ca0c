package dev.benchbook.postgres;

import dev.benchbook.process.Command;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Internal. The files of a cluster's write-ahead log. A server that has run for long reuses its old ones. A new server would write and sync each as it
 * needs it, while every commit waits.
 */
public record LogSegments(Cluster cluster) {
    private static final String NAME = "\\p{XDigit}{24}";
    private static final long BYTES_OF_ONE_LOG = 1L << 32;

    private Path folder() {
        return cluster.data().resolve("pg_wal");
    }

    private List<Path> files() {
        return QuietFiles.list(folder(), NAME).stream()
                .sorted()
                .map(folder()::resolve)
                .toList();
    }

    /** Gives a cluster that is not running as many more empty segments as fit in so many bytes. */
    public void add(long bytes) {
        Path last = files().getLast();
        long size = last.toFile().length();
        List<String> names = following(String.valueOf(last.getFileName()), size, bytes / size);
        if (!names.isEmpty()) {
            cluster.run(
                    Command.of(
                                    "sh",
                                    "-c",
                                    "for file; do head -c \"$0\" /dev/zero >\"$file\" || exit; done",
                                    size,
                                    names)
                            .in(folder())
                            .unprivileged(),
                    "make room for the write-ahead log");
        }
    }

    /** A name is the timeline, the number of a log of 4 GB, and the segment in that. */
    static List<String> following(String name, long size, long count) {
        long perLog = BYTES_OF_ONE_LOG / size;
        long last = HexFormat.fromHexDigitsToLong(name, 8, 16) * perLog + HexFormat.fromHexDigitsToLong(name, 16, 24);
        return LongStream.rangeClosed(last + 1, last + count)
                .mapToObj(segment -> Units.format("%.8s%08X%08X", name, segment / perLog, segment % perLog))
                .toList();
    }

    /** The bytes of the segments after the first that have been written to. */
    public long filled() {
        return files().stream()
                .skip(1)
                .filter(LogSegments::hasHeader)
                .mapToLong(file -> file.toFile().length())
                .sum();
    }

    private static boolean hasHeader(Path segment) {
        try (InputStream in = Files.newInputStream(segment)) {
            return !Arrays.equals(in.readNBytes(2), new byte[2]);
        } catch (IOException e) {
            return false; // a checkpoint has just removed it
        }
    }
}

package dev.benchbook.system.program;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.process.Libc;
import dev.benchbook.source.SourceBuild;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Watches, with inotify, whether a file that a source has installed is opened. That also sees a script, and a child that is too short to be
 * looked at in /proc. Without it, a command that found the system's program of the same name would be compared with itself.
 */
public final class SourceUse implements AutoCloseable {
    private static final int IN_OPEN = 0x20;
    private static final int IN_ISDIR = 0x40000000;
    private static final int NONBLOCKING_AND_CLOSED_ON_EXEC = 0x800 | 0x80000;
    private static final int EVENT_HEADER_BYTES = 16;

    private final @Nullable SourceBuild build;
    private final int descriptor;

    private SourceUse(@Nullable SourceBuild build, int descriptor) {
        this.build = build;
        this.descriptor = descriptor;
    }

    /** Without a build, it watches nothing and has no evidence. */
    public static SourceUse watch(@Nullable SourceBuild build) {
        int descriptor = build == null ? -1 : Libc.call("inotify_init1", NONBLOCKING_AND_CLOSED_ON_EXEC);
        if (build != null) {
            Require.that(
                    descriptor >= 0,
                    "Cannot watch the build's files with inotify. Raise fs.inotify.max_user_instances.");
            try (Arena arena = Arena.ofConfined();
                    Stream<Path> directories =
                            Files.find(build.prefix(), SourceBuild.DEPTH - 1, (_, file) -> file.isDirectory())) {
                directories.forEach(directory -> Libc.call(
                        "inotify_add_watch",
                        descriptor,
                        arena.allocateFrom(directory.toString()).address(),
                        IN_OPEN));
            } catch (IOException e) {
                throw new BenchbookException(
                        "Cannot list " + build.prefix() + " (" + e + "). Run this again, which builds it afresh.", e);
            }
        }
        return new SourceUse(build, descriptor);
    }

    /** {@code maps} is that file of the program's process; empty if it has not been seen. */
    public List<Evidence> evidence(String maps) {
        if (build == null) {
            return List.of();
        }
        Optional<String> foreign = build.foreignLibrary(maps);
        if (foreign.isPresent()) {
            return List.of(build.evidence(
                    "that the program loads " + foreign.get()
                            + " in place of the build's. Link it without that run path, and against the same version",
                    false));
        }
        Optional<String> opened = firstOpened();
        return List.of(build.evidence(
                opened.map(name -> "the program uses its " + name)
                        .orElse(
                                "that the program opens nothing in $PREFIX. Install into $PREFIX/bin, and name the program without a path"),
                opened.isPresent()));
    }

    /** An event is a struct of a watch, a mask, a cookie and a length, followed by a name of that length. */
    private Optional<String> firstOpened() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment events = arena.allocate(1 << 16, Integer.BYTES);
            long length = Libc.callWide("read", descriptor, events.address(), events.byteSize());
            for (long at = 0; at < length; at += EVENT_HEADER_BYTES + events.get(JAVA_INT, at + 12)) {
                if ((events.get(JAVA_INT, at + 4) & (IN_OPEN | IN_ISDIR)) == IN_OPEN) {
                    return Optional.of(events.getString(at + EVENT_HEADER_BYTES));
                }
            }
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        if (descriptor >= 0) {
            Libc.call("close", descriptor);
        }
    }
}

package dev.benchbook.system.program;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.benchbook.failure.Require;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.process.Libc;
import dev.benchbook.source.SourceBuild;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Watches, with inotify, whether a file that a build has made is opened. That also sees a script, and a child that is too short to be
 * looked at in /proc. Without it, a command that found the system's program of the same name would be compared with itself.
 */
public final class SourceUse implements AutoCloseable {
    private static final int IN_OPEN = 0x20;

    private static final int NONBLOCKING_AND_CLOSED_ON_EXEC = 0x800 | 0x80000;
    private static final int EVENT_HEADER_BYTES = 16;

    private final @Nullable SourceBuild build;
    private final int descriptor;

    /** The names of the build's files, by the watch on their directory. */
    private final Map<Integer, Set<String>> products = new HashMap<>();

    private SourceUse(@Nullable SourceBuild build, int descriptor) {
        this.build = build;
        this.descriptor = descriptor;
    }

    /** Without a build, it watches nothing and has no evidence. */
    public static SourceUse watch(@Nullable SourceBuild build) {
        if (build == null) {
            return new SourceUse(null, -1);
        }
        SourceUse use = new SourceUse(build, Libc.call("inotify_init1", NONBLOCKING_AND_CLOSED_ON_EXEC));
        Require.that(
                use.descriptor >= 0,
                "Cannot watch the build's files with inotify. Raise fs.inotify.max_user_instances.");
        try (Arena arena = Arena.ofConfined()) {
            build.products().stream()
                    .collect(Collectors.groupingBy(
                            file -> String.valueOf(file.getParent()),
                            TreeMap::new,
                            Collectors.mapping(file -> String.valueOf(file.getFileName()), Collectors.toSet())))
                    .forEach((directory, names) -> use.products.put(
                            Libc.call(
                                    "inotify_add_watch",
                                    use.descriptor,
                                    arena.allocateFrom(directory).address(),
                                    IN_OPEN),
                            names));
        }
        return use;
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
                                build.workingDirectory().isPresent()
                                        ? "that the program opens nothing that the build made. Name it by its path in the checkout, as in ./program"
                                        : "that the program opens nothing in $PREFIX. Install into $PREFIX/bin, and name the program without a path"),
                opened.isPresent()));
    }

    /** An event is a struct of a watch, a mask, a cookie and a length, followed by a name of that length. */
    private Optional<String> firstOpened() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment events = arena.allocate(1 << 16, Integer.BYTES);
            for (long length = read(events); length > 0; length = read(events)) {
                for (long at = 0; at < length; at += EVENT_HEADER_BYTES + events.get(JAVA_INT, at + 12)) {
                    String name = events.get(JAVA_INT, at + 12) == 0 ? "" : events.getString(at + EVENT_HEADER_BYTES);
                    if (products.getOrDefault(events.get(JAVA_INT, at), Set.of())
                            .contains(name)) {
                        return Optional.of(name);
                    }
                }
            }
            return Optional.empty();
        }
    }

    private long read(MemorySegment events) {
        return Libc.callWide("read", descriptor, events.address(), events.byteSize());
    }

    @Override
    public void close() {
        if (descriptor >= 0) {
            Libc.call("close", descriptor);
        }
    }
}

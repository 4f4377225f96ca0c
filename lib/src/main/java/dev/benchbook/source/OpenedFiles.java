package dev.benchbook.source;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.benchbook.failure.Require;
import dev.benchbook.process.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Internal. Watches, with inotify, whether any of some files is opened. It cannot tell by whom. */
public final class OpenedFiles implements AutoCloseable {
    private static final int IN_OPEN = 0x20;
    private static final int NONBLOCKING_AND_CLOSED_ON_EXEC = 0x800 | 0x80000;
    private static final int EVENT_HEADER_BYTES = 16;

    private final int descriptor;
    private final Set<Path> files;
    private final Map<Integer, Path> directories = new HashMap<>();

    private OpenedFiles(int descriptor, Set<Path> files) {
        this.descriptor = descriptor;
        this.files = files;
    }

    public static OpenedFiles watch(List<Path> files) {
        if (files.isEmpty()) {
            return new OpenedFiles(-1, Set.of());
        }
        OpenedFiles opened =
                new OpenedFiles(Libc.call("inotify_init1", NONBLOCKING_AND_CLOSED_ON_EXEC), Set.copyOf(files));
        Require.that(
                opened.descriptor >= 0,
                "Cannot watch the build's files with inotify. Raise fs.inotify.max_user_instances.");
        try (Arena arena = Arena.ofConfined()) {
            files.stream()
                    .flatMap(file -> Stream.ofNullable(file.getParent()))
                    .distinct()
                    .forEach(directory -> opened.directories.put(
                            Libc.call(
                                    "inotify_add_watch",
                                    opened.descriptor,
                                    arena.allocateFrom(directory.toString()).address(),
                                    IN_OPEN),
                            directory));
        }
        return opened;
    }

    /** The first since this was last asked. An event is a struct of a watch, a mask, a cookie and a length, followed by a name of that length. */
    public Optional<Path> first() {
        Optional<Path> first = Optional.empty();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment events = arena.allocate(1 << 16, Integer.BYTES);
            for (long length = read(events); length > 0; length = read(events)) {
                for (long at = 0;
                        at < length && first.isEmpty();
                        at += EVENT_HEADER_BYTES + events.get(JAVA_INT, at + 12)) {
                    String name = events.get(JAVA_INT, at + 12) == 0 ? "" : events.getString(at + EVENT_HEADER_BYTES);
                    first = Optional.ofNullable(directories.get(events.get(JAVA_INT, at)))
                            .map(directory -> directory.resolve(name))
                            .filter(files::contains);
                }
            }
        }
        return first;
    }

    private long read(MemorySegment events) {
        return descriptor < 0 ? 0 : Libc.callWide("read", descriptor, events.address(), events.byteSize());
    }

    @Override
    public void close() {
        if (descriptor >= 0) {
            Libc.call("close", descriptor);
        }
    }
}

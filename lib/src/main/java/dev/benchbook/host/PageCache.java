package dev.benchbook.host;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;

/** Internal. Drops files from Linux's page cache, and counts what it holds of them. Their owner needs no privilege for that. */
public final class PageCache {
    private static final int POSIX_FADV_DONTNEED = 4;
    private static final int PROT_READ = 1;
    private static final int MAP_SHARED = 1;

    private PageCache() {}

    /** Dirty pages stay, so they are written first. */
    public static void evict(Path file) {
        withDescriptor(file, descriptor -> {
            Libc.call("fdatasync", descriptor);
            return Libc.call("posix_fadvise", descriptor, 0, 0, POSIX_FADV_DONTNEED);
        });
    }

    public static long residentBytes(Path file) {
        long length = file.toFile().length();
        long page = Libc.call("getpagesize");
        return length == 0
                ? 0
                : withDescriptor(file, descriptor -> {
                    long address =
                            checked(Libc.callWide("mmap", 0, length, PROT_READ, MAP_SHARED, descriptor, 0), file);
                    try (Arena arena = Arena.ofConfined()) {
                        MemorySegment flags = arena.allocate(Math.ceilDiv(length, page));
                        checked(Libc.call("mincore", address, length, flags.address()), file);
                        return page
                                * LongStream.range(0, flags.byteSize())
                                        .filter(i -> (flags.get(JAVA_BYTE, i) & 1) != 0)
                                        .count();
                    } finally {
                        Libc.call("munmap", address, length);
                    }
                });
    }

    private static long withDescriptor(Path file, IntToLongFunction use) {
        try (Arena arena = Arena.ofConfined()) {
            int descriptor = (int) checked(
                    Libc.call("open", arena.allocateFrom(file.toString()).address(), 0), file);
            try {
                return use.applyAsLong(descriptor);
            } finally {
                Libc.call("close", descriptor);
            }
        }
    }

    private static long checked(long result, Path file) {
        if (result < 0) {
            throw new BenchbookException("Cannot look at " + file + " in the page cache: " + Libc.error(result) + ".");
        }
        return result;
    }
}

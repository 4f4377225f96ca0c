package dev.benchbook.system.memory;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Host;
import dev.benchbook.process.Libc;
import dev.benchbook.system.PageKind;
import dev.benchbook.text.Units;
import java.lang.foreign.MemorySegment;

/** Native memory from mmap or shmget, backed by the requested kind of page. */
record MemoryRegion(long address, long length, boolean sysv) implements AutoCloseable {
    /** The whole address space, so that a load needs no base added to it. */
    @SuppressWarnings("restricted")
    static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final int PROT_NONE = 0;
    private static final int READ_WRITE = 3;
    private static final int MAP_SHARED = 1;
    private static final int MAP_PRIVATE = 2;
    private static final int MAP_ANONYMOUS = 0x20;
    private static final int MAP_HUGETLB = 0x40000;
    private static final int SHM_HUGETLB = 04000;
    private static final int IPC_CREAT_0600 = 01600;
    private static final int HUGE_SHIFT = 26;
    private static final int MADV_HUGEPAGE = 14;
    private static final int IPC_RMID = 0;
    private static final int EPERM = 1;

    static MemoryRegion mmap(Host host, long bytes, PageKind pages, boolean shared) {
        int flags = MAP_ANONYMOUS | (shared ? MAP_SHARED : MAP_PRIVATE);
        if (pages.mode() == PageKind.Mode.EXPLICIT) {
            return new MemoryRegion(
                    checked(
                            "mmap with MAP_HUGETLB",
                            Libc.callWide("mmap", 0, bytes, READ_WRITE, flags | MAP_HUGETLB | sizeBits(pages), -1, 0)),
                    roundUp(bytes, pages.bytes()),
                    false);
        }
        if (shared) {
            return advised(
                    new MemoryRegion(
                            checked("mmap", Libc.callWide("mmap", 0, bytes, READ_WRITE, flags, -1, 0)), bytes, false),
                    pages);
        }
        // PROT_NONE guard regions keep the mapping from merging with a neighbour, which would mix their smaps figures.
        long huge = host.number("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size")
                .orElse(2 * Units.MB);
        long length = roundUp(bytes, huge);
        long start = roundUp(
                checked("mmap", Libc.callWide("mmap", 0, length + 2 * huge, PROT_NONE, flags, -1, 0)) + 1, huge);
        checked("mprotect", Libc.call("mprotect", start, length, READ_WRITE));
        return advised(new MemoryRegion(start, length, false), pages);
    }

    static MemoryRegion shmget(long bytes, PageKind pages) {
        boolean explicit = pages.mode() == PageKind.Mode.EXPLICIT;
        int id = Libc.call("shmget", 0, bytes, IPC_CREAT_0600 | (explicit ? SHM_HUGETLB | sizeBits(pages) : 0));
        if (id == -EPERM) {
            throw new Unavailable("Linux refused shmget with SHM_HUGETLB (" + Libc.error(id)
                    + "): the process is not in the group that vm.hugetlb_shm_group names."
                    + " An administrator can run: sudo sysctl vm.hugetlb_shm_group=$(id -g)");
        }
        long address = Libc.callWide("shmat", checked("shmget", id), 0, 0);
        Libc.call("shmctl", id, IPC_RMID); // freed on detach, however the process exits
        return advised(new MemoryRegion(checked("shmat", address), bytes, true), pages);
    }

    private static MemoryRegion advised(MemoryRegion region, PageKind pages) {
        if (pages.mode() == PageKind.Mode.TRANSPARENT) {
            checked("madvise", Libc.call("madvise", region.address, region.length, MADV_HUGEPAGE));
        }
        return region;
    }

    private static long sizeBits(PageKind pages) {
        return (long) Long.numberOfTrailingZeros(pages.bytes()) << HUGE_SHIFT;
    }

    private static long roundUp(long bytes, long unit) {
        return Math.ceilDiv(bytes, unit) * unit;
    }

    private static long checked(String call, long result) {
        if (result < 0) {
            throw new Unavailable(
                    "Linux refused " + call + " (" + Libc.error(result) + "). Ask for less memory, or other pages.");
        }
        return result;
    }

    @Override
    public void close() {
        checked("to release the memory", sysv ? Libc.call("shmdt", address) : Libc.call("munmap", address, length));
    }
}

package dev.benchbook.host;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.benchbook.model.Unavailable;
import dev.benchbook.model.Units;
import dev.benchbook.process.Libc;
import dev.benchbook.process.ProcessOwner;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Internal. The pool of huge pages of one size.
 *
 * @param node the NUMA node that the pages must be on; absent for any
 */
public record HugePagePool(
        Host host, long pageSize, @Nullable Integer node) {
    private static final String POOLS = "/sys/kernel/mm/hugepages";
    private static final int READ_ONLY_CLOSE_ON_EXEC = 02000000;
    private static final int EXCLUSIVE_NO_WAIT = 6;

    /** The sizes that this machine has. */
    public static List<Long> sizes(Host host) {
        return host.list(POOLS, "hugepages-\\d+kB").stream()
                .map(name -> Long.parseLong(name.replaceAll("\\D", "")) * Units.KB)
                .toList();
    }

    public static long defaultSize(Host host) {
        return host.amount("/proc/meminfo", "Hugepagesize").orElse(2 * Units.MB);
    }

    String file(String name) {
        return (node == null ? POOLS : "/sys/devices/system/node/node" + node + "/hugepages") + "/hugepages-"
                + pageSize / Units.KB + "kB/" + name;
    }

    private long count(String name) {
        return host.number(file(name)).orElse(0L);
    }

    /** The pages that stay in the pool; surplus ones leave it when they are freed. */
    public long size() {
        return count("nr_hugepages") - count("surplus_hugepages");
    }

    /** The free pages that nobody has been promised. Promises are not counted by node, so any might be for this one. */
    public long usable() {
        return Math.max(0, count("free_hugepages") - new HugePagePool(host, pageSize, null).count("resv_hugepages"));
    }

    /** The pages that a mapping can get with no change to the pool: the usable ones, and those that Linux may add on demand. */
    public long obtainable() {
        HugePagePool all = new HugePagePool(host, pageSize, null);
        return usable() + Math.max(0, all.count("nr_overcommit_hugepages") - all.count("surplus_hugepages"));
    }

    public long pagesFor(long bytes) {
        return Math.ceilDiv(bytes, pageSize);
    }

    /** Says why so many pages cannot be had, as far as can be told without trying. */
    public void check(long pages) {
        String need = "It needs " + describe(pages);
        if (!sizes(host).contains(pageSize)) {
            throw new Unavailable("This machine has no huge pages of " + Units.size(pageSize) + ". It has: "
                    + sizes(host).stream().map(Units::size).collect(joining(", ")) + ". Choose one of those.");
        }
        long room = new Cgroup(host).hugePageRoom(pageSize).orElse(Long.MAX_VALUE);
        if (room < pages * pageSize) {
            throw new Unavailable(need + ", and this process's cgroup allows " + room / pageSize
                    + " more. Have its hugetlb limit raised, or lower shared_buffers.");
        }
        long missing = pages - usable();
        if (missing > 0 && missing * pageSize > host.spareMemory()) {
            throw new Unavailable(need + " (" + Units.size(pages * pageSize) + "), and the machine has only "
                    + Units.size(host.spareMemory())
                    + " of memory to spare. Lower shared_buffers, or free some memory.");
        }
        if (pages > obtainable()) {
            checkMayGrow(pages);
        }
    }

    void checkMayGrow(long pages) {
        if (!new HostSettings(host).mayWrite(file("nr_hugepages"))) {
            throw new Unavailable("It needs " + describe(pages) + ". The pool has " + usable()
                    + " free, and this account may not add to it. "
                    + HostSettings.remedy(file("nr_hugepages"), Long.toString(sizeFor(pages))));
        }
    }

    /** The size at which so many pages would be usable. Growing makes surplus pages stay first, so they count. */
    long sizeFor(long pages) {
        return count("nr_hugepages") + pages - usable();
    }

    /** Sees to it that a mapping can get so many pages. Closing the lease gives back what was added. */
    public ProcessOwner.Lease provide(Journal journal, long pages) {
        check(pages);
        return pages <= obtainable() ? () -> {} : AddedPages.until(pages, this, journal);
    }

    Undo resizeTo(long size) {
        return new Undo.HostSetting(host.root().toString(), file("nr_hugepages"), Long.toString(size));
    }

    /**
     * Keeps other Benchbook processes from resizing a pool between a read of its size and the write. Any user can take
     * this lock, so it is waited for only briefly.
     */
    ProcessOwner.Lease lock() {
        try (Arena arena = Arena.ofConfined()) {
            int folder = Libc.call(
                    "open", arena.allocateFrom(host.file(POOLS).toString()).address(), READ_ONLY_CLOSE_ON_EXEC);
            long deadline = System.nanoTime() + ofSeconds(20).toNanos();
            while (folder >= 0
                    && Libc.call("flock", folder, EXCLUSIVE_NO_WAIT) < 0
                    && System.nanoTime() - deadline < 0) {
                LockSupport.parkNanos(ofMillis(10).toNanos());
            }
            return () -> Libc.call("close", folder);
        }
    }

    /** So many of this pool's pages, in words. */
    public String describe(long pages) {
        return pages + (pages == 1 ? " huge page of " : " huge pages of ") + Units.size(pageSize);
    }
}

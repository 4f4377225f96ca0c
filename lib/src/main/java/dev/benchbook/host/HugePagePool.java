package dev.benchbook.host;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.process.Libc;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.text.Units;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Internal. The pool of huge pages of one size.
 *
 * @param node the NUMA node that the pages must be on; null for any node
 */
public record HugePagePool(
        Host host, long pageSize, @Nullable Integer node) {
    private static final String POOLS = "/sys/kernel/mm/hugepages";
    private static final int READ_ONLY_CLOSE_ON_EXEC = 02000000;
    private static final int EXCLUSIVE_NO_WAIT = 6;

    /** The huge page sizes that this machine supports, in bytes. */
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

    /** The number of persistent pages. Surplus pages are excluded, since they leave the pool when freed. */
    public long size() {
        return count("nr_hugepages") - count("surplus_hugepages");
    }

    /** The number of free, unreserved pages. Reservations are not counted per node, so all of them are subtracted. */
    public long usable() {
        return Math.max(0, unreserved());
    }

    /** Negative for a node whose free pages are fewer than the reservations on all nodes. */
    private long unreserved() {
        return count("free_hugepages") - new HugePagePool(host, pageSize, null).count("resv_hugepages");
    }

    /** The pages that a mapping can get with no change to the pool: the usable ones, and those that Linux may add on demand. */
    public long obtainable() {
        HugePagePool all = new HugePagePool(host, pageSize, null);
        return usable() + Math.max(0, all.count("nr_overcommit_hugepages") - all.count("surplus_hugepages"));
    }

    public long pagesFor(long bytes) {
        return Math.ceilDiv(bytes, pageSize);
    }

    /** Throws {@link Unavailable} if this many pages cannot be obtained, as far as is known without allocating. */
    public void check(long pages) {
        String need = "It needs " + describe(pages);
        if (!sizes(host).contains(pageSize)) {
            throw new Unavailable("This machine has no huge pages of " + Units.size(pageSize) + ". It has: "
                    + sizes(host).stream().map(Units::size).collect(joining(", ")) + ". Choose one of those.");
        }
        long headroom = new Cgroup(host).hugePageHeadroom(pageSize).orElse(Long.MAX_VALUE);
        if (headroom < pages * pageSize) {
            throw new Unavailable(need + ", and this process's cgroup allows " + headroom / pageSize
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

    /**
     * The nr_hugepages that would make this many pages usable. It includes surplus pages, because Linux makes those
     * persistent first when the pool grows.
     */
    long sizeFor(long pages) {
        return count("nr_hugepages") + pages - unreserved();
    }

    /** Grows the pool if necessary, so that a mapping can get this many pages. Closing the lease undoes that. */
    public ProcessOwner.Lease provide(Journal journal, long pages) {
        check(pages);
        return pages <= obtainable() ? () -> {} : AddedPages.until(pages, this, journal);
    }

    Undo resizeTo(long size) {
        return new Undo.HostSetting(host.root().toString(), file("nr_hugepages"), Long.toString(size));
    }

    /**
     * Takes an flock that keeps other Benchbook processes from resizing a pool between a read of its size and the
     * write. Any user can hold this lock, so after 20 seconds this continues without it.
     */
    ProcessOwner.Lease lock() {
        try (Arena arena = Arena.ofConfined()) {
            int fd = Libc.call(
                    "open", arena.allocateFrom(host.file(POOLS).toString()).address(), READ_ONLY_CLOSE_ON_EXEC);
            long deadline = System.nanoTime() + ofSeconds(20).toNanos();
            while (fd >= 0 && Libc.call("flock", fd, EXCLUSIVE_NO_WAIT) < 0 && System.nanoTime() - deadline < 0) {
                LockSupport.parkNanos(ofMillis(10).toNanos());
            }
            return () -> Libc.call("close", fd);
        }
    }

    /** Formats a page count, such as "3 huge pages of 2 MB". */
    public String describe(long pages) {
        return pages + (pages == 1 ? " huge page of " : " huge pages of ") + Units.size(pageSize);
    }
}

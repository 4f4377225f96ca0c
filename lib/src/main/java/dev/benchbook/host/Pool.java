package dev.benchbook.host;

import static java.util.stream.Collectors.joining;

import dev.benchbook.model.Unavailable;
import dev.benchbook.model.Units;
import dev.benchbook.process.Owner;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Internal. The pool of huge pages of one size.
 *
 * @param node the NUMA node that the pages must be on; absent for any
 */
public record Pool(Host host, long pageSize, @Nullable Integer node) {
    private static final String POOLS = "/sys/kernel/mm/hugepages";
    private static final int ATTEMPTS = 3;

    /** The sizes that this machine has. */
    public static List<Long> sizes(Host host) {
        return host.list(POOLS, "hugepages-\\d+kB").stream()
                .map(name -> Long.parseLong(name.replaceAll("\\D", "")) * Units.KB)
                .toList();
    }

    public static long defaultSize(Host host) {
        return host.amount("/proc/meminfo", "Hugepagesize").orElse(2 * Units.MB);
    }

    private String file(String name) {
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
        return Math.max(0, count("free_hugepages") - new Pool(host, pageSize, null).count("resv_hugepages"));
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
        if (missing > 0 && !new Knobs(host).mayWrite(file("nr_hugepages"))) {
            throw new Unavailable(need + ". The pool has " + usable() + " free, and this account may not add to it. "
                    + Knobs.remedy(file("nr_hugepages"), Long.toString(size() + missing)));
        }
    }

    /** Adds to the pool until so many pages are usable. Closing the lease gives it its old size again. */
    public Owner.Lease reserve(Journal journal, long pages) {
        check(pages);
        if (usable() >= pages) {
            return () -> {};
        }
        long before = size();
        String target = Long.toString(before + pages - usable());
        Knobs knobs = new Knobs(host);
        Owner.Lease lease = journal.record(
                new Undo.Knob(host.root().toString(), file("nr_hugepages"), Long.toString(before)), () -> {
                    knobs.write(file("nr_hugepages"), target);
                    for (int attempt = 1;
                            attempt < ATTEMPTS && usable() < pages && knobs.mayWrite("/proc/sys/vm/compact_memory");
                            attempt++) {
                        knobs.write("/proc/sys/vm/compact_memory", "1");
                        knobs.write(file("nr_hugepages"), target);
                    }
                });
        long got = usable();
        if (got < pages) {
            lease.close();
            String size = Units.size(pageSize).replaceAll("[ B]", "").toUpperCase(Locale.ROOT);
            throw new Unavailable("It needs " + describe(pages) + ", and only " + got
                    + " could be reserved: memory is too fragmented. The pool is back at " + size()
                    + ". Lower shared_buffers, or reserve the pages at boot: "
                    + (pageSize == defaultSize(host)
                            ? "put vm.nr_hugepages = " + target + " in /etc/sysctl.conf, or "
                            : "")
                    + "add hugepagesz=" + size + " hugepages=" + target + " to the kernel command line, and reboot.");
        }
        return lease;
    }

    /** So many of this pool's pages, in words. */
    public String describe(long pages) {
        return pages + (pages == 1 ? " huge page of " : " huge pages of ") + Units.size(pageSize);
    }
}

package dev.benchbook.host;

import dev.benchbook.model.Unavailable;
import dev.benchbook.model.Units;
import dev.benchbook.process.ProcessOwner;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Internal. The pages that one holder has added to a pool. Closing gives back that many, whatever others have added since. */
public final class AddedPages implements ProcessOwner.Lease {
    private static final String COMPACT = "/proc/sys/vm/compact_memory";
    private static final int ATTEMPTS = 3;

    private final HugePagePool pool;
    private final Journal journal;
    private Journal.@Nullable Entry entry;
    private long count;

    private AddedPages(HugePagePool pool, Journal journal) {
        this.pool = pool;
        this.journal = journal;
    }

    /** Adds to the pool until so many of its pages are usable. */
    public static AddedPages until(long pages, HugePagePool pool, Journal journal) {
        pool.check(pages);
        AddedPages added = new AddedPages(pool, journal);
        if (pool.usable() >= pages) {
            return added;
        }
        pool.checkMayGrow(pages);
        long target = pool.sizeFor(pages);
        added.grow(pages);
        long got = pool.usable();
        if (got < pages) {
            added.close();
            String size = Units.size(pool.pageSize()).replaceAll("[ B]", "").toUpperCase(Locale.ROOT);
            throw new Unavailable("It needs " + pool.describe(pages) + ", and only " + got
                    + " could be reserved: memory is too fragmented. The pool is back at " + pool.size()
                    + ". Lower shared_buffers, or reserve the pages at boot: "
                    + (pool.pageSize() == HugePagePool.defaultSize(pool.host())
                            ? "put vm.nr_hugepages = " + target + " in /etc/sysctl.conf, or "
                            : "")
                    + "add hugepagesz=" + size + " hugepages=" + target + " to the kernel command line, and reboot.");
        }
        return added;
    }

    /** Linux may grant fewer pages than it is asked for, so until their number is known the journal has the old size. */
    private void grow(long pages) {
        HostSettings knobs = new HostSettings(pool.host());
        synchronized (journal) { // before the pool's lock, as when the journal is closed
            try (ProcessOwner.Lease _ = pool.lock()) {
                long before = pool.size();
                String target = Long.toString(Math.max(before, pool.sizeFor(pages)));
                entry = journal.record(pool.resizeTo(before), () -> {
                    knobs.write(pool.file("nr_hugepages"), target);
                    for (int tried = 1; tried < ATTEMPTS && pool.usable() < pages && knobs.mayWrite(COMPACT); tried++) {
                        knobs.write(COMPACT, "1");
                        knobs.write(pool.file("nr_hugepages"), target);
                    }
                });
                hold(pool.size() - before);
            }
        }
    }

    private void hold(long pages) {
        count = pages;
        Undo undo = new Undo.AddedPages(pool.host().root().toString(), pool.pageSize(), pool.node(), count);
        if (entry == null) {
            entry = journal.record(undo, () -> {});
        } else {
            entry.replace(undo);
        }
    }

    /** Passes on to another holder as many of these pages as the pool needs to stay at this size without the rest. */
    public void leaveTo(AddedPages other, long size) {
        long pages = Math.min(count, size - (pool.size() - count));
        if (pages > 0) {
            hold(count - pages);
            other.hold(other.count + pages);
        }
    }

    @Override
    public void close() {
        if (entry != null) {
            entry.close();
        }
    }
}

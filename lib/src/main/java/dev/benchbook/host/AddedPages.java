package dev.benchbook.host;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.text.Units;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Internal. The huge pages that one holder has added to a pool. Closing shrinks the pool by that many, regardless of
 * what others have added since.
 */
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

    /** Grows the pool until {@code pages} pages are usable. Throws {@link Unavailable} if it cannot. */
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
                    + ". Ask for less memory, or reserve the pages at boot: "
                    + (pool.pageSize() == HugePagePool.defaultSize(pool.host())
                            ? "put vm.nr_hugepages = " + target + " in /etc/sysctl.conf, or "
                            : "")
                    + "add hugepagesz=" + size + " hugepages=" + target + " to the kernel command line, and reboot.");
        }
        return added;
    }

    /** Linux may grant fewer pages than requested, so the journal holds the old pool size until the count is known. */
    private void grow(long pages) {
        HostSettings settings = new HostSettings(pool.host());
        synchronized (journal) { // lock order: journal, then pool, as in Journal.close
            try (ProcessOwner.Lease _ = pool.lock()) {
                long before = pool.size();
                String target = Long.toString(Math.max(before, pool.sizeFor(pages)));
                entry = journal.record(pool.resizeTo(before), () -> {
                    settings.write(pool.file("nr_hugepages"), target);
                    for (int tried = 1;
                            tried < ATTEMPTS && pool.usable() < pages && settings.mayWrite(COMPACT);
                            tried++) {
                        settings.write(COMPACT, "1");
                        settings.write(pool.file("nr_hugepages"), target);
                    }
                });
                setCount(pool.size() - before);
            }
        }
    }

    private void setCount(long pages) {
        count = pages;
        Undo undo = new Undo.AddedPages(pool.host().root().toString(), pool.pageSize(), pool.node(), count);
        if (entry == null) {
            entry = journal.record(undo, () -> {});
        } else {
            entry.replace(undo);
        }
    }

    /** Transfers to {@code other} the pages that the pool needs to stay at {@code size} once this is closed. */
    public void leaveTo(AddedPages other, long size) {
        long pages = Math.min(count, size - (pool.size() - count));
        if (pages > 0) {
            setCount(count - pages);
            other.setCount(other.count + pages);
        }
    }

    @Override
    public void close() {
        if (entry != null) {
            entry.close();
        }
    }
}

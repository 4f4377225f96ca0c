package dev.benchbook.treatment;

import dev.benchbook.failure.Require;
import dev.benchbook.host.AddedPages;
import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.host.Journal;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Huge pages that were added to the machine's pool from a cell. */
public final class Reservation implements AutoCloseable {
    private static final List<Reservation> HELD = new ArrayList<>();

    private final Journal journal;
    private final HugePagePool pool;
    private final AddedPages added;

    /** The pool size that this reservation needs. It may rely on pages that other reservations added. */
    private final long neededSize;

    private Reservation(Journal journal, HugePagePool pool, AddedPages added, long pages) {
        this.journal = journal;
        this.pool = pool;
        this.added = added;
        neededSize = pool.size() - pool.usable() + pages;
    }

    static Reservation of(long pageSize, long pages) {
        Require.atLeast(1, pages, "The number of pages");
        Journal journal = Journal.open();
        synchronized (HELD) {
            try {
                HugePagePool pool = new HugePagePool(Host.LOCAL, pageSize, null);
                HELD.add(new Reservation(journal, pool, AddedPages.until(pages, pool, journal), pages));
                return HELD.getLast();
            } catch (RuntimeException | Error e) {
                journal.close();
                throw e;
            }
        }
    }

    /** Gives back the pages that no other reservation needs. The same as {@link #close}. */
    public void release() {
        close();
    }

    /** Gives back the pages that no other reservation needs. Reservations may be released in any order. */
    @Override
    public void close() {
        synchronized (HELD) {
            try (journal) {
                if (HELD.remove(this)) {
                    HELD.stream()
                            .filter(other -> other.pool.equals(pool))
                            .max(Comparator.comparingLong(other -> other.neededSize))
                            .ifPresent(other -> added.leaveTo(other.added, other.neededSize));
                }
            }
        }
    }

    @Override
    public String toString() {
        return "The pool has " + Units.count(pool.size(), "page") + " of " + Units.size(pool.pageSize()) + ", of which "
                + pool.usable() + " are usable.";
    }
}

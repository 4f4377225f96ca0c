package dev.benchbook.treatment;

import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.host.Pool;
import dev.benchbook.model.Require;
import dev.benchbook.model.Units;

/** Huge pages that were added to the machine's pool from a cell. */
public final class Reservation implements AutoCloseable {
    private final Journal journal;
    private final Pool pool;

    private Reservation(Journal journal, Pool pool) {
        this.journal = journal;
        this.pool = pool;
    }

    static Reservation of(long pageSize, long pages) {
        Require.atLeast(1, pages, "The number of pages");
        Reservation reservation = new Reservation(Journal.open(), new Pool(Host.LOCAL, pageSize, null));
        try {
            reservation.pool.reserve(reservation.journal, pages);
            return reservation;
        } catch (RuntimeException | Error e) {
            reservation.close();
            throw e;
        }
    }

    /** Gives the pool its old size again. The same as {@link #close}. */
    public void release() {
        close();
    }

    /** Gives the pool its old size again. */
    @Override
    public void close() {
        journal.close();
    }

    @Override
    public String toString() {
        return "The pool has " + pool.size() + " pages of " + Units.size(pool.pageSize()) + ", of which "
                + pool.usable() + " are usable.";
    }
}

package dev.benchbook.workload;

import dev.benchbook.model.workload.Transactions;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.model.workload.WorkloadSpec;

/**
 * Calls {@code RecordAndGetPageWithFreeSpace} in a tight loop inside the server, with random values. The headline is
 * {@code calls} a second, and {@code misses}, {@code scanned} and {@code lock_waits} go with it. A transaction is 2 ms of calls.
 */
public final class FreeSpaceMap extends Workload {
    private FreeSpaceMap(WorkloadSpec spec) {
        super(spec);
    }

    /** The server's own map. */
    public static FreeSpaceMap current() {
        return new FreeSpaceMap(new WorkloadSpec.FreeSpace(Transactions.Driver.JDBC, false, 1, 1, Transport.UNIX));
    }

    /** A re-implementation of the map from before PostgreSQL 8.4: one sorted array under one lock. */
    public static FreeSpaceMap old() {
        return new FreeSpaceMap(current().spec.with("old", true));
    }

    /** The size of the table. Its files are sparse, so 4,166,667 blocks (33 GB) take a few megabytes. 1 unless set. */
    public FreeSpaceMap blocks(int blocks) {
        return new FreeSpaceMap(spec.with("blocks", blocks));
    }

    /** The number of connections. 1 unless set. */
    public FreeSpaceMap clients(int clients) {
        return new FreeSpaceMap(spec.with("clients", clients));
    }

    /** Has pgbench drive it in place of JDBC. */
    public FreeSpaceMap byPgbench() {
        return new FreeSpaceMap(spec.with("driver", Transactions.Driver.PGBENCH));
    }

    /** How the clients reach the server: "unix" (unless set) for a Unix socket, or "tcp" for loopback. */
    public FreeSpaceMap transport(String transport) {
        return new FreeSpaceMap(spec.with("transport", transport));
    }
}

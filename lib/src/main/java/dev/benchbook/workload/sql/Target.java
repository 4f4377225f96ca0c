package dev.benchbook.workload.sql;

import dev.benchbook.model.LoadTotals;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Transactions;
import dev.benchbook.postgres.Cluster;
import java.sql.Connection;
import java.util.List;

/** Internal. One variant's running server, as a driver sees it. The driver tells it what the load is doing. */
public interface Target {
    Transactions workload();

    Cluster cluster();

    /** The CPUs for the load's threads; none for any. */
    default List<Integer> clientCpus() {
        return List.of();
    }

    /** Whether the variant says which CPUs its server or its load runs on. */
    default boolean pinned() {
        return false;
    }

    /** A thread or process of the load has started, and this is its status file from /proc. */
    default void clientStarted(String status) {}

    /** A session of the load is idle, "before" or "after" measuring. An exception fails the trial. */
    default void checkSession(Connection session, String when) {}

    /** Whether the load has written, in slices that were chosen for one that does not. The server is awake. */
    default boolean writesUnexpectedly() {
        return false;
    }

    /** This backend serves the load, and is idle whenever the load is elsewhere. */
    default void clientConnected(long backend) {}

    /** Lets the server run, or stops its background work. */
    default void awake(boolean awake) {}

    /** Warm-up is over. The server is awake and has no load. */
    default void measuringBegins() {}

    /** The load is about to come to this server. */
    default void stretchBegins() {}

    /** The load has been on this server since the last call. That time belongs to this second of the timeline. */
    default void stretchEnds(int second) {}

    /** Measuring is over, and this is what the driver saw. The server is awake and has no load. */
    void measured(Readings readings, LoadTotals totals);

    /** The load could not go on. */
    void failed(String reason);
}

package dev.benchbook.probe;

import static java.util.Objects.requireNonNull;

import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.model.LoadTotals;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Transactions;
import dev.benchbook.model.Unavailable;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.process.Pid;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. Watches one trial. Under slices it is told when the load is its variant's, and counts only that. */
public interface Probe {
    String NEEDS_A_SERVER = "It needs a server. Give the experiment one, or leave the probe out.";

    /** The probes of a trial on a server. */
    static List<Probe> forServer(
            Cluster cluster, Connection connection, WorkloadSpec workload, Transactions load, List<String> requested) {
        Supplier<List<Long>> processes =
                () -> Stream.concat(Stream.of(cluster.postmaster()), cluster.postmaster().descendants().stream())
                        .map(Pid::number)
                        .toList();
        List<Probe> probes = new ArrayList<>(
                List.of(new MachineProbe(Host.LOCAL), new ServerProbe(cluster, connection, load, processes)));
        if (workload instanceof WorkloadSpec.FreeSpace freeSpace) {
            probes.add(new FreeSpaceProbe(connection, freeSpace.old()));
        }
        requested.forEach(name -> probes.add(
                switch (name) {
                    case "waits" -> new WaitProbe(connection);
                    case "locks" ->
                        new LockProbe(cluster.journal(), cluster.installation().program("postgres"), processes);
                    default -> ofPerf(name, cluster.journal(), processes);
                }));
        return probes;
    }

    /** The probes of a trial that is one process. */
    static List<Probe> forProcess(Pid pid, Journal journal, List<String> requested) {
        return Stream.concat(
                        Stream.of(new MachineProbe(Host.LOCAL)),
                        requested.stream().map(name -> ofPerf(name, journal, () -> List.of(pid.number()))))
                .toList();
    }

    /** Says what a probe lacks on this machine, as far as can be told without running it. */
    static void check(String name, @Nullable Path server) {
        if (server == null && List.of("waits", "locks").contains(name)) {
            throw new Unavailable(NEEDS_A_SERVER);
        }
        switch (name) {
            case "waits" -> {}
            case "locks" -> LockProbe.check(requireNonNull(server));
            case "counters" -> CounterProbe.check();
            default -> ToolProbe.requirePerf();
        }
    }

    private static Probe ofPerf(String name, Journal journal, Supplier<List<Long>> processes) {
        return switch (name) {
            case "counters" ->
                new CounterProbe(journal, processes, CounterProbe.HARDWARE, System.getProperty("os.arch"));
            case "profile" -> new ProfileProbe(journal, processes);
            default ->
                (_, _) -> new Readings.Builder(name).unavailable(NEEDS_A_SERVER).build();
        };
    }

    /** Warm-up is over. The server is awake and has no load. */
    default void begin() {}

    /** The load is about to come to this variant. */
    default void enter() {}

    /** The load has been here since the last call. That time belongs to this second, which is negative in warm-up. */
    default void leave(int second) {}

    /** The load has left. */
    default void exit() {}

    /** Whether what it reads is the workload's headline. */
    default boolean leads() {
        return false;
    }

    /** The trial is over, however it went. */
    default void close() {}

    /** Measuring is over. What the probes before this one have read is given. */
    Readings end(Readings soFar, LoadTotals load);
}

package dev.benchbook.system.postgres;

import dev.benchbook.failure.Require;
import dev.benchbook.host.Directories;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.ClusterCopies;
import dev.benchbook.postgres.Installation;
import dev.benchbook.postgres.KnownSettings;
import dev.benchbook.process.Affinity;
import dev.benchbook.system.Companion;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Internal. A streaming standby, with the settings in which it differs from its primary. */
public record StandbyPlan(boolean synchronous, Map<String, String> own) implements CompanionPlan {
    /** A hot standby tracks its primary's transactions and locks, in tables that these give their size. */
    private static final List<String> AT_LEAST_THE_PRIMARYS = List.of(
            "max_connections",
            "max_worker_processes",
            "max_wal_senders",
            "max_prepared_transactions",
            "max_locks_per_transaction");

    @Override
    public void check(Map<String, String> settings) {
        Require.that(
                !settings.getOrDefault("wal_level", "").equalsIgnoreCase("minimal"),
                "wal_level is minimal, which a standby cannot follow. Set it to replica, or leave it out.");
        Stream.of("max_wal_senders", "max_replication_slots")
                .forEach(name -> Require.that(
                        !settings.getOrDefault(name, "").matches("[01]"),
                        name + " is " + settings.get(name)
                                + ", and making a standby takes two. Raise it, or leave it out."));
        Require.that(
                !synchronous || !settings.getOrDefault("synchronous_commit", "").matches("(?i)off|local|false|no|0"),
                "With synchronous_commit = " + settings.get("synchronous_commit")
                        + " no commit waits for a standby. Leave that out, or use Standby.asynchronous().");
    }

    @Override
    public void validate(Map<String, String> settings, Installation installation) {
        AT_LEAST_THE_PRIMARYS.stream().filter(own::containsKey).forEach(name -> {
            int least = installation.wholeSetting(name, settings);
            Require.that(
                    installation.wholeSetting(name, own) >= least,
                    "The standby's " + name + " is " + own.get(name) + ", and it cannot follow a primary that has "
                            + least + ". Give it " + least + " or more, or leave it out.");
        });
    }

    @Override
    public Optional<String> againstSlices() {
        return Optional.of("a standby would catch up in the other variants' slices");
    }

    @Override
    public Optional<Map<String, String>> asServer(Map<String, String> primary) {
        Map<String, String> settings = new TreeMap<>(primary);
        settings.keySet().removeAll(KnownSettings.PAGES);
        settings.putAll(own);
        settings.put("hot_standby", "on");
        return Optional.of(settings);
    }

    @Override
    public Companion start(SqlServer server, long seed) {
        Cluster primary = server.cluster();
        Map<String, String> settings =
                new TreeMap<>(asServer(server.askedSettings()).orElseThrow());
        settings.putIfAbsent(
                "max_connections",
                primary.plainSession().get("max_connections").orElseThrow().value());
        Cluster standby = Cluster.create(primary.journal(), primary.installation(), Directories.scratch());
        try {
            ClusterCopies.makeStandby(standby, primary);
            server.build().addLogRoom(standby);
            standby.settle();
            standby.start(settings, Affinity.ANYWHERE, List.of(), server.build().variables(primary.journal()));
            return RunningStandby.await(server, standby, this);
        } catch (BenchbookException e) {
            standby.close();
            throw e;
        }
    }
}

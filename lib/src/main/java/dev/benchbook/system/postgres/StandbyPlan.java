package dev.benchbook.system.postgres;

import dev.benchbook.failure.Require;
import dev.benchbook.host.Directories;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.ClusterCopies;
import dev.benchbook.postgres.Configuration;
import dev.benchbook.postgres.KnownSettings;
import dev.benchbook.process.Affinity;
import dev.benchbook.system.Companion;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Internal. A streaming standby, with the settings in which it differs from its primary. */
public record StandbyPlan(boolean synchronous, Map<String, String> own) implements CompanionPlan {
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
    public Optional<String> againstSlices() {
        return Optional.of("a standby would catch up in the other variants' slices");
    }

    @Override
    public boolean isServer() {
        return true;
    }

    @Override
    public Companion start(SqlServer server, long seed) {
        Cluster primary = server.cluster();
        Configuration.checkNames(primary.installation(), own);

        Map<String, String> settings = new TreeMap<>(server.askedSettings());
        settings.keySet().removeAll(KnownSettings.PAGES);
        settings.put(
                "max_connections",
                primary.plainSession().get("max_connections").orElseThrow().value());
        settings.putAll(own);
        settings.put("hot_standby", "on");
        Cluster standby = Cluster.create(primary.journal(), primary.installation(), Directories.scratch());
        try {
            ClusterCopies.makeStandby(standby, primary);
            standby.start(settings, Affinity.ANYWHERE);
            return RunningStandby.await(server, standby, this);
        } catch (BenchbookException e) {
            standby.close();
            throw e;
        }
    }
}

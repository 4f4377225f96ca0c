package dev.benchbook.workload;

import dev.benchbook.model.Resources;
import dev.benchbook.model.Units;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.model.WorkloadSpec.Transactions;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.postgres.ServerModule;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Internal. What a workload of transactions needs of a server, and what it does to it. */
public final class Needs {
    private static final Pattern MAY_WRITE =
            Pattern.compile("(?i)\\b(insert|update|delete|merge|copy|call|do|truncate|create|share|into)\\b|\\w\\(");

    private Needs() {}

    /** The transactions that a workload on a server comes to. */
    public static Transactions transactions(WorkloadSpec workload) {
        return workload instanceof WorkloadSpec.FreeSpace map
                ? (Transactions) Scripts.custom(
                                map.driver(),
                                Units.format(
                                        Resources.text(Needs.class, "free-space-calls.sql"), map.blocks(), map.old()))
                        .with("clients", map.clients())
                        .with("protocol", "prepared")
                : (Transactions) workload;
    }

    public static Dataset dataset(WorkloadSpec workload) {
        return switch (workload) {
            case Transactions spec -> tables(spec);
            case WorkloadSpec.InProcess _ -> Dataset.EMPTY;
            case WorkloadSpec.FreeSpace map ->
                new Dataset(
                        List.of("free space", Integer.toString(map.blocks()), ServerModule.sourceHash()),
                        Dataset.EMPTY.bytes() + 3L * map.blocks(),
                        Cluster::provideModule,
                        cluster -> cluster.runScript(
                                Resources.text(Needs.class, "free-space-setup.sql"),
                                map.blocks(),
                                "make the sparse table"));
        };
    }

    private static Dataset tables(Transactions spec) {
        boolean tpcc = spec.scripts().isEmpty();
        boolean pgbench = (spec.setup() + spec.scripts()).contains("pgbench_");
        if (!tpcc && !pgbench && spec.setup().isEmpty()) {
            return Dataset.EMPTY;
        }
        long perUnit = ((tpcc ? 110 : 0) + (pgbench ? 15 : 0)) * Units.MB;
        return new Dataset(
                List.of(tpcc ? "tpcc" : "", pgbench ? "pgbench" : "", Integer.toString(spec.scale()), spec.setup()),
                Dataset.EMPTY.bytes() + perUnit * spec.scale(),
                cluster -> {
                    if (tpcc) {
                        TpccData.load(cluster, spec.scale());
                    }
                    if (pgbench) {
                        cluster.client(cluster.installation().program("pgbench"))
                                .with("--initialize", "--quiet", "--scale=" + spec.scale())
                                .run(cluster.journal())
                                .orFail("make pgbench's tables");
                    }
                    cluster.runScript(spec.setup(), spec.scale(), "run the set-up SQL");
                },
                _ -> {});
    }

    /** Whether it may write. A call of any function counts, as nothing here can tell what one does. */
    public static boolean writes(Transactions spec) {
        return spec.scripts().isEmpty()
                || spec.scripts().stream()
                        .anyMatch(script -> MAY_WRITE
                                .matcher(script.text().replaceAll("(?m)^\\s*\\\\.*", ""))
                                .find());
    }

    /** A warning if clients would queue for the same few rows. */
    public static Optional<String> contention(Transactions spec) {
        boolean hotRows = spec.scripts().isEmpty()
                || spec.scripts().stream()
                        .anyMatch(script -> writes(spec) && script.text().contains("pgbench_branches"));
        return !hotRows || spec.scale() >= spec.clients()
                ? Optional.empty()
                : Optional.of("The scale is " + spec.scale() + " and there are " + spec.clients()
                        + " clients, so they wait for each other's updates of the same rows, and that"
                        + " is mostly what is measured. Raise the scale to " + spec.clients() + " or more.");
    }
}

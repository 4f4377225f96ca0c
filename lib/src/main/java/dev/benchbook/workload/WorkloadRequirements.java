package dev.benchbook.workload;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.FileSet;
import dev.benchbook.model.Require;
import dev.benchbook.model.Resources;
import dev.benchbook.model.Transactions;
import dev.benchbook.model.Units;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.postgres.NamedFiles;
import dev.benchbook.postgres.ServerModule;
import dev.benchbook.process.Watchdog;
import dev.benchbook.workload.script.Script;
import dev.benchbook.workload.tpcc.TpccData;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Internal. What a workload of transactions needs of a server, and what it does to it. */
public final class WorkloadRequirements {
    private static final Pattern SET = Pattern.compile(
            "(?i)(?:\\A|;|\\\\.*\\n)(?:\\s|--.*)*+set\\s+(?:session\\s+|local\\s+)?([\\w.]+)|\\bset_config\\s*\\(\\s*'([\\w.]+)'");
    private static final Pattern UPDATES_BRANCH = Pattern.compile("(?i)\\bupdate\\s+pgbench_branches\\b");

    private WorkloadRequirements() {}

    /** Refuses a workload whose parts do not go together. */
    public static void check(WorkloadSpec workload) {
        if (workload instanceof Transactions spec && spec.driver() == Transactions.Driver.JDBC) {
            spec.scripts()
                    .forEach(script ->
                            Script.parse(script.text()).checkFor(spec.client().protocol()));
        }
    }

    /** The transactions that a workload on a server comes to. */
    public static Transactions transactions(WorkloadSpec workload) {
        return workload instanceof WorkloadSpec.FreeSpace map
                ? (Transactions) Scripts.custom(
                                map.driver(),
                                Units.format(
                                        Resources.text(WorkloadRequirements.class, "free-space-calls.sql"),
                                        map.blocks(),
                                        map.old()))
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
                        true,
                        Cluster::provideModule,
                        cluster -> cluster.runScript(
                                Resources.text(WorkloadRequirements.class, "free-space-setup.sql"),
                                map.blocks(),
                                "make the sparse table"));
        };
    }

    private static Dataset tables(Transactions spec) {
        boolean tpcc = spec.isTpcc();
        boolean pgbench = (spec.data().setup() + spec.scripts()).contains("pgbench_");
        if (!tpcc && !pgbench && spec.data().setup().isEmpty()) {
            return Dataset.EMPTY;
        }
        long perUnit = ((tpcc ? 110 : 0) + (pgbench ? 15 : 0)) * Units.MB;
        NamedFiles named = NamedFiles.in(spec.data().setup());
        FileSet files = named.files();
        return new Dataset(
                List.of(
                        tpcc ? "tpcc" : "",
                        pgbench ? "pgbench" : "",
                        Integer.toString(spec.data().scale()),
                        spec.data().setup(),
                        files.fingerprint()),
                Dataset.EMPTY.bytes() + perUnit * spec.data().scale(),
                !named.runsPrograms(),
                cluster -> {
                    if (tpcc) {
                        TpccData.load(cluster, spec.data().scale());
                    }
                    if (pgbench) {
                        cluster.client(cluster.installation().program("pgbench"))
                                .with(
                                        "--initialize",
                                        "--quiet",
                                        "--scale=" + spec.data().scale())
                                .within(Watchdog.BULK)
                                .run(cluster.journal())
                                .orFail("make pgbench's tables");
                    }
                    // Each build makes its own dataset, and with one seed they all get the same rows.
                    cluster.runScript(
                            "SELECT setseed(0); " + spec.data().setup(),
                            spec.data().scale(),
                            "run the set-up SQL");
                    Optional<Path> changed = files.changed();
                    Require.that(
                            changed.isEmpty() || named.runsPrograms(),
                            changed.orElse(null) + " changed while the dataset was built from it. Run this again.");
                },
                _ -> {});
    }

    /** Whether it is known to write. Of a script of one's own, only running it can tell. */
    public static boolean surelyWrites(Transactions spec) {
        return spec.isTpcc()
                || spec.scripts().stream()
                        .anyMatch(script ->
                                List.of(Scripts.SIMPLE_UPDATE, Scripts.TPCB).contains(script.name()));
    }

    public static boolean mayWrite(Transactions spec) {
        return surelyWrites(spec) || spec.scripts().stream().anyMatch(Transactions.Script::isCustom);
    }

    /** The settings that a script sets for itself. No session shows one that it sets only for a while, and pgbench's cannot be asked. */
    public static Set<String> settingsIn(Transactions spec) {
        return spec.scripts().stream()
                .flatMap(script -> SET.matcher(script.text()).results())
                .map(set -> requireNonNullElse(set.group(1), set.group(2)).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    /** A warning if clients would queue for the same few rows. */
    public static Optional<String> contention(Transactions spec) {
        boolean hotRows = spec.isTpcc()
                || spec.scripts().stream()
                        .anyMatch(
                                script -> UPDATES_BRANCH.matcher(script.text()).find());
        return !hotRows || spec.data().scale() >= spec.client().count()
                ? Optional.empty()
                : Optional.of("The scale is " + spec.data().scale() + " and there are "
                        + spec.client().count()
                        + " clients, so they wait for each other's updates of the same rows, and that"
                        + " is mostly what is measured. Raise the scale to "
                        + spec.client().count() + " or more.");
    }
}

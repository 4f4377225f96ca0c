package dev.benchbook.workload;

import dev.benchbook.host.FileSet;
import dev.benchbook.model.Require;
import dev.benchbook.model.Resources;
import dev.benchbook.model.Transactions;
import dev.benchbook.model.Transport;
import dev.benchbook.model.Units;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.postgres.NamedFiles;
import dev.benchbook.postgres.ServerModule;
import dev.benchbook.process.Watchdog;
import dev.benchbook.workload.tpcc.TpccData;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The data that each workload on a server starts from. */
final class Datasets {
    private Datasets() {}

    static Dataset of(WorkloadSpec.FreeSpace map) {
        return new Dataset(
                List.of("free space", Integer.toString(map.blocks()), ServerModule.sourceHash()),
                Dataset.EMPTY.bytes() + 3L * map.blocks(),
                true,
                Cluster::provideModule,
                cluster -> cluster.runScript(
                        Resources.text(Datasets.class, "free-space-setup.sql"), map.blocks(), "make the sparse table"));
    }

    static Dataset of(Transactions spec) {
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
                        cluster.client(cluster.installation().program("pgbench"), Transport.UNIX)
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
}

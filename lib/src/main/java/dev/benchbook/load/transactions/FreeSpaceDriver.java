package dev.benchbook.load.transactions;

import dev.benchbook.load.jdbc.ClientThreads;
import dev.benchbook.model.Definition;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.postgres.ServerModule;
import dev.benchbook.probe.FreeSpaceProbe;
import dev.benchbook.probe.Probe;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.postgres.PostgresOptions;
import dev.benchbook.system.postgres.SqlServer;
import dev.benchbook.text.Resources;
import dev.benchbook.text.Units;
import java.util.List;

/** Internal. Runs transactions that each make a batch of calls to a free space map, through the server module. */
public final class FreeSpaceDriver extends TransactionsDriver {
    private final WorkloadSpec.FreeSpace map;

    public FreeSpaceDriver(WorkloadSpec.FreeSpace map, ClientThreads threads) {
        super(
                (Transactions) Scripts.custom(
                                map.driver(),
                                Units.format(
                                        Resources.text(FreeSpaceDriver.class, "free-space-calls.sql"),
                                        map.blocks(),
                                        map.old()))
                        .with("clients", map.clients())
                        .with("transport", map.transport())
                        .with("protocol", Transactions.Protocol.PREPARED),
                threads);
        this.map = map;
    }

    @Override
    public Dataset dataset() {
        return new Dataset(
                List.of("free space", Integer.toString(map.blocks()), ServerModule.sourceHash()),
                Dataset.EMPTY.bytes() + 3L * map.blocks(),
                true,
                Cluster::provideModule,
                cluster -> cluster.runScript(
                        Resources.text(FreeSpaceDriver.class, "free-space-setup.sql"),
                        map.blocks(),
                        "make the sparse table"));
    }

    @Override
    List<Probe> extraProbes(SqlServer server) {
        return List.of(new FreeSpaceProbe(server.connection(), map.old()));
    }

    @Override
    public LaunchPlan addTo(LaunchPlan plan, Definition definition) {
        return super.addTo(
                PostgresOptions.withSettings(plan, settings -> {
                    if (map.old()) {
                        settings.put("benchbook.old_map_blocks", Integer.toString(map.blocks()));
                    }
                    ServerModule.preload(settings);
                }),
                definition);
    }
}

package dev.benchbook.load.sql;

import dev.benchbook.load.LoadContext;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.probe.Probe;
import dev.benchbook.system.postgres.SqlServer;
import java.util.List;
import java.util.Optional;

/** Internal. The base class of the JDBC and pgbench loads. */
public abstract class SqlLoad extends ServerLoad {
    protected final Transactions spec;

    protected SqlLoad(Transactions spec, SqlServer server, LoadContext context, List<Probe> probes) {
        super(spec.scripts().stream().map(Transactions.Script::text).toList(), server, context, probes);
        this.spec = spec;
    }

    /** {@code found} is the transport as the server sees it. */
    protected final Evidence transportEvidence(String found) {
        String asked = spec.client().transport().toString();
        return Evidence.of("transport", asked, found, asked.equals(found));
    }

    @Override
    public final Optional<String> againstFreezing() {
        return spec.client().paced()
                ? Optional.of("the load keeps a fixed rate, and its transactions are too long to stop between")
                : super.againstFreezing();
    }

    protected final int clients() {
        return spec.client().count();
    }
}

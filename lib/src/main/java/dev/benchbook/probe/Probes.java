package dev.benchbook.probe;

import dev.benchbook.host.Host;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.postgres.Cluster;
import java.sql.Connection;
import java.util.List;

/** Internal. The probes of a trial. */
public final class Probes {
    private Probes() {}

    public static List<Probe> forServer(Cluster cluster, Connection connection, WorkloadSpec.Transactions workload, List<String> requested) {
        return List.of(new MachineProbe(Host.LOCAL), new ServerProbe(cluster, connection, workload));
    }
}

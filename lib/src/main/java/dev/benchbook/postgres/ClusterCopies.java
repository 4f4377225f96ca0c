package dev.benchbook.postgres;

import dev.benchbook.model.workload.Transport;
import dev.benchbook.process.Account;
import dev.benchbook.process.Command;
import java.nio.file.Path;

/** Internal. Gives a cluster that is not running the data of another. */
public final class ClusterCopies {

    private ClusterCopies() {}

    /** Makes it a standby of that running server. */
    public static void makeStandby(Cluster cluster, Cluster primary) {
        cluster.usePasswordOf(primary);
        Cluster.makePrivateDirectory(cluster.data());
        cluster.run(
                primary.client(primary.installation().program("pg_basebackup"), Transport.UNIX)
                        .unprivileged()
                        .with(
                                "--pgdata",
                                cluster.data(),
                                "--checkpoint=fast",
                                "--no-manifest",
                                "--no-sync",
                                "--write-recovery-conf",
                                "--create-slot",
                                "--slot=benchbook_standby"),
                "copy the server's data for its standby");
    }

    /** Gives it only those files of a snapshot that the server reads to check its settings. */
    public static void copyControlFiles(Cluster cluster, Path snapshot) {
        Cluster.makePrivateDirectory(cluster.data());
        cluster.run(
                Command.of("cp", "--parents", "PG_VERSION", "postgresql.conf", "global/pg_control", cluster.data())
                        .in(snapshot),
                "copy the control files");
        Account.giveToServers(cluster.data());
    }

    /** Makes its data equal to a folder that was copied from {@code origin}. */
    public static void replaceData(Cluster cluster, Path image, Cluster origin) {
        cluster.usePasswordOf(origin);
        new DataCopy(cluster.data(), image).update(cluster.journal()).orFail("copy the data that is to be recovered");
        Account.giveToServers(cluster.data());
        cluster.settle();
    }
}

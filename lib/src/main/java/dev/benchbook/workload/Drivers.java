package dev.benchbook.workload;

import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.load.jdbc.ClientThreads;
import dev.benchbook.load.jmh.JmhDriver;
import dev.benchbook.load.memory.MicrobenchmarkDriver;
import dev.benchbook.load.program.ProgramDriver;
import dev.benchbook.load.query.DryRuns;
import dev.benchbook.load.query.QueryDriver;
import dev.benchbook.load.recovery.Recording;
import dev.benchbook.load.recovery.RecoveryDriver;
import dev.benchbook.load.transactions.FreeSpaceDriver;
import dev.benchbook.load.transactions.TransactionsDriver;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.model.workload.QuerySpec;
import dev.benchbook.model.workload.RecoverySpec;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.system.program.PreparedFiles;
import java.util.HashMap;
import java.util.Map;

/** Internal. The driver for each kind of workload, with what the drivers of one run share. */
public final class Drivers {
    private final ClientThreads clientThreads = new ClientThreads();
    private final DryRuns dryRuns = new DryRuns();
    private final Map<Recording.Key, Recording> recordings = new HashMap<>();
    private final PreparedFiles preparedFiles = new PreparedFiles();

    /** Throws if the workload's options are incompatible. */
    public WorkloadDriver of(WorkloadSpec workload) {
        return switch (workload) {
            case Transactions transactions -> new TransactionsDriver(transactions, clientThreads);
            case RecoverySpec recovery ->
                new RecoveryDriver(recovery, new TransactionsDriver(recovery.load(), clientThreads), recordings);
            case QuerySpec queries -> new QueryDriver(queries, dryRuns);
            case ProgramSpec program -> new ProgramDriver(program, preparedFiles);
            case JmhSpec benchmark -> new JmhDriver(benchmark);
            case WorkloadSpec.FreeSpace map -> new FreeSpaceDriver(map, clientThreads);
            case WorkloadSpec.InProcess _ -> new MicrobenchmarkDriver();
        };
    }
}

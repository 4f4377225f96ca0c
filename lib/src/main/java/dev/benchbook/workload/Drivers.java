package dev.benchbook.workload;

import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.model.Transactions;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.workload.memory.MicrobenchmarkDriver;

/** Internal. The driver for each kind of workload. */
public final class Drivers {
    private Drivers() {}

    /** Throws if the workload's options are incompatible. */
    public static WorkloadDriver of(WorkloadSpec workload) {
        return switch (workload) {
            case Transactions transactions -> new TransactionsDriver(transactions);
            case WorkloadSpec.FreeSpace map -> new FreeSpaceDriver(map);
            case WorkloadSpec.InProcess microbenchmark -> new MicrobenchmarkDriver(microbenchmark);
        };
    }
}

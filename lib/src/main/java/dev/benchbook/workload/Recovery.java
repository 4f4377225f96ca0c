package dev.benchbook.workload;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.RecoverySpec;
import dev.benchbook.model.workload.Transactions;

/**
 * PostgreSQL's recovery from a crash. The log is recorded once for each build, and every trial replays it. The metrics are {@code time}, the seconds
 * of redo alone by the server's own log, {@code replay_rate} in MB a second, {@code cpu} and {@code replayed}.
 */
public final class Recovery extends Workload {
    private final RecoverySpec recovery;

    private Recovery(RecoverySpec recovery) {
        super(recovery);
        this.recovery = recovery;
    }

    /** The crash comes right after this load, which needs a number of {@code transactions}, and no checkpoint comes between. */
    public static Recovery after(Pgbench load) {
        if (load.spec() instanceof Transactions transactions) {
            return new Recovery(new RecoverySpec(transactions, false));
        }
        throw new BenchbookException(
                "A recovery follows transactions. Give a load such as Pgbench.tpcb().transactions(20_000).");
    }

    /** With neither the data nor the log in the page cache, as after a reboot. {@code sweep("cold", false, true)} varies it. */
    public Recovery cold() {
        return new Recovery(new RecoverySpec(recovery.load(), true));
    }
}

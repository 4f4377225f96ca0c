package dev.benchbook.model.workload;

import dev.benchbook.failure.Require;
import dev.benchbook.text.Units;

/** Internal. The replay, after a crash, of the log that a number of transactions wrote. */
public record RecoverySpec(Transactions load, boolean cold) implements WorkloadSpec {
    public RecoverySpec {
        Require.that(
                load.fixedWork(),
                "A recovery replays a fixed amount of work. Give the load a count, as in Pgbench.tpcb().transactions(20_000).");
    }

    @Override
    public WorkloadSpec swept(String name, Object value) {
        return name.equals("cold") ? with(name, value) : new RecoverySpec((Transactions) load.swept(name, value), cold);
    }

    @Override
    public String mainMetric() {
        return "time";
    }

    @Override
    public boolean fixedWork() {
        return true;
    }

    @Override
    public String describe() {
        return "recovery" + (cold ? " from a cold cache" : "") + " after "
                + Units.format(
                        "%,d", load.pgbench().transactions() * load.client().count()) + " transactions of "
                + load.describe();
    }
}

package dev.benchbook.workload.sql;

import dev.benchbook.model.Readings;
import dev.benchbook.model.Transactions;
import dev.benchbook.model.Units;
import java.util.regex.Pattern;

/** Internal. The counts that both drivers report, and the warnings that follow from them. */
public final class TransactionCounts {
    public static final String TIMEOUT_REMEDY = " If it needs longer, say so with timeout(...).";

    private static final Pattern UPDATES_BRANCH = Pattern.compile("(?i)\\bupdate\\s+pgbench_branches\\b");

    private TransactionCounts() {}

    public static void add(
            Readings.Builder readings, Transactions spec, double tps, double done, double failed, double retries) {
        readings.gain("transactions", "transactions", done)
                .cost("failed", "transactions", failed)
                .cost("retries", "retries", retries);
        if (failed > 0) {
            readings.warn(
                    "failed-transactions",
                    Units.format(
                            "%.0f of %.0f transactions failed on deadlocks or serialisation, and are not in the throughput."
                                    + " Raise maxTries or the scale.",
                            failed, done + failed));
        }
        boolean hotRows = spec.isTpcc()
                || spec.scripts().stream()
                        .anyMatch(
                                script -> UPDATES_BRANCH.matcher(script.text()).find());
        if (hotRows && spec.data().scale() < spec.client().count()) {
            readings.warn(
                    "scale-below-clients",
                    "The scale is " + spec.data().scale() + " and there are "
                            + spec.client().count()
                            + " clients, so they wait for each other's updates of the same rows, and that"
                            + " is mostly what is measured. Raise the scale to "
                            + spec.client().count() + " or more.");
        }
        // Arrivals are random, so a short run may fall short of the rate by chance.
        if (spec.client().paced() && tps < spec.client().rate() * (0.98 - 4 / Math.sqrt(done))) {
            readings.warn(
                    "rate-not-reached",
                    "Only " + Units.figure(tps) + " of "
                            + Units.figure(spec.client().rate())
                            + " transactions a second were done, so a queue grew and latency depends on the length of the run. Lower the rate or add clients.");
        }
    }
}

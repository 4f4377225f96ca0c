package dev.benchbook.load.pgbench;

import java.util.List;

/**
 * One run of pgbench, on the variant's clock.
 *
 * @param latency the mean, in milliseconds
 */
record PgbenchFigures(double done, double failed, double retries, double tps, double latency, List<Second> timeline) {
    record Second(double tps, double latency) {}
}

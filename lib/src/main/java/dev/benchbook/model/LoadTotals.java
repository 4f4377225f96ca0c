package dev.benchbook.model;

/**
 * Internal. All that a load did while the probes watched, which is more than its throughput is taken from.
 *
 * @param clientSeconds the CPU time of the threads that generate the load; NaN if they are not apart from the work
 * @param clientThreads how many of those there are
 */
public record LoadTotals(double transactions, double clientSeconds, int clientThreads) {
    public static LoadTotals withoutClient(double transactions) {
        return new LoadTotals(transactions, Double.NaN, 0);
    }
}

package dev.benchbook.model;

/**
 * Internal. All that a load did while the probes watched, which is more than its throughput is taken from.
 *
 * @param seconds the variant's own time
 */
public record LoadTotals(double transactions, double seconds, Client client) {
    /**
     * The threads that generate a server's load.
     *
     * @param inWorker whether they are the worker's own, and not a program that it has started
     */
    public record Client(double cpuSeconds, int threads, boolean inWorker) {
        /** For a load that is not apart from its system. */
        public static final Client NONE = new Client(Double.NaN, 0, true);
    }
}

package dev.benchbook.model.run;

/**
 * Internal. All the work that a load did while the probes ran, including work that its throughput does not count.
 *
 * @param seconds elapsed time on the variant's clock
 */
public record LoadTotals(double transactions, double seconds, Client client) {
    /**
     * The threads that generate a server's load.
     *
     * @param inWorker whether they run in the worker process, rather than in a child process
     */
    public record Client(double cpuSeconds, int threads, boolean inWorker) {
        /** For a load that runs inside the system under test, with no separate client. */
        public static final Client NONE = new Client(Double.NaN, 0, true);
    }
}

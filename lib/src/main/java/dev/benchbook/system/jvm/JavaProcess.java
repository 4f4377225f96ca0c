package dev.benchbook.system.jvm;

/** Internal. A running JVM, as probes see it. */
public interface JavaProcess {
    /**
     * What the benchmark has come to since the JVM started.
     *
     * @param allocatedBytes NaN unless JMH's GC profiler runs
     * @param wallSeconds frozen time included, as it is in {@code collectingSeconds}
     */
    record Totals(
            double operations,
            double allocatedBytes,
            double collections,
            double collectingSeconds,
            double wallSeconds) {}

    Totals totals();

    /** Sends a command to async-profiler, and returns what it answers. */
    String profiler(String command);
}

package dev.benchbook.model.run;

/** Internal. What Linux has counted for some processes. */
public record Usage(double userSeconds, double kernelSeconds, double faults, double majorFaults) {
    public static final Usage NONE = new Usage(0, 0, 0, 0);

    /** The names of the metrics that it gives. */
    public static final String USER = "user_time";

    public static final String KERNEL = "kernel_time";

    /** An operation's time by the clock, for a load that has no other metric for it. */
    public static final String ELAPSED = "operation_time";

    /** The probe whose tallies are the time in each function itself, in µs an operation. A label is the caller, a semicolon and the function. */
    public static final String FUNCTIONS = "functions";

    public Usage plus(Usage more) {
        return new Usage(
                userSeconds + more.userSeconds,
                kernelSeconds + more.kernelSeconds,
                faults + more.faults,
                majorFaults + more.majorFaults);
    }

    public Usage minus(Usage earlier) {
        return plus(new Usage(-earlier.userSeconds, -earlier.kernelSeconds, -earlier.faults, -earlier.majorFaults));
    }

    public double cpuSeconds() {
        return userSeconds + kernelSeconds;
    }

    /** As metrics for each of so many operations: transactions, executions, runs or calls. */
    public Readings.Builder per(double operations) {
        return new Readings.Builder("usage")
                .cost(USER, "µs per operation", 1e6 * userSeconds / operations)
                .cost(KERNEL, "µs per operation", 1e6 * kernelSeconds / operations)
                .cost("page_faults", "per operation", faults / operations)
                .cost("page_faults_major", "per operation", majorFaults / operations);
    }
}

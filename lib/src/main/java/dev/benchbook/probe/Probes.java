package dev.benchbook.probe;

import java.util.Locale;

/** The probes that run on request. Each costs some speed, in every variant alike. {@code results.probe("waits")} gives its table. */
public enum Probes {
    /** What the clients' backends wait for, sampled from the server a hundred times a second. */
    WAITS,
    /** Every wait for a lock, from the server's static trace probes. Needs root, bpftrace and a build with --enable-dtrace. */
    LOCKS,
    /** TLB and cache misses, instructions a cycle and memory bandwidth. Needs perf and hardware counters. */
    COUNTERS,
    /** Where the CPU time goes, for {@code results.flameGraph(variant)}. Needs perf, but for a JMH benchmark. */
    PROFILE,
    /** The bytes that a JMH benchmark allocates for each operation, and each second. */
    ALLOCATION,
    /** How often a JMH benchmark's JVM collects garbage, and for what share of the time. */
    GC;

    /** The probe's name in results. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

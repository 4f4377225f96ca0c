package dev.benchbook.analysis;

/** Whether an experiment with a {@code gate(slowdown)} found a variant that much worse than its baseline. */
public enum Gate {
    /** Such a slowdown is ruled out for every variant, and for every query or benchmark of a suite. */
    PASSED,
    /** It is shown for one of them, or for a suite's mean. */
    FAILED,
    /** Neither: an interval includes it, a variant did not run or lacks part of the baseline's suite, or a comparison is invalid. */
    UNDECIDED
}

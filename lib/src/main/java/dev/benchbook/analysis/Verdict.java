package dev.benchbook.analysis;

/** What a comparison concludes about a variant. */
public enum Verdict {
    /** Better than its baseline: the whole interval is on the better side of 1. */
    FASTER,
    /** Worse than its baseline: the whole interval is on the worse side of 1. */
    SLOWER,
    /** The whole interval is inside the equivalence margin. Takes precedence over FASTER and SLOWER. */
    EQUIVALENT,
    /** The figures allow none of the above. That is not evidence of no difference. */
    INCONCLUSIVE,
    /** The variant or its baseline could not run on the machine, or has no valid trial. */
    NOT_RUN,
    /** The comparison does not answer the question, whatever its interval is. {@link Comparison#problems} says why. */
    INVALID
}

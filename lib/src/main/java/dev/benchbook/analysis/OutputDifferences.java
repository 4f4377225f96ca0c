package dev.benchbook.analysis;

import dev.benchbook.model.QuerySpec;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Run;
import dev.benchbook.model.Trial;
import dev.benchbook.model.Units;
import dev.benchbook.model.Variant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Whether a variant's program printed, or its query answered, the same as its baseline's. */
record OutputDifferences(Run run, Variant variant) {
    static final String OUTPUT = "different-output";
    static final String ANSWER = "different-answer";
    static final String ORDER = "different-order";

    private static final String REMEDY = " If that is expected, say outputMayDiffer().";

    private List<Readings.Tally> hashes(String name, String probe) {
        return run.trialsOf(name).stream()
                .filter(trial -> trial.failure() == null)
                .flatMap(trial -> trial.tally(probe).stream())
                .distinct()
                .toList();
    }

    /** One of its hashes that differs from the baseline's, if that has only one. */
    private Optional<Readings.Tally> odd(String probe) {
        List<Readings.Tally> baseline = hashes(variant.block(), probe);
        return hashes(variant.name(), probe).stream()
                .filter(own -> baseline.size() == 1 && !baseline.contains(own))
                .findFirst();
    }

    void report(BiConsumer<String, String> warn) {
        boolean query = variant.workload() instanceof QuerySpec;
        Optional<Readings.Tally> odd = odd(Trial.OUTPUT);
        if (odd.isPresent()) {
            double own = odd.get().value();
            double baseline = hashes(variant.block(), Trial.OUTPUT).getFirst().value();
            warn.accept(
                    query ? ANSWER : OUTPUT,
                    (query
                                    ? "Its answer differs from its baseline's, in "
                                            + (own == baseline
                                                    ? "its values. Sums of floats, and LIMIT without a full order, can do that."
                                                    : Units.format(
                                                            "its number of rows: %.0f against %.0f.", own, baseline))
                                    : Units.format(
                                            "Its output (%.0f bytes) differs from its baseline's (%.0f bytes), so it may not do the same work.",
                                            own, baseline))
                            + REMEDY);
        } else if (hashes(variant.name(), Trial.OUTPUT).size() > 1) {
            warn.accept(
                    query ? "varying-answer" : "varying-output",
                    "Its " + (query ? "answer" : "output")
                            + " changes from run to run, so it is not known whether the variants do the same work."
                            + REMEDY);
        } else if (odd(Trial.ORDER).isPresent()) {
            warn.accept(
                    ORDER,
                    "It gives its baseline's rows in another order, although the query has an ORDER BY. Unless ties explain that, one of them is wrong. Order by more columns to find out.");
        }
    }
}

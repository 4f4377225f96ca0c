package dev.benchbook.analysis;

import dev.benchbook.model.Run;
import dev.benchbook.model.Units;
import dev.benchbook.model.Variant;
import dev.benchbook.model.Warning;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds variants that lost so much more CPU time to other guests than their baseline, or so much less, that it could be the effect. */
final class UnequalNoise {
    static final String KIND = "unequal-noise";

    /** As a difference of logarithms. */
    private static final double SMALLEST_GAP = 0.05;

    /** Stolen time costs a server more than itself, as it also holds up those who wait for a lock or a reply. */
    private static final double AMPLIFICATION = 4;

    private UnequalNoise() {}

    /** Two variants are compared with each other, and more each with its baseline. */
    static List<Warning> among(Run run, List<Variant> variants) {
        return variants.size() == 2
                ? between(run, variants.getLast().name(), variants.getFirst().name()).stream()
                        .toList()
                : variants.stream()
                        .filter(variant -> variant.reference() != null)
                        .flatMap(variant -> between(run, variant.name(), variant.block()).stream())
                        .toList();
    }

    private static Optional<Warning> between(Run run, String variant, String other) {
        DoubleSummaryStatistics own = steal(run, variant);
        DoubleSummaryStatistics theirs = steal(run, other);
        double gap = Math.abs(Math.log((100 - own.getAverage()) / (100 - theirs.getAverage())));
        if (own.getCount() == 0 || theirs.getCount() == 0 || gap < SMALLEST_GAP) {
            return Optional.empty();
        }
        double effect = new RoundContrast(
                        run, new Comparisons(run).metric(null).name(), Map.of(variant, 1.0, other, -1.0))
                .estimate()
                .mean();
        return Optional.of(new Warning(
                        KIND,
                        variant,
                        Units.format(
                                "It lost %.0f%% of its CPU time to other guests, and what it is compared with %.0f%%. That alone could be the difference.",
                                own.getAverage(), theirs.getAverage())))
                .filter(_ -> Math.abs(effect) < AMPLIFICATION * gap);
    }

    /** Slices share the machine's noise, and their figure for it comes from a small sample. */
    private static DoubleSummaryStatistics steal(Run run, String variant) {
        return run.trialsOf(variant).stream()
                .filter(trial -> !trial.method().sliced())
                .mapToDouble(trial -> trial.value("cpu_steal"))
                .filter(Double::isFinite)
                .summaryStatistics();
    }
}

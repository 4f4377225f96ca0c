package dev.benchbook.publication;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.model.workload.Transactions;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.text.Units;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Internal. One thing that a publication found, and where a rerun measures it.
 *
 * @param ratio the published figure; absent if it gave none
 * @param from with {@code to}, the range that a claim of kind RANGE or VARIATION puts the figure in
 * @param experiment the name of the experiment that reruns it
 * @param scale with {@code clients}, the size of the published load; 0 if it was not given
 * @param against the variant that it is compared with; absent for its baseline
 */
public record Claim(
        String label,
        Kind kind,
        @Nullable Double ratio,
        double from,
        double to,
        String stated,
        String experiment,
        String variant,
        @Nullable String against,
        int scale,
        int clients) {
    public enum Kind {
        /** The variant differs by the ratio. */
        EFFECT,
        /** The variant's ratio is in a range, such as no gain. */
        RANGE,
        /** The standard deviation over the mean of the variant's trials is in a range. */
        VARIATION
    }

    /** How this load falls short of the published one. Empty if its data and its clients are at least half as large. */
    String shortfall(WorkloadSpec workload) {
        if (!(workload instanceof Transactions load)) {
            return "";
        }
        return Stream.of(
                        shortfall("scale " + load.data().scale(), load.data().scale(), scale),
                        shortfall(
                                Units.count(load.client().count(), "client"),
                                load.client().count(),
                                clients))
                .flatMap(Optional::stream)
                .collect(joining("; "));
    }

    private static Optional<String> shortfall(String text, int rerun, int published) {
        return Optional.of(text + (published == 0 ? ", none published" : ", published " + published))
                .filter(_ -> published == 0 || 2 * rerun < published);
    }

    /** What an interval means for the claim. */
    Finding.Outcome judge(double low, double high) {
        if (kind != Kind.EFFECT) {
            if (low >= from && high <= to) {
                return new Finding.Outcome(Finding.Status.CONFIRMED, "the whole interval agrees with it");
            }
            return high < from || low > to
                    ? new Finding.Outcome(Finding.Status.RULED_OUT, "the whole interval contradicts it")
                    : new Finding.Outcome(Finding.Status.OPEN, "only part of the interval agrees with it");
        }
        // On logarithms, mirrored so that the published effect is positive.
        double published = Math.log(requireNonNull(ratio));
        double least = published > 0 ? Math.log(low) : -Math.log(high);
        double most = published > 0 ? Math.log(high) : -Math.log(low);
        if (most < Math.abs(published)) {
            return new Finding.Outcome(
                    Finding.Status.RULED_OUT,
                    least > 0
                            ? "there is an effect in that direction, but a smaller one"
                            : most < 0 ? "the effect has the other direction" : "any effect is smaller");
        }
        return least <= 0
                ? new Finding.Outcome(Finding.Status.OPEN, "the interval holds both that figure and zero")
                : new Finding.Outcome(
                        Finding.Status.CONFIRMED,
                        least > Math.abs(published)
                                ? "the effect is even larger"
                                : "the interval holds that figure, and not zero");
    }
}

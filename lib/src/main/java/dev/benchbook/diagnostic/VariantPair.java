package dev.benchbook.diagnostic;

import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import java.util.List;
import java.util.stream.Stream;

/** Internal. Two variants of a run that are compared with each other. */
public record VariantPair(Run run, Variant variant, Variant other) {
    boolean hasBaseline() {
        return other.name().equals(variant.reference());
    }

    /** The other one, in a sentence about the variant. */
    String otherName() {
        return hasBaseline() ? "its baseline" : other.name();
    }

    /** The trials that count. */
    List<Trial> trials(Variant side) {
        return run.trialsOf(side.name()).stream()
                .filter(trial -> trial.failure() == null)
                .toList();
    }

    /** NaN if no trial has the metric. */
    double mean(Variant side, String metric) {
        return trials(side).stream()
                .mapToDouble(trial -> trial.value(metric))
                .filter(Double::isFinite)
                .average()
                .orElse(Double.NaN);
    }

    /** Whether their treatments of this subject differ. */
    boolean differIn(String subject) {
        return !treatments(variant, subject).equals(treatments(other, subject));
    }

    private static List<TreatmentSpec> treatments(Variant side, String subject) {
        return side.treatments().stream()
                .filter(treatment -> treatment.subject().equals(subject))
                .toList();
    }

    Stream<Variant> both() {
        return Stream.of(variant, other);
    }

    VariantPair reversed() {
        return new VariantPair(run, /* variant= */ other, /* other= */ variant);
    }
}

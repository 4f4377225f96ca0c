package dev.benchbook.diagnostic;

import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.workload.QuerySpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Whether two variants' programs printed, or their queries answered, the same. */
record OutputDifferences(VariantPair pair) {
    private static List<Readings.Tally> hashes(List<Trial> trials, String probe) {
        return trials.stream()
                .filter(trial -> trial.failure() == null)
                .flatMap(trial -> trial.tally(probe).stream())
                .distinct()
                .toList();
    }

    /** A note, if the variant does not always give the same. */
    static Optional<Diagnostic> varying(Variant variant, List<Trial> trials) {
        return Optional.of(Diagnostic.of(Concern.VARYING_OUTPUT)
                        .with(variant.workload() instanceof QuerySpec ? "answer" : "output"))
                .filter(_ -> hashes(trials, Trial.OUTPUT).size() > 1);
    }

    /** Variants at other levels of a sweep, or with other queries, are meant to do other work. */
    Optional<Diagnostic> find() {
        if (!pair.variant().block().equals(pair.other().block())) {
            return Optional.empty();
        }
        Optional<Diagnostic> found = pair.variant().workload() instanceof QuerySpec
                ? odd(Trial.OUTPUT, Readings.Tally::value, Concern.OTHER_ROWS)
                        .or(() -> odd(Trial.OUTPUT, Readings.Tally::label, Concern.OTHER_VALUES)
                                .map(_ -> Diagnostic.of(Concern.OTHER_VALUES)))
                        .or(() -> odd(Trial.ORDER, Readings.Tally::label, Concern.OTHER_ORDER)
                                .map(_ -> Diagnostic.of(Concern.OTHER_ORDER)))
                : odd(Trial.OUTPUT, Readings.Tally::label, Concern.OTHER_OUTPUT);
        return found.map(one -> one.with(pair.otherName() + "'s").invalid());
    }

    /** The sizes of two results that differ in this aspect, if it is constant on at least one side. */
    private Optional<Diagnostic> odd(String probe, Function<Readings.Tally, Object> aspect, Concern concern) {
        List<Readings.Tally> own = hashes(pair.trials(pair.variant()), probe);
        List<Readings.Tally> theirs = hashes(pair.trials(pair.other()), probe);
        if (Stream.of(own, theirs)
                .noneMatch(side -> side.stream().map(aspect).distinct().count() == 1)) {
            return Optional.empty();
        }
        return own.stream()
                .flatMap(one -> theirs.stream()
                        .filter(other -> !aspect.apply(one).equals(aspect.apply(other)))
                        .map(other -> Diagnostic.of(concern, one.value(), other.value())))
                .findFirst();
    }
}

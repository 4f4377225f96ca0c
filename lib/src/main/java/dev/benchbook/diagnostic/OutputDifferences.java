package dev.benchbook.diagnostic;

import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Answer;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.workload.QuerySpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Whether two variants' programs printed, or their queries answered, the same. */
record OutputDifferences(VariantPair pair) {
    private static List<Answer> answers(List<Trial> trials) {
        return trials.stream()
                .filter(trial -> trial.failure() == null)
                .flatMap(trial -> Stream.ofNullable(trial.readings().answer()))
                .distinct()
                .toList();
    }

    /** A note, if the variant does not always give the same. */
    static Optional<Diagnostic> varying(Variant variant, List<Trial> trials) {
        return Optional.of(Diagnostic.of(Concern.VARYING_OUTPUT)
                        .with(variant.workload() instanceof QuerySpec ? "answer" : "output"))
                .filter(_ -> answers(trials).stream()
                                .map(answer -> List.of(answer.hash(), answer.size()))
                                .distinct()
                                .count()
                        > 1);
    }

    /** Variants at other levels of a sweep, or with other queries, are meant to do other work. */
    Optional<Diagnostic> find() {
        if (!pair.variant().block().equals(pair.other().block())) {
            return Optional.empty();
        }
        Optional<Diagnostic> found = pair.variant().workload() instanceof QuerySpec
                ? odd(answer -> Optional.of(answer.size()), Concern.OTHER_ROWS)
                        .or(() -> odd(answer -> Optional.of(answer.hash()), Concern.OTHER_VALUES)
                                .map(_ -> Diagnostic.of(Concern.OTHER_VALUES)))
                        .or(() -> odd(answer -> Optional.ofNullable(answer.orderedHash()), Concern.OTHER_ORDER)
                                .map(_ -> Diagnostic.of(Concern.OTHER_ORDER)))
                : odd(answer -> Optional.of(answer.hash()), Concern.OTHER_OUTPUT);
        return found.map(one -> one.with(pair.otherName() + "'s").invalid());
    }

    /** The sizes of two results that differ in this aspect, if it is constant on at least one side. */
    private Optional<Diagnostic> odd(Function<Answer, Optional<?>> aspect, Concern concern) {
        Function<Variant, List<Answer>> having = side -> answers(pair.trials(side)).stream()
                .filter(answer -> aspect.apply(answer).isPresent())
                .toList();
        List<Answer> own = having.apply(pair.variant());
        List<Answer> theirs = having.apply(pair.other());
        if (Stream.of(own, theirs)
                .noneMatch(side -> side.stream().map(aspect).distinct().count() == 1)) {
            return Optional.empty();
        }
        return own.stream()
                .flatMap(one -> theirs.stream()
                        .filter(other -> !aspect.apply(one).equals(aspect.apply(other)))
                        .map(other -> Diagnostic.of(concern, (double) one.size(), (double) other.size())))
                .findFirst();
    }
}

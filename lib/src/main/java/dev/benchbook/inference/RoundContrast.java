package dev.benchbook.inference;

import dev.benchbook.diagnostic.RoundChecks;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.stats.Estimate;
import dev.benchbook.stats.Logarithms;
import dev.benchbook.stats.Regression;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A weighted sum of variants' logarithms, which is taken in each round that has all of them. A comparison has the weights 1 and -1. */
final class RoundContrast {
    /** Each term for the start order costs a degree of freedom, so there is one for so many rounds. */
    private static final int ROUNDS_PER_TERM = 4;

    private static final int MOST_TERMS = 6;

    private final Run run;
    private final ToDoubleFunction<Trial> figure;
    private final Map<String, Double> weights;
    private final List<List<Trial>> rounds;

    RoundContrast(Run run, String metric, Map<String, Double> weights) {
        this(run, trial -> !Double.isNaN(trial.value(metric)), trial -> Logarithms.of(trial.value(metric)), weights);
    }

    /** Of any figure as it is, in the trials that count. */
    RoundContrast(Run run, Predicate<Trial> counts, ToDoubleFunction<Trial> figure, Map<String, Double> weights) {
        this.run = run;
        this.figure = figure;
        this.weights = weights;
        rounds = run.trials().stream()
                .filter(trial -> weights.containsKey(trial.variant()) && counts.test(trial))
                .collect(Collectors.groupingBy(Trial::round, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(round -> round.size() == weights.size())
                .toList();
    }

    /** Its mean over the rounds, less what a polynomial in the start position explains. */
    Estimate estimate() {
        return Regression.intercept(
                perRound(figure),
                IntStream.rangeClosed(1, terms())
                        .mapToObj(power -> perRound(trial -> Math.pow(trial.startPosition(), power)))
                        .toList());
    }

    /** It depends on the design alone. An anytime-valid interval needs the same model at every look. */
    private int terms() {
        if (!run.definition().schedule().order().balanced() || rounds.size() < RoundChecks.FEW) {
            return 0;
        }
        int positions = rounds.stream()
                .flatMap(List::stream)
                .mapToInt(Trial::startPosition)
                .max()
                .orElseThrow();
        return Math.min(
                positions - 1, run.sequential() ? 1 : Math.min(MOST_TERMS, (rounds.size() - 1) / ROUNDS_PER_TERM));
    }

    private double[] perRound(ToDoubleFunction<Trial> value) {
        return rounds.stream()
                .mapToDouble(round -> round.stream()
                        .mapToDouble(trial -> weights.getOrDefault(trial.variant(), 0.0) * value.applyAsDouble(trial))
                        .sum())
                .toArray();
    }

    /** Its mean over the rounds with nothing taken out, so that it is the difference of the variants' means. */
    Estimate plainEstimate() {
        return Estimate.of(perRound(figure));
    }

    /** One variant's plain mean over those rounds. */
    double mean(String variant) {
        return rounds.stream()
                .flatMap(List::stream)
                .filter(trial -> trial.variant().equals(variant))
                .mapToDouble(figure)
                .average()
                .orElse(Double.NaN);
    }

    /** The number of rounds that have all of its variants. */
    int rounds() {
        return rounds.size();
    }
}

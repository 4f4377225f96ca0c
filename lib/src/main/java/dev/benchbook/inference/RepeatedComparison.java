package dev.benchbook.inference;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.stats.Estimate;
import dev.benchbook.stats.RandomEffects;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Internal. One comparison in several runs.
 *
 * @param byRun by the number of each run that has it, from 1
 * @param counted the numbers of those that the mean rests on
 * @param next what one more run like those would measure
 * @param agree whether those differ by no more than their own noise explains
 */
public record RepeatedComparison(
        String name,
        NavigableMap<Integer, Judgement> byRun,
        List<Integer> counted,
        Judgement mean,
        Judgement next,
        boolean agree) {

    private static final double NORMAL_QUANTILE = 1.959964;

    /** Each variant that a run compares with a baseline, and each suite's mean. */
    public static List<RepeatedComparison> of(List<Run> runs) {
        Map<String, NavigableMap<Integer, Judgement>> byName = new LinkedHashMap<>();
        for (int i = 0; i < runs.size(); i++) {
            Comparisons comparisons = new Comparisons(runs.get(i));
            List<String> members =
                    comparisons.compared().stream().map(Variant::name).toList();
            List<String> suites = comparisons.suites();
            for (String name : suites.size() == members.size()
                    ? suites
                    : Stream.concat(suites.stream(), members.stream()).toList()) {
                byName.computeIfAbsent(name, _ -> new TreeMap<>()).put(i + 1, comparisons.of(name, null));
            }
        }
        int family = (int) byName.values().stream()
                .filter(found -> usable(found).size() > 1)
                .count();
        return byName.entrySet().stream()
                .map(one -> of(one.getKey(), one.getValue(), runs, Math.max(1, family)))
                .toList();
    }

    private static List<Integer> usable(NavigableMap<Integer, Judgement> byRun) {
        return byRun.entrySet().stream()
                .filter(one -> one.getValue().verdict() != Verdict.INVALID
                        && one.getValue()
                                .concern(Diagnostic.Severity.UNKNOWN_NOISE)
                                .isEmpty()
                        && Double.isFinite(error(one.getValue())))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** From its interval, so that few rounds and early stopping count against it. */
    private static double error(Judgement found) {
        Judgement alone = found.under(found.terms().among(1));
        return Math.log(alone.high() / alone.low()) / (2 * NORMAL_QUANTILE);
    }

    private static RepeatedComparison of(
            String name, NavigableMap<Integer, Judgement> byRun, List<Run> runs, int family) {
        List<Integer> counted = usable(byRun);
        List<Judgement> parts = counted.stream().map(byRun::get).toList();
        Judgement.Terms first = (parts.isEmpty() ? byRun.values() : parts)
                .stream()
                        .map(Judgement::terms)
                        .min(Comparator.comparingDouble(Judgement.Terms::margin))
                        .orElseThrow();
        boolean alike = counted.stream()
                        .map(number -> Question.of(runs.get(number - 1), name))
                        .distinct()
                        .count()
                == 1;
        if (parts.size() < 2 || !alike) {
            Judgement none = new Judgement(
                    Estimate.of(new double[0]),
                    first.overRuns(
                            family,
                            new Judgement.Absence(
                                    parts.size() < 2
                                            ? "A mean needs two runs that have it, with a valid comparison of three rounds or more."
                                            : "Its treatments, its load, its baseline or its suite are not the same in all the runs, so they do not ask one question.",
                                    true)),
                    List::of);
            return new RepeatedComparison(name, byRun, List.of(), none, none, false);
        }
        RandomEffects model = RandomEffects.of(
                parts.stream().mapToDouble(part -> part.estimate().mean()).toArray(),
                parts.stream().mapToDouble(RepeatedComparison::error).toArray());
        Supplier<List<Diagnostic>> diluting = () -> parts.stream()
                .flatMap(part -> part.diagnostics().stream())
                .filter(one -> one.severity() == Diagnostic.Severity.DILUTING)
                .toList();
        Judgement.Terms terms = first.overRuns(family, null);
        return new RepeatedComparison(
                name,
                byRun,
                counted,
                new Judgement(model.mean(), terms, diluting),
                new Judgement(model.prediction(), terms, diluting),
                model.agreement() >= Judgement.ALPHA / family);
    }

    /** The one run that can judge it, if there is just one. */
    public Optional<Map.Entry<Integer, Judgement>> onlyRun() {
        List<Integer> usable = usable(byRun);
        return byRun.entrySet().stream()
                .filter(run -> usable.equals(List.of(run.getKey())))
                .findFirst();
    }
}

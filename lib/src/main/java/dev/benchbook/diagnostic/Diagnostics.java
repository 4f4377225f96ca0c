package dev.benchbook.diagnostic;

import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.ServerBuild;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.Warning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Internal. Works out a run's diagnostics from its stored trials, so that a run of any format gets today's. */
public final class Diagnostics {
    private final Run run;
    private final String headline;
    private final Effect effect;
    private final Map<String, List<Diagnostic>> byVariant = new HashMap<>();

    /** The difference between a pair's logarithms of a metric. */
    public interface Effect {
        double of(VariantPair pair, String metric);
    }

    /** {@code headline} is the metric whose course over the rounds is looked at. */
    public Diagnostics(Run run, String headline, Effect effect) {
        this.run = run;
        this.effect = effect;
        this.headline = headline;
    }

    /** Those of the run, of every variant, and of each against its baseline. */
    public List<Diagnostic> ofRun() {
        List<Variant> variants = run.definition().variants();
        List<Diagnostic> found = of(
                variants,
                variants.stream()
                        .filter(variant -> variant.reference() != null)
                        .map(variant ->
                                new VariantPair(run, variant, run.definition().variant(variant.block())))
                        .toList(),
                headline);
        if (run.rounds() > 0) {
            RoundChecks.ofRounds(run.rounds(), run.sequential()).ifPresent(found::addFirst);
        }
        return found;
    }

    public List<Diagnostic> of(Variant variant) {
        return of(List.of(variant), List.of(), headline);
    }

    /** Those of a weighted sum of variants. Each that is added is paired with the nearest in the design of those that are subtracted. */
    public List<Diagnostic> of(Map<String, Double> weights, String metric) {
        List<Variant> variants = run.definition().variants().stream()
                .filter(variant -> weights.containsKey(variant.name()))
                .toList();
        Map<Boolean, List<Variant>> isAdded = variants.stream()
                .collect(Collectors.partitioningBy(variant -> weights.getOrDefault(variant.name(), 0.0) > 0));
        // A ratio of ratios sets no block against another.
        boolean withinBlocks = variants.stream()
                .collect(Collectors.groupingBy(
                        Variant::block, Collectors.summingDouble(variant -> weights.getOrDefault(variant.name(), 0.0))))
                .values()
                .stream()
                .allMatch(sum -> Math.abs(sum) < 1e-9);
        List<VariantPair> pairs = new ArrayList<>();
        for (Variant variant : isAdded.getOrDefault(true, List.of())) {
            List<Variant> subtracted = isAdded.getOrDefault(false, List.of()).stream()
                    .filter(other -> !withinBlocks || other.block().equals(variant.block()))
                    .toList();
            long least = subtracted.stream()
                    .mapToLong(other -> distance(variant, other))
                    .min()
                    .orElse(0);
            subtracted.stream()
                    .filter(other -> distance(variant, other) == least)
                    .forEach(other -> pairs.add(new VariantPair(run, variant, other)));
        }
        return of(variants, pairs, metric);
    }

    private static long distance(Variant one, Variant other) {
        return one.levels().stream()
                .filter(level -> !other.levels().contains(level))
                .count();
    }

    private List<Diagnostic> of(List<Variant> variants, List<VariantPair> pairs, String metric) {
        List<Diagnostic> found = ofDesignAndStorage(variants);
        for (Variant variant : variants) {
            byVariant
                    .computeIfAbsent(variant.name(), _ -> own(variant))
                    .forEach(one -> found.add(onMetric(one, metric)));
            new TrialChecks(variant, run.trialsOf(variant.name()))
                    .thinTail(metric)
                    .ifPresent(found::add);
        }
        if (Set.of("tps", "nopm", "transactions").contains(metric)
                && variants.stream().allMatch(variant -> variant.workload().paced())
                && found.stream().noneMatch(one -> one.concern() == Concern.RATE_NOT_REACHED)) {
            found.add(Diagnostic.of(Concern.FIXED_RATE).as(Diagnostic.Severity.DILUTING));
        }
        for (VariantPair pair : pairs) {

            found.addAll(new PairChecks(pair, metric, Math.abs(effect.of(pair, metric))).all());
        }
        return found;
    }

    /** While a queue grows, latency is a measure of the trial's length. */
    private static Diagnostic onMetric(Diagnostic diagnostic, String metric) {
        return diagnostic.concern() == Concern.RATE_NOT_REACHED && metric.startsWith("latency_")
                ? diagnostic.invalid()
                : diagnostic;
    }

    private List<Diagnostic> ofDesignAndStorage(List<Variant> variants) {
        List<Diagnostic> found = new ArrayList<>();
        run.damaged().forEach(file -> found.add(Diagnostic.of(Concern.DAMAGED).with(file)));
        if (run.status().ending() == null) {
            found.add(Diagnostic.of(Concern.UNFINISHED)
                    .with("This run has not finished. If it was cut short, run() on the same definition finishes it."));
        }
        if (!run.definition().unmatched().isEmpty()) {
            found.add(Diagnostic.of(Concern.UNMATCHED)
                    .with(run.definition().unmatched().stream()
                            .map(Definition.Unmatched::describe)
                            .collect(Collectors.joining(", "))));
        }
        Schedule schedule = run.definition().schedule();
        if (schedule.order().batched()) {
            found.add(Diagnostic.of(Concern.BATCHED).invalid());
        }
        int reset = schedule.data().resetEvery();
        if (reset != 1) {
            found.add(Diagnostic.of(Concern.NOT_RESET)
                    .with(reset == 0 ? "never reset" : "reset only every " + reset + " trials")
                    .invalid());
        }
        for (Warning stored : run.status().warnings()) {
            if (stored.variant() == null
                    || variants.stream().anyMatch(variant -> variant.name().equals(stored.variant()))) {
                notInTrials(stored.kind())
                        .ifPresent(concern -> found.add(
                                Diagnostic.of(concern).with(stored.message()).about(stored.variant())));
            }
        }
        return found;
    }

    /** Formats 1 and 2 stored a run's other warnings too, which are worked out afresh. */
    private static Optional<Concern> notInTrials(String kind) {
        return switch (kind) {
            case Warning.UNFINISHED -> Optional.of(Concern.UNFINISHED);
            case Warning.SOME_NODES -> Optional.of(Concern.SOME_NODES);
            case Warning.UNLIKE_NODES -> Optional.of(Concern.UNLIKE_NODES);
            default -> Optional.empty();
        };
    }

    static boolean hasAssertions(Run run, Variant variant) {
        ServerBuild build = run.header().builds().get(variant.name());
        return build != null && build.assertions();
    }

    private List<Diagnostic> own(Variant variant) {
        List<Trial> trials = run.trialsOf(variant.name());
        List<Diagnostic> found = new ArrayList<>(new TrialChecks(variant, trials).all());
        if (hasAssertions(run, variant)) {
            found.add(Diagnostic.of(Concern.ASSERTIONS));
        }
        if (found.stream().noneMatch(one -> one.concern() == Concern.IDLE_SETTING)) {
            found.addAll(IdleSettings.of(run.definition().settingRules(), trials));
        }
        found.addAll(new Trends(run.definition().schedule(), trials).all(headline));
        OutputDifferences.varying(variant, trials).ifPresent(found::add);
        PlanChanges.change(run, variant).ifPresent(found::add);
        return found.stream().map(one -> one.about(variant.name())).toList();
    }
}

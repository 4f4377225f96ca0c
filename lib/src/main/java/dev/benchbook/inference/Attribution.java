package dev.benchbook.inference;

import dev.benchbook.diagnostic.RoundChecks;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.MetricNames;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.Usage;
import dev.benchbook.stats.Estimate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Internal. Where the difference between a variant and its baseline lies, for each operation. Every figure is a difference within a round, and
 * its interval is over the rounds. The intervals of all that could be named hold together.
 */
public final class Attribution {

    /** A function or a wait event is a candidate if it has this share of its whole in either variant. */
    private static final double LEAST_SHARE = 0.01;

    /** A time has moved if all of its interval lies beyond this share of its whole. */
    private static final double LEAST_MOVE = 0.005;

    /** A count must move by this share of itself, and by enough to matter if each event cost {@link #DEAREST_EVENT_MICROS}. */
    private static final double LEAST_COUNT_MOVE = 0.02;

    private static final double DEAREST_EVENT_MICROS = 10;
    private static final Pattern COUNT_UNIT = Pattern.compile("(bytes |B)?(per |/)(transaction|operation|op)");

    /** A backend that runs, or has nothing to do, is not held up. */
    private static final Set<String> NOT_WAITS = Set.of("CPU", "Client:ClientRead");

    public enum Kind {
        TOTAL,
        PART,
        FUNCTION,
        WAIT_EVENT,
        COUNT
    }

    /**
     * One figure for each operation. Times are in microseconds.
     *
     * @param caller where a function is mostly called from; otherwise empty
     * @param radius half the width of the difference's interval; infinite if there is none
     */
    public record Row(
            Kind kind,
            String name,
            String caller,
            double baseline,
            double variant,
            double difference,
            double radius,
            boolean moved) {}

    /** {@code sample} is the time that one sample stands for, or 0 if the figure is not sampled. {@code floor} is the least move that counts. */
    private record Candidate(Kind kind, String name, RoundContrast contrast, double sample, double floor) {}

    private final Run run;
    private final Variant variant;
    private final Map<String, Double> weights;
    private final List<Trial> trials;

    public Attribution(Run run, Variant variant) {
        this.run = run;
        this.variant = variant;
        weights = Map.of(variant.name(), 1.0, variant.block(), -1.0);
        trials = run.trials().stream()
                .filter(trial -> weights.containsKey(trial.variant()) && trial.failure() == null)
                .toList();
    }

    private static double elapsed(Trial trial) {
        return DoubleStream.of(trial.value(Usage.ELAPSED), 1e3 * trial.value("latency_mean"), 1e6 * trial.value("time"))
                .filter(Double::isFinite)
                .findFirst()
                .orElse(Double.NaN);
    }

    private static double cpu(Trial trial) {
        return trial.value(Usage.USER) + trial.value(Usage.KERNEL);
    }

    private RoundContrast contrast(ToDoubleFunction<Trial> figure) {
        return new RoundContrast(run, trial -> Double.isFinite(figure.applyAsDouble(trial)), figure, weights);
    }

    private double larger(RoundContrast contrast) {
        return Math.max(contrast.mean(variant.name()), contrast.mean(variant.block()));
    }

    /** The rounds in which both have user and kernel time. Older releases stored none. */
    public int rounds() {
        return contrast(trial -> elapsed(trial) - cpu(trial)).rounds();
    }

    /** Of both variants together, for "profile_samples" or "wait_samples". */
    public long samples(String metric) {
        return (long) trials.stream()
                .mapToDouble(trial -> trial.value(metric))
                .filter(Double::isFinite)
                .sum();
    }

    public boolean has(String metric) {
        return contrast(trial -> trial.value(metric)).rounds() > 0;
    }

    /** The total and its parts; then the functions and wait events that have moved, the most first; then the counts that have. */
    public List<Row> rows() {
        RoundContrast total = contrast(Attribution::elapsed);
        double elapsed = larger(total);
        double cpu = larger(contrast(Attribution::cpu));
        List<Candidate> candidates = new ArrayList<>(List.of(
                new Candidate(Kind.PART, "user time", contrast(trial -> trial.value(Usage.USER)), 0, LEAST_MOVE * cpu),
                new Candidate(
                        Kind.PART, "kernel time", contrast(trial -> trial.value(Usage.KERNEL)), 0, LEAST_MOVE * cpu),
                new Candidate(
                        Kind.PART,
                        "waiting",
                        contrast(trial -> elapsed(trial) - cpu(trial)),
                        0,
                        LEAST_MOVE * elapsed)));
        candidates.addAll(sampled(Kind.FUNCTION, Attribution::functions, "sampled_cpu", "profile_samples", cpu));
        candidates.addAll(sampled(Kind.WAIT_EVENT, Attribution::waits, "session_time", "wait_samples", elapsed));
        candidates.addAll(counts(elapsed));
        List<Row> all = candidates.stream()
                .map(candidate -> row(candidate, Judgement.ALPHA / candidates.size()))
                .toList();
        return Stream.of(
                        Stream.of(row(new Candidate(Kind.TOTAL, "time per operation", total, 0, 0), Judgement.ALPHA)),
                        all.stream().filter(row -> row.kind() == Kind.PART),
                        all.stream()
                                .filter(row ->
                                        row.moved() && (row.kind() == Kind.FUNCTION || row.kind() == Kind.WAIT_EVENT))
                                .sorted(Comparator.comparingDouble(row -> -Math.abs(row.difference()))),
                        all.stream()
                                .filter(row -> row.moved() && row.kind() == Kind.COUNT)
                                .sorted(Comparator.comparingDouble(
                                        row -> -Math.abs(row.difference()) / Math.max(row.baseline(), row.variant()))))
                .flatMap(Function.identity())
                .toList();
    }

    private static Stream<Readings.Tally> tallies(Trial trial, String probe) {
        return trial.readings().tallies().stream().filter(tally -> tally.probe().equals(probe));
    }

    private static Map<String, Double> functions(Trial trial) {
        return tallies(trial, Usage.FUNCTIONS)
                .collect(Collectors.toMap(
                        tally -> StringUtils.substringAfter(tally.label(), ';'), Readings.Tally::value, Double::sum));
    }

    private static Map<String, Double> waits(Trial trial) {
        return tallies(trial, "waits")
                .filter(tally -> !NOT_WAITS.contains(tally.label()))
                .collect(Collectors.toMap(
                        Readings.Tally::label, tally -> tally.value() / 100 * trial.value("session_time")));
    }

    /** {@code time} is the metric with the time that all of a probe's {@code samples} stand for. */
    private List<Candidate> sampled(
            Kind kind, Function<Trial, Map<String, Double>> read, String time, String samples, double whole) {
        IdentityHashMap<Trial, Map<String, Double>> times = new IdentityHashMap<>();
        trials.stream().filter(trial -> trial.value(samples) > 0).forEach(trial -> times.put(trial, read.apply(trial)));
        double sample = larger(contrast(trial -> trial.value(time) / trial.value(samples)));
        return times.values().stream()
                .flatMap(own -> own.keySet().stream())
                .distinct()
                .sorted()
                .map(name -> new Candidate(
                        kind,
                        name,
                        contrast(trial ->
                                times.containsKey(trial) ? times.get(trial).getOrDefault(name, 0.0) : Double.NaN),
                        sample,
                        LEAST_MOVE * whole))
                .filter(candidate -> larger(candidate.contrast()) >= LEAST_SHARE * whole)
                .toList();
    }

    private List<Candidate> counts(double elapsed) {
        double least = LEAST_MOVE * elapsed / DEAREST_EVENT_MICROS;
        return new Comparisons(run)
                .metrics().stream()
                        .filter(metric -> COUNT_UNIT.matcher(metric.unit()).matches())
                        .map(metric -> {
                            RoundContrast contrast = contrast(trial -> trial.value(metric.name()));
                            return new Candidate(
                                    Kind.COUNT,
                                    MetricNames.of(metric).replaceFirst(" rate$", " count")
                                            + (metric.unit().matches("[bB].*") ? " in bytes" : ""),
                                    contrast,
                                    0,
                                    Math.max(least, LEAST_COUNT_MOVE * larger(contrast)));
                        })
                        .filter(candidate -> larger(candidate.contrast()) > least)
                        .toList();
    }

    private Row row(Candidate candidate, double alpha) {
        RoundContrast contrast = candidate.contrast();
        double before = contrast.mean(variant.block());
        double after = contrast.mean(variant.name());
        Estimate seen = contrast.plainEstimate();
        // A few rounds can agree by chance more closely than counts of samples do.
        double error =
                Math.max(seen.error(), Math.sqrt(candidate.sample() * Math.abs(before + after) / contrast.rounds()));
        Estimate estimate = new Estimate(seen.mean(), error, seen.freedom(), seen.count());
        double radius = contrast.rounds() < RoundChecks.FEW
                ? Double.POSITIVE_INFINITY
                : !estimate.hasInterval()
                        ? 0
                        : run.sequential()
                                ? estimate.radiusAtAnyTime(alpha / run.looks())
                                : estimate.radius(alpha / run.looks());
        return new Row(
                candidate.kind(),
                candidate.name(),
                candidate.kind() == Kind.FUNCTION ? caller(candidate.name()) : "",
                before,
                after,
                seen.mean(),
                radius,
                Math.abs(seen.mean()) - radius > candidate.floor());
    }

    private String caller(String function) {
        return trials.stream()
                .flatMap(trial -> tallies(trial, Usage.FUNCTIONS))
                .filter(tally -> tally.label().endsWith(";" + function))
                .collect(Collectors.toMap(
                        tally -> StringUtils.substringBefore(tally.label(), ';'),
                        Readings.Tally::value,
                        Double::sum,
                        TreeMap::new))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse("");
    }
}

package dev.benchbook.analysis;

import dev.benchbook.model.Run;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.ServerBuild;
import dev.benchbook.model.Transactions;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.Trial;
import dev.benchbook.model.Units;
import dev.benchbook.model.Variant;
import dev.benchbook.model.Warning;
import dev.benchbook.stats.Estimate;
import dev.benchbook.stats.Trend;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Internal. Checks a run for problems that make its results doubtful, and reports them as warnings. */
public final class Diagnostics {
    static final String TOO_FEW = "too-few-rounds";
    static final String BATCHED = "batched";
    static final String NOT_RESET = "reset";

    private static final double ALPHA = 0.005;
    private static final double MIN_EFFECT = 0.05;

    /** In bytes of WAL per transaction. A load below this is treated as read-only. */
    private static final double SMALLEST_COMMIT = 32;

    private static final double MIN_FAULTS_A_SECOND = 1000;

    private Diagnostics() {}

    /**
     * The warnings about the whole run and about these variants. They are the stored ones if the run has ended, and are
     * otherwise computed from its trials.
     */
    static List<Warning> current(Run run, Collection<Variant> variants) {
        List<Warning> warnings = new ArrayList<>();
        run.damaged().forEach(file -> warnings.add(new Warning("damaged", null, file)));
        if (run.status().ending() == null) {
            warnings.add(new Warning(
                    "unfinished",
                    null,
                    "This run has not finished. If it was cut short, run() on the same definition finishes it."));
            warnings.addAll(of(run));
        }
        warnings.addAll(run.status().warnings());
        Set<String> names = variants.stream().map(Variant::name).collect(Collectors.toSet());
        warnings.removeIf(warning -> warning.variant() != null && !names.contains(warning.variant()));
        variants.forEach(variant -> SettingDifferences.warning(run, variant).ifPresent(warnings::add));
        warnings.addAll(UnequalNoise.among(run, List.copyOf(variants)));
        return warnings;
    }

    public static List<Warning> of(Run run) {
        List<Warning> warnings = new ArrayList<>(design(run));
        for (Variant variant : run.definition().variants()) {
            BiConsumer<String, String> warn =
                    (kind, message) -> warnings.add(new Warning(kind, variant.name(), message));
            ServerBuild build = run.header().builds().get(variant.name());
            if (build != null && build.assertions()) {
                warn.accept(
                        "assertions",
                        "The server was built with assertions, which slow it down unevenly. Build it without --enable-cassert.");
            }
            List<Trial> trials = run.trialsOf(variant.name());
            ofTrials(trials, warn);
            new Comparisons(run)
                    .headline()
                    .ifPresent(metric -> overRounds(
                            trials.stream()
                                    .mapToDouble(trial -> Compare.log(trial.value(metric.name())))
                                    .filter(Double::isFinite)
                                    .toArray(),
                            run.definition().schedule(),
                            warn));
            withinTrials(variant, trials, warn);
            new OutputDifferences(run, variant).report(warn);
            QueryPlans.report(run, variant, warn);
            LayoutWarning.report(run, variant, warn);
            unevenFaults(run, variant, warn);
            unevenWrites(slicedWal(trials), slicedWal(run.trialsOf(variant.block())), warn);
        }
        return warnings;
    }

    private static List<Warning> design(Run run) {
        Schedule schedule = run.definition().schedule();
        List<Warning> warnings = new ArrayList<>();
        int rounds = run.rounds();
        int fewest = run.sequential() ? Compare.FEW + 1 : Compare.FEW;
        if (rounds > 0 && rounds < fewest) {
            warnings.add(new Warning(
                    TOO_FEW,
                    null,
                    "Too few rounds: " + rounds + " cannot show the noise. Run " + fewest + " or more."));
        }
        if (schedule.order().batched()) {
            warnings.add(
                    new Warning(
                            BATCHED,
                            null,
                            "The order was batched, one variant after the other, so any drift of the machine looks like an effect."));
        }
        if (schedule.data().resetEvery() != 1) {
            warnings.add(new Warning(
                    NOT_RESET,
                    null,
                    "The data was "
                            + (schedule.data().resetEvery() == 0
                                    ? "never reset"
                                    : "reset only every " + schedule.data().resetEvery() + " trials")
                            + ", so trials are not independent. Restore it before each."));
        }
        return warnings;
    }

    private static void ofTrials(List<Trial> trials, BiConsumer<String, String> warn) {
        List<String> failures = trials.stream()
                .flatMap(trial -> Stream.ofNullable(trial.failure()))
                .toList();
        if (!failures.isEmpty()) {
            warn.accept(
                    "failed-trials",
                    (trials.size() == 1
                                    ? "The only trial failed: "
                                    : failures.size() + " of " + trials.size()
                                            + " trials failed and do not count. The first: ")
                            + failures.getFirst());
        }
        trials.stream()
                .flatMap(trial -> trial.readings().warnings().stream())
                .collect(Collectors.groupingBy(Warning::kind, TreeMap::new, Collectors.toList()))
                .forEach((kind, same) -> warn.accept(
                        kind,
                        WarningText.spanning(same.stream().map(Warning::message).toList())
                                + (trials.size() == 1
                                        ? ""
                                        : " (" + same.size() + " of " + trials.size() + " trials)")));
    }

    /** Mean bytes of WAL per transaction over the sliced trials, or NaN if there are none. */
    private static double slicedWal(List<Trial> trials) {
        return trials.stream()
                .filter(trial -> trial.method().sliced())
                .mapToDouble(trial -> trial.value("wal"))
                .filter(Double::isFinite)
                .average()
                .orElse(Double.NaN);
    }

    /** pgbench measures on new backends, which no warm-up reaches. Premapping moves their faults out of the timed part. */
    private static void unevenFaults(Run run, Variant variant, BiConsumer<String, String> warn) {
        Function<Variant, List<String>> pages = one -> one.treatments().stream()
                .filter(treatment -> treatment.subject().equals("huge pages"))
                .map(TreatmentSpec::call)
                .toList();
        ToDoubleFunction<String> faults =
                name -> Arrays.stream(Comparisons.array(new Comparisons(run).byRound(name, "minor_faults")))
                        .average()
                        .orElse(Double.NaN);
        if (pgbench(variant).filter(options -> !options.reconnect()).isPresent()
                && variant.treatments().stream()
                        .noneMatch(treatment -> treatment.subject().equals("benchbook.premap"))
                && !pages.apply(variant).equals(pages.apply(run.definition().variant(variant.block())))) {
            double gap = Math.abs(faults.applyAsDouble(variant.name()) - faults.applyAsDouble(variant.block()));
            if (gap > MIN_FAULTS_A_SECOND) {
                warn.accept(
                        "first-touch",
                        Units.format(
                                "On small pages, pgbench's new backends took %.0f more page faults a second, which a long run would not. Add everywhere(SharedMemory.premapped()).",
                                gap));
            }
        }
    }

    private static Optional<Transactions.PgbenchOptions> pgbench(Variant variant) {
        return variant.workload() instanceof Transactions load && load.driver() == Transactions.Driver.PGBENCH
                ? Optional.of(load.pgbench())
                : Optional.empty();
    }

    private static void unevenWrites(double own, double baseline, BiConsumer<String, String> warn) {
        if (Math.max(own, baseline) > Math.max(SMALLEST_COMMIT, 1.25 * Math.min(own, baseline))) {
            warn.accept(
                    "uneven-writes",
                    Units.format(
                            "It wrote %.0f bytes of WAL a transaction, and its baseline %.0f. The disk works on during other servers' slices,"
                                    + " which can flatter the one that writes more. Check with wholeTrials().",
                            own, baseline));
        }
    }

    private static void overRounds(double[] logs, Schedule schedule, BiConsumer<String, String> warn) {
        Trend line = Trend.line(logs);
        if (line.pValue() < ALPHA && Math.abs(line.size()) > MIN_EFFECT) {
            warn.accept(
                    "drift",
                    Units.format(
                            "The figures drift by %+.0f%% from the first round to the last. %s",
                            100 * Math.expm1(line.size()),
                            schedule.order().batched()
                                    ? "In a batched order that goes straight into the comparison."
                                    : "The ratios cancel most of that; the absolute figures do not."));
        }
        (schedule.data().resetEvery() > 1 ? IntStream.of(schedule.data().resetEvery()) : IntStream.rangeClosed(2, 4))
                .boxed()
                .min(Comparator.comparingDouble(
                        period -> Trend.cycle(logs, period).pValue()))
                .ifPresent(period -> {
                    Trend cycle = Trend.cycle(logs, period);
                    if (cycle.pValue() < (schedule.data().resetEvery() > 1 ? 0.05 : ALPHA / 3)
                            && cycle.size() > MIN_EFFECT) {
                        warn.accept(
                                "sawtooth",
                                Units.format(
                                        "The figures follow a sawtooth of %.0f%% every %d trials, which is %.0f%% of their variance."
                                                + " %s",
                                        -100 * Math.expm1(-cycle.size()),
                                        period,
                                        100 * cycle.share(),
                                        schedule.data().resetEvery() == 1
                                                ? "Something on the machine may recur at that pace."
                                                : "Trials inherit something, such as bloated tables. Reset the data before each."));
                    }
                });
    }

    /**
     * Warns of a trend within trials. Machine noise goes in either direction; a workload with no steady state trends
     * the same way in every trial.
     */
    private static void withinTrials(Variant variant, List<Trial> trials, BiConsumer<String, String> warn) {
        List<Trend> trends = trials.stream()
                .filter(trial -> trial.failure() == null)
                .flatMap(trial -> trial.readings().series("tps").stream())
                .map(series -> series.measured().stream()
                        .mapToDouble(Compare::log)
                        .filter(Double::isFinite)
                        .toArray())
                .filter(logs -> logs.length >= 3)
                .map(Trend::line)
                .toList();
        Estimate rise = Estimate.of(trends.stream().mapToDouble(Trend::size).toArray());
        boolean allSignificant =
                trends.stream().allMatch(trend -> trend.pValue() < ALPHA && trend.size() * rise.mean() > 0);
        if (Math.abs(rise.mean()) > MIN_EFFECT && (rise.pValue() < 2 * ALPHA || allSignificant)) {
            String remedy = pgbench(variant).isPresent()
                    ? "Measure for longer: pgbench connects anew after the warm-up."
                    : "Warm up for longer.";
            warn.accept(
                    "no-steady-state",
                    Units.format(
                            "There is no steady state: throughput changes by %+.0f%% within a trial's measurement. %s",
                            100 * Math.expm1(rise.mean()),
                            rise.mean() > 0 ? remedy : "The figure depends on how long you measure."));
        }
    }
}

package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.benchbook.analysis.Compare;
import dev.benchbook.analysis.Comparison;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Memory;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Variants that really differ: do slices find the true ratio, or else the one that whole trials find? */
final class UnequalPairs {
    static final String SELECT =
            "\\set aid random(1, 100000 * :scale)\nSELECT abalance FROM pgbench_accounts WHERE aid = :aid;\n";

    /** The half-width to which whole trials are run. Stopping by the width alone does not bias the ratio. */
    private static final double PRECISION = 0.03;

    private static final int FEWEST_BATCHES = 4;
    private static final int MOST_BATCHES = 20;

    private UnequalPairs() {}

    /** One transaction in twenty does all its work twice, so the truth is 1 / 1.05. */
    static void planted() {
        Function<String, Workload> jdbc = rare -> Jdbc.mix(Jdbc.script(SELECT).weight(19), Jdbc.script(rare))
                .scale(10)
                .clients(4);
        Function<String, Workload> pgbench =
                rare -> Pgbench.mix(Pgbench.script(SELECT).weight(19), Pgbench.script(rare))
                        .scale(10)
                        .clients(4);
        for (Function<String, Workload> mix : List.of(jdbc, pgbench)) {
            Benchmarks.report(
                    (mix.equals(jdbc) ? "JDBC" : "pgbench") + ", truth 0.9524",
                    Experiment.of("planted", Benchmarks.SERVER)
                            .baseline("A", mix.apply(SELECT))
                            .variant("B", mix.apply(SELECT.repeat(2)))
                            .warmup(ofSeconds(1))
                            .measure(ofSeconds(4))
                            .rounds(8));
        }
    }

    static void pages() {
        Experiment pair = Experiment.of("pair-pages")
                .workload(Memory.pointerChase("256MB"))
                .baseline("A", HugePages.off())
                .variant("B", HugePages.of("2MB"))
                .warmup(ofMillis(200))
                .measure(ofSeconds(1));
        bothMethods(pair, pair.wholeTrials());
    }

    static void protocols() {
        Pgbench load = Pgbench.selectOnly().scale(1).clients(4);
        Experiment pair = Experiment.of("pair-protocols", Postgres.find())
                .baseline("A", load)
                .variant("B", load.protocol("prepared"))
                .warmup(ofSeconds(1))
                .measure(ofSeconds(2));
        bothMethods(pair, pair.wholeTrials());
    }

    /** Indexes on the updated column make every update write more. Benchbook would not slice this pair unasked. */
    static void indexes() {
        Jdbc load = Jdbc.simpleUpdate().scale(10).clients(4);
        Experiment pair = Experiment.of("pair-indexes", Benchmarks.SERVER.set("synchronous_commit", "off"))
                .baseline("A", load)
                .variant("B", load.setup("CREATE INDEX ON pgbench_accounts (abalance);".repeat(12)))
                .warmup(ofSeconds(1))
                .measure(ofSeconds(3));
        bothMethods(pair.slices(ofMillis(100)), pair);
    }

    /** The methods alternate, since an effect can itself change with what else the machine does. */
    private static void bothMethods(Experiment sliced, Experiment whole) {
        List<Results> bySlices = new ArrayList<>();
        List<Results> byWholeTrials = new ArrayList<>();
        while (bySlices.size() < FEWEST_BATCHES
                || (bySlices.size() < MOST_BATCHES && !isPrecise(pooled(byWholeTrials)))) {
            bySlices.add(sliced.rounds(2).run());
            byWholeTrials.add(whole.rounds(10).run());
        }
        for (List<Results> runs : List.of(bySlices, byWholeTrials)) {
            Benchmarks.say(throughputs(runs, "A").length + " rounds", pooled(runs));
            Benchmarks.say(
                    "  %s Baseline %.0f tps.",
                    runs.stream().map(Results::method).distinct().toList(),
                    Arrays.stream(throughputs(runs, "A")).average().orElseThrow());
        }
        Benchmarks.say(
                "the baseline's throughput, slices over whole trials",
                Compare.paired(baselines(byWholeTrials), baselines(bySlices)));
    }

    private static boolean isPrecise(Comparison comparison) {
        return comparison.high() <= (1 + PRECISION) * comparison.ratio();
    }

    static Comparison pooled(List<Results> runs) {
        return Compare.paired(throughputs(runs, "A"), throughputs(runs, "B"));
    }

    private static double[] throughputs(List<Results> runs, String variant) {
        return runs.stream()
                .flatMapToDouble(run -> Arrays.stream(run.figures(variant, "tps")))
                .toArray();
    }

    private static double[] baselines(List<Results> runs) {
        return runs.stream()
                .mapToDouble(
                        run -> Arrays.stream(run.figures("A", "tps")).average().orElseThrow())
                .toArray();
    }
}

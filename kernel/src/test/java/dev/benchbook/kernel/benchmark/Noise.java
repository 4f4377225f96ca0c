package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofSeconds;

import dev.benchbook.analysis.Comparison;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.treatment.Cpus;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Memory;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Workload;
import java.util.stream.IntStream;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.selection.Selection;

/** Two identical variants, whose true ratio is 1: how much does a round's ratio vary, by slices and by whole trials? */
final class Noise {
    private Noise() {}

    private static Experiment twins(Experiment experiment, Workload load) {
        return experiment
                .workload(load)
                .baseline("A")
                .variant("B")
                .warmup(ofSeconds(1))
                .measure(ofSeconds(4))
                .rounds(20);
    }

    private static void bothMethods(Experiment twins) {
        Comparison sliced = Benchmarks.report("slices", twins);
        Comparison whole = Benchmarks.report("whole trials", twins.wholeTrials());
        Benchmarks.say("the deviation of whole trials over that of slices: %.1f", whole.noise() / sliced.noise());
    }

    static void jdbc() {
        bothMethods(twins(
                Experiment.of("noise", Benchmarks.SERVER),
                Jdbc.selectOnly().scale(10).clients(4)));
    }

    static void byDefault(Experiment experiment, Workload load) {
        Benchmarks.report(
                "by default",
                experiment.workload(load).baseline("A").variant("B").rounds(16));
    }

    static void pgbench() {
        byDefault(
                Experiment.of("noise-pgbench", Benchmarks.SERVER),
                Pgbench.selectOnly().scale(10).clients(4));
    }

    static void chase() {
        byDefault(Experiment.of("noise-chase"), Memory.pointerChase("6MB"));
    }

    static void writes() {
        Benchmarks.report(
                "TPC-B",
                twins(
                        Experiment.of("write-bias", Benchmarks.SERVER),
                        Jdbc.tpcb().scale(10).clients(4)));
    }

    /** Takes one possible source of noise away at a time. A source would show in the noise that lasts as long as a trial. */
    static void sources() {
        Experiment twins = twins(
                        Experiment.of("noise-sources", Postgres.find().set("shared_buffers", "256MB")),
                        Jdbc.selectOnly().scale(5).clients(4))
                .measure(ofSeconds(3))
                .rounds(18);
        decompose("as it is", twins);
        decompose("no prewarming, so the same requests fill the buffers in the same order", twins.prewarm(false));
        decompose("physically contiguous buffers", twins.everywhere(HugePages.of("1GB")));
        decompose("no choice of placement", twins.everywhere(Cpus.server(0), Cpus.client(1)));
    }

    private static void decompose(String label, Experiment twins) {
        Results results = twins.run();
        Table timeline =
                results.timeline().where(table -> table.booleanColumn("warmup").isFalse());
        DoubleColumn logRatios = logThroughput(timeline, "B").subtract(logThroughput(timeline, "A"));
        int seconds = timeline.column("second").countUnique();
        double averaging = IntStream.range(0, logRatios.size() / seconds)
                .mapToDouble(round -> logRatios
                                .where(Selection.withRange(round * seconds, (round + 1) * seconds))
                                .variance()
                        / seconds)
                .average()
                .orElseThrow();
        Benchmarks.say(label, results.compare("B"));
        Benchmarks.say(
                "  from second to second %.2f%%, lasting %.2f%%",
                100 * Math.sqrt(averaging),
                100 * Math.sqrt(Math.max(0, Math.pow(results.compare("B").noise(), 2) - averaging)));
    }

    private static DoubleColumn logThroughput(Table timeline, String variant) {
        return timeline.where(timeline.stringColumn("variant").isEqualTo(variant))
                .sortOn("round", "second")
                .doubleColumn("tps")
                .logN();
    }
}

package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofSeconds;

import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Workload;
import java.util.function.Function;

/** Is the method precise, and is it unbiased? */
final class Method {
    private static final Postgres SERVER = Postgres.find().set("shared_buffers", "1GB");

    private Method() {}

    private static Experiment twins(String name, Workload load) {
        return Experiment.of(name, SERVER)
                .workload(load)
                .baseline("A")
                .variant("B")
                .warmup(ofSeconds(2))
                .measure(ofSeconds(10))
                .rounds(30);
    }

    private static void report(String label, Results results) {
        Benchmarks.say(label, results.compare("B"));
        Benchmarks.say(
                "  %s Mean %.0f tps. %s",
                results.method(), results.table().doubleColumn("tps").mean(), results.warnings());
    }

    static void noise() {
        Experiment slices = twins("noise-slices", Jdbc.selectOnly().scale(50).clients(4));
        slices.rounds(1).measure(ofSeconds(1)).run(); // builds the dataset
        long began = System.nanoTime();
        Results sliced = slices.run();
        Benchmarks.say(
                "restore, start, prewarm, prove and stop: %.2f s a trial", (System.nanoTime() - began) / 60e9 - 12);
        report("slices", sliced);
        Results whole = twins(
                        "noise-pgbench",
                        Pgbench.selectOnly().scale(50).clients(4).protocol("prepared"))
                .warmup(ofSeconds(1))
                .run();
        report("pgbench", whole);
        Benchmarks.say(
                "pgbench's deviation over that of slices: %.1f",
                whole.compare("B").noise() / sliced.compare("B").noise());
    }

    static void writeBias() {
        report(
                "TPC-B",
                twins("write-bias", Jdbc.tpcb().scale(10).clients(4))
                        .warmup(ofSeconds(1))
                        .run());
    }

    /** One transaction in twenty does all its work twice, so the truth is 1 / 1.05. */
    static void planted() {
        String once = "\\set aid random(1, 100000 * :scale)\nSELECT abalance FROM pgbench_accounts WHERE aid = :aid;\n";
        Function<String, Jdbc> mix = rare -> Jdbc.mix(Jdbc.script(once).weight(19), Jdbc.script(rare))
                .scale(10)
                .clients(4);
        report(
                "planted, truth 0.9524",
                Experiment.of("planted", SERVER)
                        .baseline("A", mix.apply(once))
                        .variant("B", mix.apply(once + once))
                        .warmup(ofSeconds(1))
                        .measure(ofSeconds(4))
                        .rounds(8)
                        .run());
    }

    /** Indexes on the updated column make every update write more. It takes many for whole trials to see that. */
    static void writePair() {
        Jdbc load = Jdbc.simpleUpdate().scale(10).clients(4);
        Experiment pair = Experiment.of("write-pair", SERVER.set("synchronous_commit", "off"))
                .baseline("A", load)
                .variant("B", load.setup("CREATE INDEX ON pgbench_accounts (abalance);".repeat(12)))
                .warmup(ofSeconds(1))
                .measure(ofSeconds(3));
        report("by slices", pair.rounds(8).run());
        report("by whole trials", pair.rounds(12).wholeTrials().run());
    }
}

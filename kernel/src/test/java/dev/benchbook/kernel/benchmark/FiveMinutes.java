package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Pgbench;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What a time budget buys on the first notebook's load. */
final class FiveMinutes {
    private static final Jdbc LOAD = Jdbc.selectOnly().scale(50).clients(4);

    private FiveMinutes() {}

    private static Experiment twins(String name) {
        return Experiment.of(name, Benchmarks.SERVER)
                .workload(LOAD)
                .baseline("A")
                .variant("B");
    }

    static void twins() {
        for (int run = 1; run <= 3; run++) {
            Benchmarks.report("run " + run, twins("five-minutes").within(ofMinutes(5)));
        }
    }

    /** One transaction in a hundred does all its work twice, so the truth is 1 / 1.01. */
    static void onePercent() {
        Function<String, Jdbc> mix =
                rare -> Jdbc.mix(Jdbc.script(UnequalPairs.SELECT).weight(99), Jdbc.script(rare))
                        .scale(50)
                        .clients(4);
        Benchmarks.report(
                "truth 0.9901",
                Experiment.of("one-percent", Benchmarks.SERVER)
                        .baseline("A", mix.apply(UnequalPairs.SELECT))
                        .variant("B", mix.apply(UnequalPairs.SELECT.repeat(2)))
                        .within(ofMinutes(5)));
    }

    /** The time of eight more rounds that measure next to nothing. */
    static void overhead() {
        Experiment brief =
                twins("overhead").warmup(Duration.ZERO).measure(ofMillis(20)).slices(ofMillis(20));
        seconds(brief.rounds(1)); // builds the dataset
        Benchmarks.say("a trial: %.2f s", (seconds(brief.rounds(9)) - seconds(brief.rounds(1))) / 16);
    }

    private static double seconds(Experiment experiment) {
        long began = System.nanoTime();
        experiment.run();
        return (System.nanoTime() - began) / 1e9;
    }

    /** A new backend's page faults would add more to the gain from huge pages in a short trial than in a long one. */
    static void trialLength() {
        Experiment pages = Experiment.of("trial-length", Benchmarks.SERVER)
                .workload(Pgbench.selectOnly().scale(40).clients(4))
                .baseline("A", HugePages.off())
                .variant("B", HugePages.of("2MB"))
                .warmup(ofSeconds(1));
        // The two alternate, since the effect itself changes with what else the machine does.
        List<Results> brief = new ArrayList<>();
        List<Results> lengthy = new ArrayList<>();
        for (int batch = 0; batch < 2; batch++) {
            brief.add(pages.measure(ofSeconds(3)).rounds(20).run());
            lengthy.add(pages.measure(ofSeconds(30)).rounds(3).run());
        }
        Benchmarks.say("trials of 3 s", UnequalPairs.pooled(brief));
        Benchmarks.say("trials of 30 s", UnequalPairs.pooled(lengthy));
    }
}

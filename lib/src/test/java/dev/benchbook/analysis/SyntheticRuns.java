package dev.benchbook.analysis;

import static java.time.Duration.ofSeconds;

import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Fact;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.store.RunDirectory;
import dev.benchbook.store.Store;
import dev.benchbook.workload.Jdbc;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Runs with figures that a test chooses. */
public final class SyntheticRuns {
    private SyntheticRuns() {}

    static Schedule schedule(int resetEvery) {
        return new Schedule(
                ofSeconds(1),
                ofSeconds(1),
                new Schedule.Rounds(8, null, false, false, null, null),
                new Schedule.Slices(false, null),
                new Schedule.Data(resetEvery, true),
                null);
    }

    public static Variant variant(String name, String reference, Variant.Level... levels) {
        return new Variant(
                name,
                reference,
                levels.length > 0 ? List.of(levels) : List.of(new Variant.Level("variant", name)),
                List.of(),
                Jdbc.selectOnly().spec());
    }

    static Run run(
            Schedule schedule,
            List<Variant> variants,
            int rounds,
            BiFunction<Variant, Integer, Readings.Builder> readings) {
        List<Trial> trials = IntStream.rangeClosed(1, rounds)
                .boxed()
                .flatMap(round -> variants.stream()
                        .map(variant -> new Trial(
                                round,
                                variant.name(),
                                Instant.EPOCH,
                                TrialMethod.whole(null),
                                null,
                                Trial.Conditions.NONE,
                                readings.apply(variant, round).build())))
                .toList();
        return run(schedule, variants, trials);
    }

    public static Run run(Schedule schedule, List<Variant> variants, List<Trial> trials) {
        Run.Header header = new Run.Header(
                "1",
                Instant.EPOCH,
                "test",
                "",
                new Definition(
                        "made up",
                        variants.getFirst().workload() instanceof Transactions
                                ? Postgres.find().spec()
                                : null,
                        variants,
                        schedule,
                        0.01,
                        List.of()),
                1,
                List.of(new Fact("CPUs", "2", true)),
                Map.of(),
                List.of());
        return new Run(
                header,
                new Run.Status(Map.of(), Map.of(), List.of(), "ended", List.of(), trials.size(), null),
                trials,
                List.of());
    }

    public static Readings.Builder tps(double value) {
        return new Readings.Builder("workload").gain("tps", "transactions/s", value);
    }

    static Results stored(Run run) {
        RunDirectory folder =
                Store.current().run(run.definition().name(), run.header().id());
        folder.begin(run.header());
        folder.put(run.status());
        run.trials()
                .forEach(trial -> folder.put(
                        trial,
                        run.definition().variants().indexOf(run.definition().variant(trial.variant()))));
        return Results.load(run.definition().name());
    }

    /** The same run of an experiment with another name. */
    static Run named(String name, Run run) {
        Definition old = run.definition();
        Definition definition = new Definition(name, null, old.variants(), old.schedule(), 0.01, List.of());
        return new Run(
                new Run.Header(
                        "1",
                        Instant.EPOCH,
                        "test",
                        "",
                        definition,
                        1,
                        run.header().machine(),
                        Map.of(),
                        List.of()),
                run.status(),
                run.trials(),
                List.of());
    }

    /** In six rounds, a factor whose logarithm is alternately 0.01 above and below that of the ratio. One comparison's half-width is then 1.1496%. */
    static double around(double ratio, int round) {
        return ratio * Math.exp(round % 2 == 0 ? 0.01 : -0.01);
    }

    static List<Diagnostic> diagnostics(Run run) {
        return new Comparisons(run).diagnostics().ofRun();
    }
}

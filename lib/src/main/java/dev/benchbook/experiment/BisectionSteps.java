package dev.benchbook.experiment;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.bisect.Bisection;
import dev.benchbook.bisect.Search;
import dev.benchbook.bisect.Steps;
import dev.benchbook.engine.Event;
import dev.benchbook.engine.Request;
import dev.benchbook.failure.Require;
import dev.benchbook.host.MachineQueue;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.launch.Launcher;
import dev.benchbook.launch.ProgressBar;
import dev.benchbook.launch.Route;
import dev.benchbook.load.TrialCosts;
import dev.benchbook.model.run.Run;
import dev.benchbook.process.Libc;
import dev.benchbook.source.Repository;
import dev.benchbook.source.Source;
import dev.benchbook.store.Store;
import dev.benchbook.treatment.Build;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs each step of a bisection as an experiment of its own, whose stored run is found again if the bisection is repeated. */
final class BisectionSteps implements Steps {
    private static final int FIRST_ROUNDS = 6;

    private final Route route;
    private final Function<List<Factor.Level>, Request> design;
    private final Source source;
    private final ProgressBar bar = new ProgressBar();
    private final Instant began = Instant.now();
    private final Instant deadline;
    private int step;

    /** {@code design} gives the experiment with these variants, and the {@code budget} is for the whole search. */
    BisectionSteps(
            Source source, Function<List<Factor.Level>, Request> design, Route route, @Nullable Duration budget) {
        this.source = source;
        this.design = design;
        this.route = route;
        deadline = budget == null ? Instant.MAX : began.plus(budget);
    }

    /** A step takes many short rounds, and as many as it needs. */
    static ScheduleOptions schedule(ScheduleOptions asked, TrialCosts costs) {
        Require.that(
                !asked.batched && asked.precision == null,
                "bisect decides for itself when a step is precise enough. Leave out batched() and untilPrecision().");
        ScheduleOptions options = asked.copy();
        options.budget = null;
        options.rounds = Math.max(FIRST_ROUNDS, requireNonNullElse(asked.rounds, 0));
        options.warmup = requireNonNullElse(asked.warmup, costs.warmup());
        options.measure = requireNonNullElse(asked.measure, costs.measure());
        return options;
    }

    Bisection search(String good, String bad, double margin) {
        Require.that(
                good.matches("[^-].*") && bad.matches("[^-].*"),
                "\"" + good + "\" or \"" + bad + "\" is not a revision. Give a branch, a tag or a commit.");
        // The place is kept from step to step. Elsewhere, each step goes before those that came after the search began.
        try (MachineQueue _ = route.equals(Route.HERE) && Libc.isLinux() ? MachineQueue.join(began) : null) {
            return Search.run(Repository.at(source.spec().repository()).history(good, bad), this, margin);
        } finally {
            bar.finish("");
        }
    }

    @Override
    public Run measure(List<Repository.Commit> commits) {
        bar.heading("Step " + ++step + " · ");
        Run run = perform(commits, Request.Mode.RUN_OR_LOAD, 0);
        // What made an earlier search's step invalid, such as one failed trial, may be over.
        boolean spoilt = run.header().started().isBefore(began)
                && new Comparisons(run).all().stream().anyMatch(one -> one.verdict() == Verdict.INVALID);
        return spoilt ? perform(commits, Request.Mode.RUN, 0) : run;
    }

    @Override
    public Optional<Run> extend(List<Repository.Commit> commits, int moreRounds) {
        return route.queue() != null
                ? Optional.empty()
                : Optional.of(perform(commits, Request.Mode.EXTEND, moreRounds));
    }

    @Override
    public boolean hasTime() {
        return Instant.now().isBefore(deadline);
    }

    private Run perform(List<Repository.Commit> commits, Request.Mode mode, int moreRounds) {
        Request run = design.apply(commits.stream()
                .map(commit -> Factor.Level.variant(commit.shortId(), null, Build.from(source.at(commit.id()))))
                .toList());
        Event.Done done = (Event.Done) Launcher.run(
                new Request(
                        mode, moreRounds, run.definition(), run.seed() + step, run.results(), List.of(), false, began),
                route,
                bar);
        return Store.current().run(run.definition().name(), done.id()).read();
    }
}

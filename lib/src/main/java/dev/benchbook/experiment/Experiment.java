package dev.benchbook.experiment;

import static java.util.Objects.requireNonNull;

import dev.benchbook.analysis.Conclusion;
import dev.benchbook.analysis.Results;
import dev.benchbook.bisect.Bisection;
import dev.benchbook.engine.Event;
import dev.benchbook.engine.Request;
import dev.benchbook.failure.Require;
import dev.benchbook.launch.Job;
import dev.benchbook.launch.Launcher;
import dev.benchbook.launch.Place;
import dev.benchbook.launch.Route;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.SystemSpec;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.postgres.DatasetOwner;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.probe.Probes;
import dev.benchbook.source.Source;
import dev.benchbook.treatment.Treatment;
import dev.benchbook.workload.Drivers;
import dev.benchbook.workload.Workload;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A question of the form "is this variant faster than that baseline?". Immutable: each method returns a changed copy,
 * and nothing happens until {@link #plan}, {@link #run} or {@link #runOrLoad}.
 */
public final class Experiment implements DatasetOwner {

    private final Draft draft;

    private Experiment(Draft draft) {
        this.draft = draft;
    }

    /** An experiment on this server, a {@code Postgres} or a {@code Service}, which each trial starts afresh. Results are stored under the name. */
    public static Experiment of(String name, SystemSpec.Owner server) {
        return new Experiment(new Draft(name, server.spec()));
    }

    /** An experiment with no server, for a {@code Program}, {@code Jmh} or {@code Memory} workload. Each trial is a fresh process. */
    public static Experiment of(String name) {
        return new Experiment(new Draft(name, null));
    }

    /**
     * The experiment of a stored run, with its seed, to run here. Its schedule may be changed. It may hold someone else's
     * commands: {@link #plan} shows them and runs none.
     */
    public static Experiment from(Results results) {
        StoredExperiment stored = StoredExperiment.unpack(results.run());
        return new Experiment(new Draft(results.name(), stored.definition.system())).with(copy -> {
            copy.stored = stored;
            copy.options = stored.options();
            copy.margin = stored.definition.margin();
            copy.headline = stored.definition.headline();
            copy.probes = stored.definition.probes();
        });
    }

    /** The same on this server's programs, and with its settings added to the stored ones. */
    public static Experiment from(Results results, Postgres server) {
        return from(results).with(copy -> copy.system = server.spec().addedTo(copy.system));
    }

    /** For an experiment {@link #from} a stored run: a password or token that the run had, and that is not stored. {@link #plan} names them. */
    public Experiment secret(String secretName, String value) {
        Require.that(
                draft.stored != null,
                "secret(...) is for an experiment from a stored run. Here, use the value itself, as in Env.of.");
        return with(copy -> copy.stored = requireNonNull(draft.stored).withSecret(secretName, value));
    }

    private Experiment with(Consumer<Draft> change) {
        Draft copy = new Draft(draft);
        change.accept(copy);
        return new Experiment(copy);
    }

    private Experiment withDesign(Consumer<DesignOptions> change) {
        Require.that(
                draft.stored == null,
                "A stored run's experiment keeps its workload and its variants. To change those, edit the cell that results.toJava() gives.");
        return with(copy -> {
            copy.design = draft.design.copy();
            change.accept(copy.design);
        });
    }

    /** The load, such as {@code Jdbc.selectOnly().scale(50).clients(4)}. */
    public Experiment workload(Workload load) {
        return withDesign(copy -> copy.workload = load.spec());
    }

    /** The variant that the others are compared with. Without treatments it is the server as defined. */
    public Experiment baseline(String variantName, Treatment... treatments) {
        return withDesign(copy -> copy.setBaseline(Factor.Level.variant(variantName, null, treatments)));
    }

    /** A baseline with a workload of its own. */
    public Experiment baseline(String variantName, Workload load, Treatment... treatments) {
        return withDesign(copy -> copy.setBaseline(Factor.Level.variant(variantName, load.spec(), treatments)));
    }

    /** A variant to compare with the baseline. If neither has treatments, that is an A/A control. */
    public Experiment variant(String variantName, Treatment... treatments) {
        return withDesign(copy -> copy.add(Factor.Level.variant(variantName, null, treatments)));
    }

    /** A variant with a workload of its own. */
    public Experiment variant(String variantName, Workload load, Treatment... treatments) {
        return withDesign(copy -> copy.add(Factor.Level.variant(variantName, load.spec(), treatments)));
    }

    /** Treatments that every variant gets, such as {@code Quiet.machine()}. */
    public Experiment everywhere(Treatment... treatments) {
        return withDesign(copy -> copy.common = DesignOptions.plus(draft.design.common, Factor.specs(treatments)));
    }

    /**
     * Runs every variant at each level of this factor. If no baseline is set, the first factor's first level is the
     * baseline.
     */
    public Experiment factor(Factor factor) {
        return withDesign(copy -> copy.add(factor));
    }

    /** Runs every variant with each value of a workload parameter, such as {@code sweep("clients", 1, 2, 4)}. */
    public Experiment sweep(String parameter, Object... values) {
        return factor(Factor.ofParameter(
                parameter,
                values.length == 1 && values[0] instanceof List<?> list ? list : List.of(values),
                draft.system != null && draft.system.hasParameter(parameter)));
    }

    /** Runs every variant with a treatment for each value, such as {@code sweep("size", List.of("2MB", "1GB"), HugePages::of)}. */
    public <T> Experiment sweep(String factorName, List<T> values, Function<T, Treatment> treatment) {
        return factor(Factor.ofTreatments(factorName, values, treatment));
    }

    /** Probes to run besides those that are always on, such as {@code Probes.WAITS} or {@code Probes.PROFILE}. */
    public Experiment probes(Probes... more) {
        return with(copy -> copy.probes = Stream.concat(
                        draft.probes.stream(), Stream.of(more).map(Probes::toString))
                .distinct()
                .toList());
    }

    /** The warm-up time, for each variant in each round. Unless set it is 3 seconds, or 1 for queries, or longer if the pilot sees a load settle later. */
    public Experiment warmup(Duration time) {
        Require.that(!time.isNegative(), "The warm-up is negative. Give zero or more.");
        return with(copy -> {
            copy.options.warmup = time;
            copy.options.warmupMayGrow = false;
        });
    }

    /**
     * The measured time, for each variant in each round. 8 seconds unless set, and 2 for queries; pgbench rounds it up to whole seconds.
     */
    public Experiment measure(Duration time) {
        Require.atLeast(10, time.toMillis(), "The measured time in milliseconds");
        return with(copy -> copy.options.measure = time);
    }

    /** The number of rounds, each of which is one trial of every variant. 8 unless set. */
    public Experiment rounds(int count) {
        ScheduleOptions.requireRounds(count);
        return with(copy -> copy.options.rounds = count);
    }

    /**
     * Gives the narrowest interval that this much time allows, overhead included. It chooses whichever of {@link #warmup},
     * {@link #measure} and {@link #rounds} are not set, and never looks at the effect.
     */
    public Experiment within(Duration time) {
        Require.that(time.isPositive(), "The time budget must be more than zero.");
        return with(copy -> copy.options.budget = time);
    }

    /** With {@link #within}: the fewest rounds, which are run even if they take longer. */
    public Experiment atLeast(int rounds) {
        ScheduleOptions.requireRounds(rounds);
        return with(copy -> copy.options.fewest = rounds);
    }

    /**
     * Asks whether a variant is worse than its baseline by more than this, such as 0.02 for 2% more time. The run ends as soon as that is
     * shown or ruled out, and otherwise with its rounds or its time. {@code results.gate()} has the answer.
     */
    public Experiment gate(double slowdown) {
        Require.that(
                slowdown > 0 && Double.isFinite(slowdown),
                "The gate is " + slowdown + ". Give a fraction above 0, such as 0.02 for 2%.");
        return with(copy -> copy.options.gate = slowdown);
    }

    /**
     * Runs rounds until every interval is this narrow, or the time budget is used up. The intervals are then
     * anytime-valid: they hold however often they are checked, and are about 1.7 times as wide for the same rounds.
     *
     * @param halfWidth such as 0.005 for ±0.5%
     * @param budget the time limit for the rounds
     */
    public Experiment untilPrecision(double halfWidth, Duration budget) {
        Require.fraction(halfWidth, "The precision");
        Require.that(budget.isPositive(), "The time budget must be more than zero.");
        return with(copy -> copy.options.precision = new Schedule.Precision(halfWidth, budget));
    }

    /** The difference within which variants count as equivalent, such as 0.02 for 2%. It is 1% unless set. */
    public Experiment margin(double fraction) {
        Require.fraction(fraction, "The margin");
        return with(copy -> copy.margin = fraction);
    }

    /** The metric that the verdicts are about, such as "latency_p99". Unless set it is the workload's own, or at a fixed rate "latency_mean". */
    public Experiment headline(String metric) {
        return with(copy -> copy.headline = metric);
    }

    /** The random seed for the trial order and the requests. Random unless set, and stored either way. */
    public Experiment seed(long value) {
        return with(copy -> copy.options.seed = value);
    }

    /**
     * The length of a slice. Unless set, a pilot chooses the shortest that leaves the figures as they are. A length that is set is
     * used whatever it does to them, unless the load cannot be sliced at all.
     */
    public Experiment slices(Duration length) {
        Require.atLeast(5, length.toMillis(), "The slice in milliseconds");
        return with(copy -> copy.options.slice = length);
    }

    /** Runs one variant at a time even where slices would be valid. */
    public Experiment wholeTrials() {
        return with(copy -> copy.options.whole = true);
    }

    /** Whether the data is loaded into shared buffers before the warm-up. True unless set. */
    public Experiment prewarm(boolean on) {
        return with(copy -> copy.options.prewarm = on);
    }

    /**
     * Runs all trials of one variant before the next. This is a weak design, meant for reproducing published
     * experiments, and its comparisons are invalid.
     */
    public Experiment batched() {
        return with(copy -> copy.options.batched = true);
    }

    /** Restores a variant's data only once every {@code trials} trials. Any value but 1 makes the comparisons invalid. */
    public Experiment resetEvery(int trials) {
        Require.atLeast(1, trials, "resetEvery");
        return with(copy -> copy.options.resetEvery = trials);
    }

    /** Restores a variant's data only before its first trial, which makes the comparisons invalid. */
    public Experiment neverReset() {
        return with(copy -> copy.options.resetEvery = 0);
    }

    /** The longest that one transaction, one query or one run of a program, may take before its trial fails. 10 minutes unless set. */
    public Experiment timeout(Duration limit) {
        Require.atLeast(1, limit.toSeconds(), "The timeout in seconds");
        return with(copy -> copy.options.timeout = limit);
    }

    /**
     * Rebuilds the dataset and measures afresh. Use it when the set-up reads an input whose changes Benchbook cannot
     * detect. To resume such a run after an interrupt, leave this out.
     */
    public Experiment rebuildDataset() {
        return with(copy -> copy.rebuild = true);
    }

    /**
     * Runs it elsewhere, such as {@code Ssh.host("bigbox")} or {@code Slurm.partition("p")}. Results are still stored
     * locally.
     */
    public Experiment on(Place place) {
        return with(copy -> copy.route = Route.to(place));
    }

    /** Shows the order, duration, memory, disk and host changes of a run, and touches nothing. */
    public Plan plan() {
        Supplier<Event.Planned> check = () -> (Event.Planned) launch(Request.Mode.PLAN);
        return draft.stored == null ? new Plan(check.get(), List.of()) : draft.stored.plan(draft.definition(), check);
    }

    /**
     * Measures afresh, and keeps earlier runs. If a run of the same definition was interrupted on this machine, resumes
     * it.
     */
    public Results run() {
        return results(launch(Request.Mode.RUN));
    }

    /** The latest finished run of the same definition, builds, files and machine, if there is one; otherwise {@link #run}. */
    public Results runOrLoad() {
        return results(launch(Request.Mode.RUN_OR_LOAD));
    }

    /**
     * Adds rounds to the latest finished run of this experiment on the same builds, files and machine. Its intervals then hold however
     * often that is done, which makes them about 1.7 times as wide as those of as many rounds planned beforehand.
     */
    public Results extend(int moreRounds) {
        ScheduleOptions.requireRounds(moreRounds);
        Require.that(
                draft.options.gate == null, "A gate has used up its chances of error. Run it again with more time.");
        Require.that(!draft.options.batched, "A batched run has no rounds to add to. Run it again with more.");
        return results(Launcher.run(draft.request(Request.Mode.EXTEND, moreRounds), draft.route));
    }

    /** Like {@link #run}, but returns at once, and the experiment outlives this kernel. */
    public Job submit() {
        return Job.submit(draft.request(Request.Mode.RUN, 0), draft.route);
    }

    /**
     * Finds the commits after {@code good}, up to {@code bad}, that changed the headline figure. The experiment needs a workload, and no
     * baseline or variant. Each step is stored, so the same call goes on after an interrupt. {@link #within} limits the whole search.
     */
    public Bisection bisect(Source source, String good, String bad) {
        ScheduleOptions schedule =
                BisectionSteps.schedule(draft.options, MatchedLoads.costs(draft.system, draft.design.onlyWorkload()));
        Function<List<Factor.Level>, Request> step =
                commits -> withDesign(copy -> copy.add(new Factor("variant", commits)))
                        .with(copy -> {
                            copy.name = draft.name + " bisect";
                            copy.options = schedule;
                        })
                        .draft
                        .request(Request.Mode.RUN, 0);
        return new BisectionSteps(source, step, draft.route, draft.options.budget).search(good, bad, draft.margin);
    }

    Definition definition() {
        return draft.definition();
    }

    private Results results(Event done) {
        return Conclusion.overtaking(Results.load(draft.name, ((Event.Done) done).id()));
    }

    private Event launch(Request.Mode mode) {
        return Launcher.run(draft.request(mode, 0), draft.route);
    }

    /** Internal. */
    @Override
    public Dataset dataset() {
        WorkloadSpec shared = draft.design.baseline == null ? draft.design.workload : null;
        return new Drivers()
                .of(
                        shared != null
                                ? shared
                                : draft.definition().variants().getFirst().workload())
                .dataset();
    }

    @Override
    public String toString() {
        return "Experiment \"" + draft.name + "\". plan() shows what it would do, and run() runs it.";
    }
}

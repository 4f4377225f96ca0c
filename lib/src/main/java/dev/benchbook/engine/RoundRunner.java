package dev.benchbook.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.diagnostic.Trends;
import dev.benchbook.engine.slice.BlockState;
import dev.benchbook.engine.slice.Clock;
import dev.benchbook.host.Journal;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.report.ComparisonText;
import dev.benchbook.text.Units;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the rounds of a run, from the first or from where it was cut short, and stores each trial. */
final class RoundRunner {
    /** So many rounds can show that a load is still speeding up when measuring begins. */
    private static final int ROUNDS_FOR_A_TREND = 3;

    private final ResolvedExperiment experiment;
    private final Schedule.Rounds rounds;
    private final int firstRound;
    private final Clock clock;
    private final TrialLifecycle lifecycle;
    private final RunRecorder recorder;
    private final List<Integer> share;
    private final Map<String, BlockState> states = new HashMap<>();
    private final boolean resumed;
    private final RunTimer timer;

    private RoundRunner(
            ResolvedExperiment experiment,
            Journal journal,
            Request request,
            Run run,
            RunRecorder recorder,
            boolean resumed,
            long began) {
        this.experiment = experiment;
        this.recorder = recorder;
        this.resumed = resumed;
        clock = experiment.context.clock();
        share = request.share();
        lifecycle = new TrialLifecycle(experiment, journal);
        Run.Extension extension = run.status().extension();
        rounds = extension == null ? experiment.schedule().order() : Schedule.Rounds.of(extension.to());
        firstRound = extension == null ? 1 : extension.from() + 1;
        timer = new RunTimer(experiment, rounds, began, run.trials().size());
    }

    /** Prepares the systems, and begins a run or finds the one to go on with. */
    static RoundRunner prepare(StoredRuns stored, Journal journal, Request request) {
        ResolvedExperiment experiment = stored.experiment();
        long began = experiment.context.clock().nanoTime();
        Map<String, String> obstacles = Preflight.prepare(experiment, journal, request);
        boolean extending = request.mode() == Request.Mode.EXTEND;
        Optional<Run> cutShort = extending || request.rebuild() ? Optional.empty() : stored.cutShort();
        Run run = extending
                ? RunExtension.reopen(stored.extensible().orElseThrow(), request.moreRounds())
                : cutShort.orElseGet(() -> stored.begin(request.seed()));
        Map<String, String> notRun = run.status().extension() == null ? obstacles : RunExtension.notRun(run, obstacles);
        RunRecorder recorder = RunRecorder.open(run, stored.folder(run.header()), journal);
        recorder.notRun.putAll(notRun);
        if (cutShort.isPresent()) {
            recorder.notes.add(
                    "The run was cut short after " + Units.count(run.trials().size(), "trial") + ", and resumed.");
        }
        recorder.saveStatus();
        RoundRunner runner = new RoundRunner(experiment, journal, request, run, recorder, cutShort.isPresent(), began);
        runner.blocks().forEach(block -> runner.states.put(block.name(), runner.stateAfter(run, block)));
        return runner;
    }

    /** A run that is resumed or extended goes on by the method that it had come to. */
    private BlockState stateAfter(Run run, Block block) {
        BlockState state = SliceEligibility.initialState(block, experiment);
        boolean wholeAnyway = state.whole();
        run.trials().stream()
                .filter(trial ->
                        experiment.definition.variant(trial.variant()).block().equals(block.name()))
                .map(Trial::method)
                .filter(method -> method.reason() != null && !(wholeAnyway && method.sliced()))
                .forEach(state::resume);
        return state;
    }

    Event.Done run() throws InterruptedException {
        warmUpClient();
        recorder.end(rounds.batched() ? runBatched() : runInterleaved());
        String id = recorder.header.id();
        return new Event.Done(
                id,
                (resumed
                                ? "Resumed and finished the run " + id + ", which had been cut short, in "
                                : (firstRound > 1 ? "Extended the run " : "Stored as run ") + id + ". It took ")
                        + Units.time(timer.elapsed()) + ".");
    }

    private void warmUpClient() throws InterruptedException {
        Optional<ResolvedVariant> variant = blocks().stream()
                .flatMap(block -> SliceEligibility.forClientWarmUp(block, state(block.name())).stream())
                .findFirst();
        if (variant.isPresent()) {
            runGroup(
                    TrialLifecycle.Group.PILOT,
                    List.of(variant.get()),
                    1,
                    ~recorder.header.seed(),
                    "Warming up the client");
        }
    }

    /** Returns why the run ended. */
    private String runBatched() throws InterruptedException {
        RandomGenerator seeds = new SplittableRandom(recorder.header.seed());
        for (ResolvedVariant variant : variants()) {
            for (int round = 1; round <= rounds.rounds(); round++) {
                runAlone(round, variant, 1, seeds.nextLong());
            }
        }
        return Run.Status.ALL_ROUNDS;
    }

    /** Returns why the run ended. */
    private String runInterleaved() throws InterruptedException {
        for (int round = firstRound; round <= rounds.rounds() && !blocks().isEmpty(); round++) {
            if (share.isEmpty() || share.contains(round)) {
                runRound(round);
                new Comparisons(recorder.run()).requireHeadline();
                if (round == ROUNDS_FOR_A_TREND && firstRound == 1 && share.isEmpty()) {
                    warmUpLongerWhereNeeded();
                }
                Optional<String> ending = blocks().isEmpty()
                        ? Optional.empty()
                        : new StoppingRule(rounds)
                                .after(
                                        round,
                                        recorder.run(),
                                        timer.timeIsUp(variants().size()));
                if (ending.isPresent()) {
                    return ending.get();
                }
            }
        }
        return blocks().isEmpty() ? "No variant could run." : Run.Status.ALL_ROUNDS;
    }

    private void runRound(int round) throws InterruptedException {
        if (variants().stream().allMatch(variant -> recorder.has(round, variant))) {
            return;
        }
        recorder.discard(round);
        for (RoundOrder.Entry entry : RoundOrder.of(round, recorder.header.seed(), blocks())) {
            runBlock(round, entry.block(), entry.seed());
        }
    }

    private void runBlock(int round, Block block, long seed) throws InterruptedException {
        BlockState state = state(block.name());
        TrialLifecycle.@Nullable Outcome outcome = null;
        if (state.method().isEmpty()) {
            outcome = runGroup(
                    TrialLifecycle.Group.PILOT,
                    block.variants(),
                    1,
                    ~seed,
                    "Pilot: finding out what slices do to the load");
        }
        if (state.method().filter(TrialMethod::sliced).isPresent()) {
            outcome = runGroup(round, block.variants(), 1, seed, block.describe(true));
        }
        if (outcome instanceof TrialLifecycle.Outcome.Refused refused) {
            state.use(TrialMethod.whole("the machine could not provide for all the variants at once"));
            runAlone(round, refused.variant(), 1, seed);
            if (recorder.notRun.containsKey(
                    refused.variant().name())) { // refused even alone, so the others may still fit
                Block rest = block.without(refused.variant());
                states.put(block.name(), SliceEligibility.initialState(rest, experiment));
                runBlock(round, rest, seed);
            } else {
                recorder.notes.add(
                        refused.variant().name() + " could not start beside the others. " + refused.reason());
            }
        }
        List<Integer> invalid = outcome instanceof TrialLifecycle.Outcome.Invalid ? recorder.discard(block) : List.of();
        // Those that have no trial from slices.
        int position = 1
                + (int) block.variants().stream()
                        .filter(variant -> recorder.has(round, variant))
                        .count();
        for (ResolvedVariant variant : block.variants()) {
            position += runAlone(round, variant, position, seed) ? 1 : 0;
        }
        if (!invalid.isEmpty()) {
            recorder.notes.add(
                    "Slices proved invalid in round " + round + ", so the sliced rounds before it do not count.");
            repeat(invalid, block.name());
        }
    }

    /** For a load that settles late and had no pilot, or by too little for its pilot to see. */
    private void warmUpLongerWhereNeeded() throws InterruptedException {
        if (!experiment.schedule().warmupMayGrow()) {
            return;
        }
        Run soFar = recorder.stored();
        for (Block block : blocks()) {
            TrialMethod method = state(block.name()).method().orElseThrow();
            Schedule used = method.appliedTo(experiment.schedule());
            if (block.variants().stream().anyMatch(variant -> new Trends(used, soFar.trialsOf(variant.name())).rises())
                    && !timer.timeIsUp(2 * ROUNDS_FOR_A_TREND * variants().size())) {
                state(block.name()).use(method.withWarmup(used.warmup().plus(used.measure())));
                recorder.notes.add(
                        "The load was still speeding up in the first rounds, so they were run again after a longer warm-up.");
                repeat(recorder.discard(block), block.name());
            }
        }
    }

    /** Runs these rounds of a block again, as far as the time allows. */
    private void repeat(List<Integer> again, String block) throws InterruptedException {
        for (int round : again) {
            for (RoundOrder.Entry entry : RoundOrder.of(round, recorder.header.seed(), blocks())) {
                if (entry.block().name().equals(block)
                        && (round <= rounds.guaranteed()
                                || !timer.timeIsUp(entry.block().variants().size()))) {
                    runBlock(round, entry.block(), entry.seed());
                }
            }
        }
    }

    /** Returns whether it ran. It does not if the variant cannot run, or has its trial of this round. */
    private boolean runAlone(int round, ResolvedVariant variant, int position, long seed) throws InterruptedException {
        if (recorder.notRun.containsKey(variant.name()) || recorder.has(round, variant)) {
            return false;
        }
        if (runGroup(round, List.of(variant), position, seed, variant.name())
                instanceof TrialLifecycle.Outcome.Refused refused) {
            recorder.notRun.put(variant.name(), refused.reason());
            recorder.saveStatus();
            return false;
        }
        return true;
    }

    private TrialLifecycle.Outcome runGroup(
            int round, List<ResolvedVariant> group, int position, long seed, String description)
            throws InterruptedException {
        experiment
                .context
                .events()
                .accept(new Event.Progress(
                        progress(round, description), timer.left(variants().size())));
        boolean first = recorder.run().trialsOf(group.getFirst().name()).isEmpty();
        long before = clock.nanoTime();
        // One for the whole round, so that variants with the same build have the same layout.
        long layout = RoundOrder.layoutSeed(round, recorder.header.seed());
        group.stream()
                .flatMap(variant -> Stream.ofNullable(variant.system().plan().source()))
                .forEach(source -> source.drawLayout(layout));
        TrialLifecycle.Outcome outcome = lifecycle.run(
                new TrialLifecycle.Group(round, group, position, seed, first),
                state(group.getFirst().variant().block()));
        if (outcome instanceof TrialLifecycle.Outcome.Measured(List<Trial> trials)) {
            timer.add(before, trials.size());
            trials.forEach(recorder::add);
        }
        return outcome;
    }

    /** Only intervals that allow for being looked at are shown on the way. */
    private String progress(int round, String description) {
        if (round == TrialLifecycle.Group.PILOT) {
            return description;
        }
        return "Round " + round
                + (rounds.precision() == null && rounds.budget() == null ? " of " + rounds.rounds() : "") + ": "
                + description
                + (rounds.precision() == null
                        ? ""
                        : ComparisonText.soFar(recorder.run()).stream()
                                .map(comparison -> " · so far " + comparison)
                                .collect(joining()))
                + experiment.unavailableProbes().entrySet().stream()
                        .map(probe -> " · without the " + probe.getKey() + " probe: " + probe.getValue())
                        .collect(joining());
    }

    private BlockState state(String block) {
        return requireNonNull(states.get(block));
    }

    private List<Block> blocks() {
        return experiment.blocks(recorder.notRun.keySet());
    }

    private List<ResolvedVariant> variants() {
        return blocks().stream().flatMap(block -> block.variants().stream()).toList();
    }
}

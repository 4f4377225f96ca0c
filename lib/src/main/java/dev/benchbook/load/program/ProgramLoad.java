package dev.benchbook.load.program;

import static java.time.Duration.ofNanos;

import dev.benchbook.engine.slice.Phase;
import dev.benchbook.engine.slice.Runs;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.Repeats;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.probe.MachineProbe;
import dev.benchbook.probe.Probe;
import dev.benchbook.process.Pid;
import dev.benchbook.process.WaitSampler;
import dev.benchbook.system.program.FirstRun;
import dev.benchbook.system.program.ProgramRun;
import dev.benchbook.system.program.ProgramRunner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a program a number of times in each phase: as often as fills the phase, and at least once to measure. Its slices end by freezing, or with a run. */
class ProgramLoad implements Load {
    private static final int EMPTY_RUNS = 15;

    final ProgramSpec spec;
    final LoadContext context;

    private final ProgramHistory history;
    private final Runnable onMeasuring;
    private final WaitSampler waits;
    private final List<ProgramRun> runs = new ArrayList<>();
    private final ProgramReadings readings;

    volatile ProgramRunner runner;
    private @Nullable FirstRun first;
    private long runsLeft;

    /** {@code onMeasuring} is called when the measured runs begin. */
    @SuppressWarnings("this-escape") // the sampler calls back only when it is used
    ProgramLoad(
            ProgramSpec spec, ProgramRunner runner, ProgramHistory history, LoadContext context, Runnable onMeasuring) {
        this.spec = spec;
        this.runner = runner;
        this.history = history;
        this.context = context;
        this.onMeasuring = onMeasuring;
        readings = new ProgramReadings(spec);

        waits = new WaitSampler(
                this::threads,
                List::of,
                () -> runsLeft > 0 && !this.runner.hasEnded() ? 1 : 0,
                context.host().cpus().size());
    }

    final void after(FirstRun run) {
        first = run;
        history.add(run);
    }

    /** The /proc directories of the threads that work for it. */
    List<String> threads() {
        return runner.group.threads();
    }

    LoadTotals.Client client(double cpuSeconds) {
        return LoadTotals.Client.NONE;
    }

    @Override
    public List<Probe> probes() {
        return List.of(new MachineProbe(context.host()));
    }

    private boolean sharesFiles() {
        return history.changesFiles() && context.schedule().slicing().slice() == null;
    }

    @Override
    public Optional<String> againstFreezing() {
        return Optional.of("the program changes files, which the variants would share")
                .filter(_ -> sharesFiles());
    }

    @Override
    public Optional<Runs> runs() {
        return Optional.of(new Runs(ofNanos((long) nanosEach()), startsAfresh()))
                .filter(_ -> first != null && !(context.pilot() && sharesFiles())); // the pilot decides for the rounds
    }

    /** Whether a run keeps nothing from the last. */
    boolean startsAfresh() {
        return true;
    }

    @Override
    public Optional<Duration> sampleWait() throws InterruptedException {
        return waits.sample();
    }

    /** The best guess so far. Without a first run, one run is taken to fill a phase. */
    private double nanosEach() {
        return !runs.isEmpty()
                ? ProgramRun.meanNanos(runs)
                : first != null ? (double) first.usualNanos() : (double) Window.UNLIMITED.toNanos();
    }

    private long warmUpRuns() {
        return first == null ? 0 : Repeats.in(context.schedule().warmup().minus(first.took()), nanosEach());
    }

    private long measuredRuns() {
        return history.repeats.measured(context.schedule().measure(), nanosEach());
    }

    @Override
    public Duration length(Phase phase, Duration scheduled) {
        return phase == Phase.MEASUREMENT ? Window.UNLIMITED : ofNanos((long) (warmUpRuns() * nanosEach()));
    }

    @Override
    public Optional<Duration> expectedLength() {
        return first == null ? Optional.empty() : Optional.of(ofNanos((long) (measuredRuns() * nanosEach())));
    }

    @Override
    public void start(Window window) {
        runsLeft = context.pilot() || window.slice()
                ? Math.max(1, Repeats.in(ofNanos(window.length()), nanosEach()))
                : window.measured() ? measuredRuns() : warmUpRuns();
        if (window.start() == 0) {
            runs.clear();
            readings.clearPrinted();
            onMeasuring.run();
        }
        startRuns();
    }

    /** Printed metrics are read after each run. */
    private void startRuns() {
        runner.start(ProgramRunner.Request.TIMED, spec.output().metrics().isEmpty() ? runsLeft : 1, context.clock());
    }

    @Override
    public boolean await(long nanos) throws InterruptedException {
        Optional<List<ProgramRun>> ended = runner.await(nanos, context.clock(), () -> {});
        if (ended.isPresent()) {
            runs.addAll(ended.get());
            runsLeft -= ended.get().size();
            readings.addPrinted(runner);
            if (runsLeft > 0) {
                startRuns();
            }
        }
        return runsLeft == 0;
    }

    @Override
    public Outcome outcome(double seconds) {
        boolean leftRunning = runner.group.processes().stream()
                .filter(pid -> pid != runner.group.leader())
                .flatMap(pid -> Pid.of(pid).stream())
                .anyMatch(Pid::alive);
        long startup = ProgramRun.medianNanos(runner.run(ProgramRunner.Request.EMPTY, EMPTY_RUNS, () -> {}));

        return new Outcome(
                readings.of(runs, first, startup, leftRunning)
                        .and(
                                startsAfresh()
                                        ? ProgramRun.usage(runs)
                                                .per(runs.size())
                                                .build()
                                        : Readings.NONE),
                new LoadTotals(
                        runs.size(), seconds, client(ProgramRun.usage(runs).cpuSeconds())));
    }

    @Override
    public void close() {}
}

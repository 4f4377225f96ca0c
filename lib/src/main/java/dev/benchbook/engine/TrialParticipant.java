package dev.benchbook.engine;

import dev.benchbook.engine.slice.Participant;
import dev.benchbook.engine.slice.SliceableLoad;
import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.engine.slice.Writes;
import dev.benchbook.load.Load;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.probe.Probe;
import java.util.Optional;
import java.util.function.Supplier;

/** Turns the scheduler's calls into calls to a trial's instance, load, clock and probes, in the order that keeps their overhead off the clock. */
final class TrialParticipant implements Participant {
    /** Stands in for the load of a system that did not start. */
    private static final SliceableLoad NO_LOAD = new SliceableLoad() {};

    private final RunningTrial trial;
    private final boolean shared;
    private boolean frozen;
    private long measuringBegan;

    private TrialParticipant(RunningTrial trial, boolean shared) {
        this.trial = trial;
        this.shared = shared;
    }

    /** {@code shared} says whether other trials are up. If so, this one is frozen from now on unless it is resumed. */
    static Participant join(RunningTrial trial, boolean shared) {
        TrialParticipant participant = new TrialParticipant(trial, shared);
        participant.freeze();
        return participant;
    }

    @Override
    public String name() {
        return trial.variant.name();
    }

    @Override
    public boolean working() {
        return trial.working();
    }

    @Override
    public VariantClock clock() {
        return trial.clock;
    }

    @Override
    public SliceableLoad load() {
        return trial.load().map(SliceableLoad.class::cast).orElse(NO_LOAD);
    }

    /** Returns the nanoseconds for which it worked on. A trial that has failed is stopped instead, as its load may be running on. */
    private long freeze() {
        long overrun = !shared
                ? 0
                : trial.ask(() -> {
                            Load load = trial.load().orElseThrow();
                            long nanos = load.pause() + trial.instance.pause(load.idleProcesses());
                            frozen = true;
                            return nanos;
                        })
                        .orElse(0L);
        if (!working()) {
            trial.stop(false);
        }
        return overrun;
    }

    private void thaw(Runnable beforeWorkers) {
        if (frozen && working()) {
            frozen = false;
            trial.load().orElseThrow().beforeResume();
            trial.instance.resume(beforeWorkers);
            trial.load().orElseThrow().resume();
        } else {
            beforeWorkers.run();
        }
    }

    /** Runs a step for which the system must answer, off the clock if the trial is paused. */
    private <T> Optional<T> whileThawed(Supplier<T> step) {
        boolean wasFrozen = frozen;
        thaw(() -> {});
        Optional<T> answer = trial.ask(step);
        if (wasFrozen) {
            freeze();
        }
        return answer;
    }

    @Override
    public void resume() {
        trial.attempt(() -> trial.probes.forEach(Probe::resume));
        thaw(trial.clock::start);
    }

    @Override
    public void pause(int second) {
        trial.clock.stop();
        trial.clock.add(freeze());
        record(second);
        trial.probes.forEach(Probe::pause);
    }

    @Override
    public void record(int second) {
        trial.attempt(() -> trial.probes.forEach(probe -> probe.record(second)));
    }

    @Override
    public void start(Window window) {
        trial.attempt(() -> trial.load().orElseThrow().start(window));
    }

    @Override
    public boolean await(long nanos) throws InterruptedException {
        try {
            return !working() || trial.load().orElseThrow().await(nanos);
        } catch (BenchbookException e) {
            trial.fail(e);
            return true;
        }
    }

    @Override
    public void beginMeasuring(Window measurement) throws InterruptedException {
        thaw(trial.clock::start);
        try {
            if (working()) {
                trial.load().orElseThrow().prepare(measurement);
            }
        } catch (BenchbookException e) {
            trial.fail(e);
        }
        trial.clock.stop();
        measuringBegan = trial.clock.nanoTime();
        trial.attempt(() -> trial.probes.forEach(Probe::beginMeasuring));
        freeze();
    }

    private double measuredSeconds() {
        return (trial.clock.nanoTime() - measuringBegan) / 1e9;
    }

    @Override
    public Sample sample() {
        return whileThawed(() -> trial.sample(measuredSeconds())).orElse(Sample.NONE);
    }

    @Override
    public long bytesForDisk() {
        return trial.instance.bytesForDisk(trial.variant.system().plan().host());
    }

    @Override
    public void endPhase() {
        whileThawed(() -> {
            trial.load().orElseThrow().endPhase();
            return true;
        });
    }

    @Override
    public Writes writes() {
        return whileThawed(trial.instance::writes).orElse(Writes.NONE);
    }

    @Override
    public void finish() {
        thaw(() -> {});
        trial.finish(measuredSeconds());
    }
}

package dev.benchbook.engine.slice;

import dev.benchbook.model.Schedule;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Where one trial stands on its timeline. Times are nanoseconds of its own clock. */
final class VariantProgress {
    /** The longest that a running trial goes without a call to its probes. */
    private static final long RECORDING_PERIOD = Window.SECOND / 4;

    final Participant trial;
    final WaitStatistics waits = new WaitStatistics();

    /** The time that the scheduler owes it; negative after a slice that overran. */
    long credit;

    private long phaseBegan;
    private long position;
    private long phaseEnd;
    private @Nullable Window window;
    private long windowBegan;

    /** The time of all windows that have ended. The clock also runs while a load connects, which can take longer in one variant. */
    private long inWindows;

    private int second;
    private boolean running;

    VariantProgress(Participant trial) {
        this.trial = trial;
    }

    long now() {
        return trial.clock().nanoTime();
    }

    void begin(Phase next, Duration length) throws InterruptedException {
        position = next == Phase.WARM_UP ? -length.toNanos() : 0;
        phaseEnd = position + length.toNanos();
        credit = 0;
        if (next == Phase.MEASUREMENT) {
            trial.beginMeasuring(new Window(0, length.toNanos(), false));
        }
        phaseBegan = now();
    }

    void endPhase() {
        trial.endPhase();
    }

    /** What it does, with what only the pilot can have seen. */
    LoadProfile profile(
            Schedule schedule,
            Duration shortestSlice,
            double diskRate,
            List<SliceCost> costs,
            Optional<SliceCost> turnsCost,
            Duration settlesAfter) {
        SliceableLoad load = trial.load();
        return new LoadProfile(
                trial.name(),
                shortestSlice,
                load.runs(),
                load.againstFreezing(),
                waits,
                new LoadProfile.Writing(
                        trial.writes(),
                        (inWindows + (window == null ? 0 : now() - windowBegan)) / 1e9,
                        diskRate,
                        load.maintenanceInterval()),
                load.expectedLength().orElse(schedule.measure()),
                costs,
                turnsCost,
                settlesAfter);
    }

    /** Whether the present phase needs no more time. */
    boolean done() {
        return !trial.working() || (window == null && position >= phaseEnd);
    }

    boolean inWindow() {
        return window != null && trial.working();
    }

    long timeInPhase() {
        return now() - phaseBegan;
    }

    /** Resumes it. Unless a window is open, starts one of at most this length, or for the rest of the phase if the load cannot stop sooner. */
    void resume(long most, boolean slice) {
        thaw();
        if (window == null && !done()) {
            long left = phaseEnd - position;
            boolean stops = trial.load().stopsByItself();
            // Equal parts, so that the last slice is no stub.
            open(!stops ? left : slice ? left / Math.ceilDiv(left, most) : Math.min(left, most), slice);
        }
    }

    /** What one of its load's {@link Runs} takes. */
    long runLength() {
        return Math.max(1, trial.load().runs().orElseThrow().each().toNanos());
    }

    /** Does as many whole runs as its credit and the phase have room for, and at least one. */
    void spendCreditOnRuns() throws InterruptedException {
        long each = runLength();
        long length = each * Math.max(1, Math.round((double) Math.min(credit, phaseEnd - position) / each));
        credit -= length;
        thaw();
        open(length, true);
        run(Long.MAX_VALUE);
        pause();
        position = phaseEnd - position < each / 2 ? phaseEnd : position;
    }

    private void thaw() {
        if (!running) {
            running = true;
            trial.resume();
        }
    }

    private void open(long length, boolean slice) {
        window = new Window(position, length, slice);
        windowBegan = now();
        second = Window.second(position);
        trial.start(window);
    }

    void pause() {
        if (running) {
            running = false;
            trial.pause(second);
        }
    }

    /** Lets it run for so long, or until its window ends. */
    void run(long nanos) throws InterruptedException {
        long began = now();
        for (Window open = window; open != null && trial.working(); open = window) {
            long point = open.start() + now() - windowBegan;
            long untilNextSecond = second < open.lastSecond() ? (second + 1) * Window.SECOND - point : Long.MAX_VALUE;
            long left = nanos - (now() - began);
            if (trial.await(Math.max(0, Math.min(left, Math.min(untilNextSecond, RECORDING_PERIOD))))) {
                close(open);
            } else if (now() - began >= nanos && left <= untilNextSecond) {
                return;
            } else {
                trial.record(second);
                second = Math.min(open.lastSecond(), Window.second(open.start() + now() - windowBegan));
            }
        }
    }

    /** A slice counts at its nominal length, so that all variants get as many. Another window counts what a long operation made of it. */
    private void close(Window ended) {
        long took = now() - windowBegan;
        inWindows += took;
        position += !ended.slice() && took > 2 * ended.length() ? took : ended.length();
        window = null;
    }

    /** Runs what is left of the phase without a break. */
    void runToEnd() throws InterruptedException {
        while (!done()) {
            resume(Long.MAX_VALUE, false);
            run(Long.MAX_VALUE);
        }
        pause();
    }

    /** Takes one sample of the running load's waiting, and returns it in nanoseconds if there is one. */
    OptionalLong sampleWait() throws InterruptedException {
        long began = now();
        Optional<Duration> wait = inWindow() ? trial.load().sampleWait() : Optional.empty();
        wait.ifPresent(sample -> waits.add(sample, began, now()));
        return wait.stream().mapToLong(Duration::toNanos).findAny();
    }
}

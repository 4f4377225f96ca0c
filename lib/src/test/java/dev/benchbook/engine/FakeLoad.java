package dev.benchbook.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.engine.slice.Phase;
import dev.benchbook.engine.slice.Runs;
import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.failure.Require;
import dev.benchbook.load.Load;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.probe.Probe;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Works while it is awaited, by moving the machine's clock. It fails the test if it ever runs beside another system. */
final class FakeLoad implements Load {
    private static final long STEP = 1_000_000;
    private static final Duration SLEEP = ofMillis(50);

    private final FakeTrial trial;
    private final FakeSystem system;
    private final VariantClock clock;
    private final Map<Long, Double> bySecond = new TreeMap<>();
    private Window window;
    private long left;

    FakeLoad(FakeTrial trial, VariantClock clock) {
        this.trial = trial;
        this.clock = clock;
        system = trial.system;
    }

    @Override
    public List<Probe> probes() {
        return List.of();
    }

    @Override
    public boolean stopsByItself() {
        return !system.shortestSlice.equals(Window.UNLIMITED);
    }

    @Override
    public Optional<String> againstFreezing() {
        return Optional.ofNullable(system.againstFreezing);
    }

    @Override
    public Optional<Runs> runs() {
        return Optional.ofNullable(system.runLength).map(each -> new Runs(each, true));
    }

    @Override
    public Duration maintenanceInterval() {
        return system.checkpointInterval;
    }

    @Override
    public Duration compileTime() {
        return ofNanos(Math.min(system.machine.worked, system.compilesFor.toNanos()));
    }

    @Override
    public Duration shortestSlice() {
        return system.shortestSlice;
    }

    @Override
    public Duration length(Phase phase, Duration scheduled) {
        return phase == Phase.MEASUREMENT && system.transactions > 0 ? Window.UNLIMITED : scheduled;
    }

    @Override
    public Optional<Duration> expectedLength() {
        return system.transactions == 0
                ? Optional.empty()
                : Optional.of(ofNanos((long) (1e9 * system.transactions / system.rate)));
    }

    @Override
    public void prepare(Window measurement) {
        system.machine.now += system.connecting.toNanos();
    }

    @Override
    public void start(Window next) {
        assertThat(ended()).as("the last window has ended").isTrue();
        window = next;
        left = trial.pilot && system.runLength != null
                ? Math.max(next.length(), system.runLength.toNanos()) // no less than a whole run
                : next.length();
        if (next.start() == 0) {
            trial.done = 0;
            trial.measuredNanos = 0;
        }
    }

    private boolean ended() {
        return left <= 0
                || (!trial.pilot && system.transactions > 0 && window.measured() && trial.done >= system.transactions);
    }

    private boolean isPast(Duration time) {
        return clock.nanoTime() >= time.toNanos();
    }

    @Override
    public boolean await(long nanos) throws InterruptedException {
        FakeMachine machine = system.machine;
        if (machine.trials.size() >= machine.interruptAtStart) {
            throw new InterruptedException();
        }
        if (trial.frozen || trial.othersUp().anyMatch(other -> !other.frozen)) {
            throw new AssertionError(system.name + " ran while it was frozen, or beside another system");
        }
        Require.that(
                !system.needsThePort || trial.othersUp().noneMatch(other -> other.inWindow), "The port is in use.");
        for (long allowed = nanos; allowed > 0 && !ended(); allowed -= STEP) {
            Require.that(!isPast(system.failsAt), "The load broke.");
            long step = Math.min(STEP, Math.min(allowed, left));
            double work = trial.rate
                    * machine.speed.applyAsDouble(machine.now / 1e9)
                    * step
                    / 1e9
                    * (trial.sinceThaw < system.recovery.toNanos() ? system.whileCold : 1)
                    * (isPast(system.warmsUpFor) ? 1 : 0.5)
                    * (machine.worked < system.compilesFor.toNanos() ? 0.5 : 1);
            machine.worked += step;
            trial.sinceThaw += step;
            machine.now += step;
            left -= step;
            trial.written += isPast(system.writesFrom) ? work : 0;
            trial.lastWorkedAt = machine.now;
            if (window.measured()) {
                trial.done += work;
                bySecond.merge(trial.measuredNanos / Window.SECOND, work, Double::sum);
                trial.measuredNanos += step;
            }
        }
        trial.inWindow = !ended();
        return ended();
    }

    @Override
    public Optional<Duration> sampleWait() throws InterruptedException {
        boolean sleeping = isPast(system.sleepsFrom) || system.machine.trials.indexOf(trial) >= system.sleepsFromStart;
        return await(sleeping ? SLEEP.toNanos() : 0) ? Optional.empty() : Optional.of(sleeping ? SLEEP : Duration.ZERO);
    }

    @Override
    public Outcome outcome(double seconds) {
        assertThat(seconds).as("the variant's clock ran only while it did").isEqualTo(trial.measuredNanos / 1e9);
        return new Outcome(
                new Readings.Builder("workload")
                        .gain("tps", "transactions/s", trial.done / seconds)
                        .gain("seconds", "s", seconds)
                        .build()
                        .and(timeline()),
                new LoadTotals(trial.done, seconds, LoadTotals.Client.NONE));
    }

    private Readings timeline() {
        return system.warmsUpFor.isZero()
                ? Readings.NONE
                : new Readings.Builder("workload")
                        .throughput("tps", "", 0, List.copyOf(bySecond.values()))
                        .build();
    }

    @Override
    public void close() {}
}

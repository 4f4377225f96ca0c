package dev.benchbook.system.postgres;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;

import dev.benchbook.engine.slice.Window;
import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Sql;
import dev.benchbook.process.Pid;
import dev.benchbook.process.ProcessTree;
import dev.benchbook.process.Watchdog;
import dev.benchbook.system.Companion;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.preload.NativeEvidence;
import dev.benchbook.text.Units;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;

/** One trial's standby. Its lag is sampled from the primary's pg_stat_replication while the load is measured. */
final class RunningStandby implements Companion {
    private static final Duration SAMPLE_PERIOD = ofMillis(100);
    private static final Duration POLL = ofMillis(2);
    private static final Duration LONGEST_START = ofMinutes(1);

    private final Cluster standby;
    private final StandbyPlan plan;
    private final LaunchPlan launch;
    private final Sessions watcher;
    private final Connection toStandby;
    private final Watchdog sampler = new Watchdog();
    private final SortedMap<Integer, DoubleSummaryStatistics> lagBySecond = new TreeMap<>();
    private final CompletableFuture<Double> catchUp = new CompletableFuture<>();
    private boolean measuring;
    private long began;
    private long ended = Long.MAX_VALUE;

    /** The position up to which the log has had its sample, or was written before the measurement. */
    private long sampled;

    /** A row of pg_stat_replication, and how far the primary has flushed its log. */
    private record State(String state, String mode, double lagMillis, long flushed, long replayed) {}

    private RunningStandby(
            Cluster standby, StandbyPlan plan, LaunchPlan launch, Sessions watcher, Connection toStandby) {
        this.launch = launch;
        this.standby = standby;
        this.plan = plan;
        this.watcher = watcher;
        this.toStandby = toStandby;
    }

    /** Waits until the started standby streams. */
    static Companion await(SqlServer primary, Cluster standby, StandbyPlan plan) {
        try {
            RunningStandby running = new RunningStandby(
                    standby,
                    plan,
                    primary.plan(),
                    Sessions.open(primary, 1, primary.cluster()::connect),
                    standby.connect());
            long deadline = System.nanoTime() + LONGEST_START.toNanos();
            while (!running.streams().holds() && System.nanoTime() < deadline) {
                LockSupport.parkNanos(10 * POLL.toNanos());
            }
            return running;
        } catch (SQLException e) {
            throw new BenchbookException("Could not connect to the standby: " + e.getMessage(), e);
        }
    }

    private Optional<State> state() {
        return Sql.rows(watcher.connections().getFirst(), Sql.text("replication")).stream()
                .map(row -> new State(
                        row.get(0),
                        row.get(1),
                        NumberUtils.toDouble(row.get(2), Double.NaN),
                        Long.parseLong(row.get(3)),
                        Long.parseLong(row.get(4))))
                .findFirst();
    }

    private Evidence streams() {
        String expected = plan.synchronous() ? "streaming, sync" : "streaming, async";
        String found = state().map(now -> now.state() + ", " + now.mode())
                .orElseGet(() -> "none. Its log ends: " + standby.log());
        return Evidence.of("standby", expected, found, found.equals(expected));
    }

    @Override
    public synchronized void beginMeasuring() {
        measuring = true;
        sampled = state().map(State::flushed).orElse(0L);
    }

    @Override
    public void resume() {
        if (measuring) {
            began = System.nanoTime();
            sampler.watch(SAMPLE_PERIOD, this::sample, () -> {});
        }
    }

    /** The view keeps an old lag until more has been replayed, so only a new one counts. Returns whether sampling has failed, which the evidence will explain. */
    private synchronized boolean sample() {
        try {
            state().filter(now -> now.replayed() > sampled && Double.isFinite(now.lagMillis()))
                    .ifPresent(now -> {
                        sampled = now.replayed();
                        lagBySecond
                                .computeIfAbsent(
                                        Window.second(Math.min(ended, System.nanoTime()) - began),
                                        _ -> new DoubleSummaryStatistics())
                                .accept(now.lagMillis());
                    });
            return false;
        } catch (BenchbookException e) {
            return true;
        }
    }

    /** Catching up is timed from now, on a thread of its own, since reading the probes takes a while. */
    @Override
    public synchronized void pause() {
        if (measuring) {
            long now = System.nanoTime();
            ended = now;
            catchUp.completeAsync(
                    () -> millisToCatchUp(now), Thread.ofPlatform().daemon()::start);
        }
    }

    private double millisToCatchUp(long since) {
        long target = state().orElseThrow(() ->
                        new BenchbookException("The standby has stopped streaming. Its log ends: " + standby.log()))
                .flushed();
        while (!Sql.rows(toStandby, "SELECT pg_last_wal_replay_lsn() - '0/0' >= ?", target)
                .getFirst()
                .getFirst()
                .equals("t")) {
            Require.that(
                    System.nanoTime() - since < Watchdog.STEP.toNanos(),
                    "The standby did not catch up within " + Units.time(Watchdog.STEP)
                            + ". Lower the load, or its delay.");
            LockSupport.parkNanos(POLL.toNanos());
        }
        return (System.nanoTime() - since) / 1e6;
    }

    @Override
    public List<Long> processes() {
        return Stream.concat(
                        watcher.backends().stream(),
                        new ProcessTree(standby.postmaster()).members().stream().map(Pid::number))
                .toList();
    }

    @Override
    public List<Evidence> evidence(Moment moment) {
        List<Evidence> evidence = new ArrayList<>(List.of(streams()));
        if (moment == Moment.BEFORE) {
            Stream.of(
                            SettingEvidence.of(plan.own(), standby.plainSession()),
                            NativeEvidence.of(launch, name -> BackendView.procFile(toStandby, name)))
                    .flatMap(List::stream)
                    .forEach(one -> evidence.add(
                            Evidence.of("the standby's " + one.subject(), one.expected(), one.found(), one.holds())));
        }
        return evidence;
    }

    /** What is replayed while it catches up was written in the measurement, so its lag counts too. */
    @Override
    public Readings readings() {
        try {
            return withLag(catchUp.join());
        } catch (CompletionException e) {
            throw e.getCause() instanceof BenchbookException cause ? cause : e;
        }
    }

    private synchronized Readings withLag(double catchUpMillis) {
        sampler.close();
        sample();
        DoubleSummaryStatistics all = new DoubleSummaryStatistics();
        lagBySecond.values().forEach(all::combine);
        return new Readings.Builder("standby")
                .cost("replay_lag", "ms", all.getCount() == 0 ? Double.NaN : all.getAverage())
                .cost("catch_up", "ms", catchUpMillis)
                .series(
                        "replay_lag",
                        "ms",
                        0,
                        IntStream.range(0, (int) Math.max(1, Math.round((ended - began) / 1e9)))
                                .mapToObj(second -> Optional.ofNullable(lagBySecond.get(second))
                                        .map(DoubleSummaryStatistics::getAverage)
                                        .orElse(Double.NaN))
                                .toList())
                .build();
    }

    @Override
    public void close() {
        sampler.close();
        watcher.close();
        Sql.abort(toStandby);
        standby.close();
    }
}

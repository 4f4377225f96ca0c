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

/** One trial's standby. Its lag is sampled from the primary's pg_stat_replication while the load is measured. */
final class RunningStandby implements Companion {
    private static final Duration SAMPLE_PERIOD = ofMillis(100);
    private static final Duration POLL = ofMillis(2);
    private static final Duration LONGEST_START = ofMinutes(1);

    private final Cluster standby;
    private final StandbyPlan plan;
    private final Sessions watcher;
    private final Connection toStandby;
    private final Watchdog sampler = new Watchdog();
    private final SortedMap<Integer, DoubleSummaryStatistics> lagBySecond = new TreeMap<>();
    private final CompletableFuture<Double> catchUp = new CompletableFuture<>();
    private boolean measuring;
    private long began;

    /** A row of pg_stat_replication, and how far the primary has flushed its log. */
    private record State(String state, String mode, double lagMillis, String flushed) {}

    private RunningStandby(Cluster standby, StandbyPlan plan, Sessions watcher, Connection toStandby) {
        this.standby = standby;
        this.plan = plan;
        this.watcher = watcher;
        this.toStandby = toStandby;
    }

    /** Waits until the started standby streams. */
    static Companion await(SqlServer primary, Cluster standby, StandbyPlan plan) {
        try {
            RunningStandby running = new RunningStandby(
                    standby, plan, Sessions.open(primary, 1, primary.cluster()::connect), standby.connect());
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
                .map(row -> new State(row.get(0), row.get(1), Double.parseDouble(row.get(2)), row.get(3)))
                .findFirst();
    }

    private Evidence streams() {
        String expected = plan.synchronous() ? "streaming, sync" : "streaming, async";
        String found = state().map(now -> now.state() + ", " + now.mode())
                .orElseGet(() -> "none. Its log ends: " + standby.log());
        return Evidence.of("standby", expected, found, found.equals(expected));
    }

    @Override
    public void beginMeasuring() {
        measuring = true;
    }

    @Override
    public void resume() {
        if (measuring) {
            began = System.nanoTime();
            sampler.watch(SAMPLE_PERIOD, this::sample, () -> {});
        }
    }

    /** Returns whether sampling has failed, which the evidence will explain. */
    private synchronized boolean sample() {
        try {
            state().ifPresent(now -> lagBySecond
                    .computeIfAbsent(Window.second(System.nanoTime() - began), _ -> new DoubleSummaryStatistics())
                    .accept(now.lagMillis()));
            return false;
        } catch (BenchbookException e) {
            return true;
        }
    }

    /** Catching up is timed from now, on a thread of its own, since reading the probes takes a while. */
    @Override
    public void pause() {
        if (measuring) {
            long ended = System.nanoTime();
            sampler.close();
            catchUp.completeAsync(
                    () -> millisToCatchUp(ended), Thread.ofPlatform().daemon()::start);
        }
    }

    private double millisToCatchUp(long since) {
        String target = state().orElseThrow(() ->
                        new BenchbookException("The standby has stopped streaming. Its log ends: " + standby.log()))
                .flushed();
        while (!Sql.rows(toStandby, "SELECT pg_last_wal_replay_lsn() >= ?::pg_lsn", target)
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
        if (moment == Moment.BEFORE && !plan.own().isEmpty()) {
            SettingEvidence.of(plan.own(), standby.plainSession())
                    .forEach(one -> evidence.add(
                            Evidence.of("the standby's " + one.subject(), one.expected(), one.found(), one.holds())));
        }
        return evidence;
    }

    @Override
    public synchronized Readings readings() {
        DoubleSummaryStatistics all = new DoubleSummaryStatistics();
        lagBySecond.values().forEach(all::combine);
        try {
            return new Readings.Builder("standby")
                    .cost("replay_lag", "ms", all.getCount() == 0 ? Double.NaN : all.getAverage())
                    .cost("catch_up", "ms", catchUp.join())
                    .series(
                            "replay_lag",
                            "ms",
                            0,
                            IntStream.rangeClosed(0, lagBySecond.isEmpty() ? -1 : lagBySecond.lastKey())
                                    .mapToObj(second -> Optional.ofNullable(lagBySecond.get(second))
                                            .map(DoubleSummaryStatistics::getAverage)
                                            .orElse(Double.NaN))
                                    .toList())
                    .build();
        } catch (CompletionException e) {
            throw e.getCause() instanceof BenchbookException cause ? cause : e;
        }
    }

    @Override
    public void close() {
        sampler.close();
        watcher.close();
        Sql.abort(toStandby);
        standby.close();
    }
}

package dev.benchbook.load.query;

import static java.time.Duration.ofNanos;
import static java.util.Objects.requireNonNull;

import dev.benchbook.engine.slice.Clock;
import dev.benchbook.engine.slice.Phase;
import dev.benchbook.engine.slice.Runs;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.failure.Require;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.Repeats;
import dev.benchbook.load.sql.ServerLoad;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Answer;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.QueryPlan;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.workload.QuerySpec;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.postgres.ServerCopies;
import dev.benchbook.postgres.SessionSettings;
import dev.benchbook.postgres.Sql;
import dev.benchbook.probe.MachineProbe;
import dev.benchbook.probe.ServerProbe;
import dev.benchbook.system.postgres.SettingEvidence;
import dev.benchbook.system.postgres.SqlServer;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Executes a query as often as fills each phase or, if it cannot be repeated, once. A repeated one has an untimed first execution,
 * whose answer is kept. Its slices end by freezing, or with an execution.
 */
final class QueryLoad extends ServerLoad {
    /** A first execution that is shorter says little about the next ones, which have warm caches. */
    private static final long ESTIMATING_NANOS = 100_000_000;

    private final QuerySpec spec;
    private final DryRun dryRun;
    private final Repeats repeats;
    private LongSummaryStatistics measured = new LongSummaryStatistics();
    private QuerySession session;
    private @Nullable ColdCaches cold;
    private @Nullable PrintedRows answer;
    private QuerySession.@Nullable Execution last;
    private CompletableFuture<Void> running = CompletableFuture.completedFuture(null);
    private String plan = "";
    private Duration warmUpLeft = Duration.ZERO;
    private double nanosEach;
    private double cpuBefore;

    private QueryLoad(
            QuerySpec spec,
            DryRun dryRun,
            Repeats repeats,
            SqlServer server,
            LoadContext context,
            QuerySession session) {
        super(
                List.of(new QueryScripts(spec).before(), new QueryScripts(spec).query()),
                server,
                context,
                List.of(
                        new MachineProbe(context.host()),
                        new ServerProbe(server, context.clock()::nanoTime, dryRun.repeatable())));
        this.spec = spec;
        this.dryRun = dryRun;
        this.repeats = repeats;
        nanosEach = (double) dryRun.nanos();
        this.session = session;
    }

    static QueryLoad connect(QuerySpec spec, DryRun dryRun, Repeats repeats, SqlServer server, LoadContext context) {
        QueryScripts scripts = new QueryScripts(spec);
        new ServerCopies(server.cluster(), scripts.before() + ";" + scripts.query()).provide();
        return new QueryLoad(spec, dryRun, repeats, server, context, session(spec, server, context));
    }

    private static QuerySession session(QuerySpec spec, SqlServer server, LoadContext context) {
        return QuerySession.start(
                spec,
                server.build(),
                server.cluster(),
                server.plan().clientCpus(),
                context.schedule().transactionLimit());
    }

    /** Does what comes before the first execution. With one seed, random() gives every variant the same. */
    private void prepareFirst() {
        session.send("SELECT setseed(0);");
        session.before(Clock.SYSTEM);
        plan = session.plan();
    }

    /** The preparation comes first, as it fills the caches. Its settings, role, libraries and prepared statements carry over to the new session. */
    void emptyCaches() {
        try {
            prepareFirst();
            String lost = session.printed(Sql.text("lost-by-restart"));
            Require.that(
                    lost.isEmpty(),
                    "before(...) leaves " + lost
                            + ", which would not survive the restart of cold(). Commit it, or make an ordinary table.");
            QueryScripts scripts = new QueryScripts(spec);
            String names = scripts.before().replaceAll("[^\\w.]+", " ");
            String settings =
                    scripts.loads() + session.printed("\\set before '" + names + "'\n" + Sql.text("own-settings"));
            session.close();
            cold = ColdCaches.empty(server);
            session = session(spec, server, context);
            session.send(settings + "\nSELECT setseed(0);");
        } catch (BenchbookException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public boolean connectNext() {
        long began = System.nanoTime();
        if (cold == null) {
            server.premapping().statements().ifPresent(session::send);
            prepareFirst();
        }
        verifyClientCpus(context.host()
                .read("/proc/" + session.group.leader() + "/status")
                .orElse(""));
        flushStatistics();
        session.beginOutput();
        if (dryRun.repeatable()) {
            QuerySession.Execution first = session.execute(Clock.SYSTEM);
            answer = session.answer(first);
            // If it writes, every variant gets the dry run's counts, so that any slow change of the data is the same
            // for all.
            if (!dryRun.writes()) {
                nanosEach = first.nanos() > ESTIMATING_NANOS ? (double) first.nanos() : estimate();
            }
            warmUpLeft = context.schedule()
                    .warmup()
                    .minusNanos(dryRun.writes() ? dryRun.nanos() : System.nanoTime() - began);
        }
        return false;
    }

    private double estimate() {
        long began = System.nanoTime();
        int count = 0;
        for (; System.nanoTime() - began < ESTIMATING_NANOS; count++) {
            session.before(Clock.SYSTEM);
            session.execute(Clock.SYSTEM);
        }
        return (double) (System.nanoTime() - began) / count;
    }

    private long executions(Phase phase) {
        if (phase == Phase.WARM_UP) {
            return Repeats.in(warmUpLeft, nanosEach);
        }
        return dryRun.repeatable() ? repeats.measured(context.schedule().measure(), nanosEach) : 1;
    }

    @Override
    public Duration length(Phase phase, Duration scheduled) {
        return phase == Phase.MEASUREMENT ? Window.UNLIMITED : ofNanos((long) (executions(phase) * nanosEach));
    }

    @Override
    public Optional<Duration> expectedLength() {
        return Optional.of(ofNanos((long) (executions(Phase.MEASUREMENT) * nanosEach)));
    }

    @Override
    public Optional<Runs> runs() {
        return Optional.of(new Runs(ofNanos((long) nanosEach), false)).filter(_ -> dryRun.repeatable());
    }

    @Override
    public void start(Window window) {
        long count = context.pilot() || window.slice()
                ? Math.max(1, Repeats.in(ofNanos(window.length()), nanosEach))
                : executions(window.measured() ? Phase.MEASUREMENT : Phase.WARM_UP);
        if (window.start() == 0) {
            measured = new LongSummaryStatistics();
            cpuBefore = session.cpuSeconds();
        }
        Clock clock = context.clock()::nanoTime;
        running = CompletableFuture.runAsync(
                () -> {
                    for (long done = 0; done < count; done++) {
                        if (dryRun.repeatable()) {
                            session.before(clock);
                        }
                        last = session.execute(clock);
                        if (window.measured()) {
                            measured.accept(last.nanos());
                        }
                    }
                },
                Thread.ofPlatform().daemon()::start);
    }

    @Override
    public boolean await(long nanos) throws InterruptedException {
        try {
            running.get(nanos, TimeUnit.NANOSECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (ExecutionException e) {
            throw new BenchbookException(
                    String.valueOf(requireNonNull(e.getCause()).getMessage()), e);
        }
    }

    @Override
    protected int activeClients() {
        return running.isDone() ? 0 : 1;
    }

    @Override
    protected List<String> drivingThreads() {
        return session.group.threads();
    }

    @Override
    public long pause() {
        return session.group.freeze();
    }

    @Override
    public void resume() {
        session.group.thaw();
        super.resume();
    }

    @Override
    public void endPhase() {
        if (answer == null && last != null) {
            answer = session.answer(last);
        }
        if (answer != null) {
            sessionHasSet(session.printed(Sql.text("set-in-session")).lines().toList());
            flushStatistics();
        }
    }

    private void flushStatistics() {
        session.send(Sql.text("flush-statistics") + ";");
    }

    @Override
    protected List<Evidence> sessionEvidence(Moment moment) {
        if (moment == Moment.AFTER) {
            return SettingEvidence.of(
                    server.askedSettings(), SessionSettings.ofNewSession(server.cluster(), Transport.UNIX));
        }
        return cold == null ? List.of() : cold.evidence();
    }

    @Override
    public Outcome outcome(double seconds) {
        PrintedRows given = requireNonNull(answer);
        Readings.Builder readings = new Readings.Builder("workload")
                .cost("time", "seconds", measured.getAverage() / 1e9)
                .gain("executions", "executions", (double) measured.getCount())
                .gain("rows", "rows", (double) given.rows());
        if (!plan.isEmpty()) {
            readings.plan(new QueryPlan(plan));
        }
        if (!spec.outputMayDiffer()) {
            readings.answer(new Answer(
                    given.hash(), new QueryScripts(spec).isOrdered() ? given.orderedHash() : null, given.rows()));
        }
        return new Outcome(
                readings.build(),
                new LoadTotals(
                        (double) measured.getCount(),
                        seconds,
                        new LoadTotals.Client(session.cpuSeconds() - cpuBefore, 1, false)));
    }

    @Override
    public void close() {
        session.close();
    }
}

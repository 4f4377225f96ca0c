package dev.benchbook.load.jdbc;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.engine.slice.Window;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.sql.SqlLoad;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.postgres.Sql;
import dev.benchbook.probe.Probe;
import dev.benchbook.process.Watchdog;
import dev.benchbook.system.postgres.SettingEvidence;
import dev.benchbook.system.postgres.SqlServer;
import dev.benchbook.text.Units;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Internal. JDBC clients in the worker process, each with a connection. A slice ends between transactions, or by
 * freezing the server if they are long.
 */
public final class JdbcLoad extends SqlLoad {
    private static final long STALL_CHECK_PERIOD = Window.SECOND / 4;

    private final List<JdbcClient> clients = new ArrayList<>();
    private final Set<Long> backends = new HashSet<>();
    private final Histogram latencies = new Histogram(3);
    private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
    private final ClientThreads threads;
    private final RandomGenerator seeds;

    private final List<Integer> cpus;
    private @Nullable Running running;
    private Duration shortestSlice = Window.UNLIMITED;

    private long nextStallCheck;

    /** The window in progress. {@code atWork} counts the clients that have not finished it. */
    private record Running(LoadWindow window, ClientThreads.Team team, CountDownLatch atWork, StallDetector stalls) {}

    public JdbcLoad(
            Transactions spec, SqlServer server, LoadContext context, List<Probe> probes, ClientThreads threads) {
        super(spec, server, context, probes);
        this.threads = threads;
        cpus = context.host().cpus();
        seeds = new SplittableRandom(context.seed());
    }

    @Override
    public boolean connectNext() {
        try {
            JdbcClient client = JdbcClient.connect(
                    server.cluster(), spec, context, clients.size(), seeds.nextLong(), new LatencyBuffer(latencies));
            clients.add(client);
            backends.add(client.backend);
        } catch (SQLException e) {
            throw new BenchbookException(aborted(e), e);
        }
        threads.release(threads.acquire(clientCpus(), clients.size())); // so that no window waits for a thread to start
        if (clients.size() == clients()) {
            server.premapping()
                    .statements()
                    .ifPresent(sql -> within(
                            Watchdog.BULK,
                            () -> Sql.inParallel(
                                    clients.stream()
                                            .map(each -> each.connection)
                                            .toList(),
                                    session -> Sql.rows(session, sql))));
        }
        return clients.size() < clients();
    }

    @Override
    protected List<Evidence> sessionEvidence(Moment moment) {
        Map<String, String> asked = server.askedSettings();
        List<Evidence> evidence = new ArrayList<>();
        queryEachClient(client -> {
            evidence.add(transportEvidence(Sql.rows(client.connection, Sql.text("transport"))
                    .getFirst()
                    .getFirst()));
            if (!asked.isEmpty()) {
                evidence.addAll(SettingEvidence.of(
                        asked, server.cluster().plainSession().asIn(client.connection, asked.keySet())));
            }
        });
        return evidence;
    }

    /** Runs a query in each client's session, which is idle. */
    private void queryEachClient(Consumer<JdbcClient> query) {
        within(Watchdog.STEP, () -> clients.forEach(query));
    }

    /** The clients' connections have no timeout of their own. */
    private void within(Duration limit, Runnable queries) {
        try (Watchdog _ = Watchdog.after(
                limit,
                () -> fail(new BenchbookException("The server did not answer within " + Units.time(limit) + ".")))) {
            queries.run();
        } catch (BenchbookException e) {
            fail(e);
        }
        throwIfFailed();
    }

    @Override
    public boolean stopsByItself() {
        return true;
    }

    @Override
    public Duration compileTime() {
        return Duration.ofMillis(ManagementFactory.getCompilationMXBean().getTotalCompilationTime());
    }

    @Override
    public void start(Window window) {
        if (window.start() == 0 && context.pilot()) {
            clients.forEach(JdbcClient::forget);
            latencies.reset();
        }

        ClientThreads.Team team = threads.acquire(clientCpus(), clients.size());
        team.statuses.forEach(this::verifyClientCpus);
        LoadWindow shared = new LoadWindow(
                window,
                context.clock().nanoTime(),
                window.measured() && !spec.client().paced() ? clients.size() : 0);
        CountDownLatch atWork = new CountDownLatch(clients.size());
        running = new Running(shared, team, atWork, new StallDetector(clients, server.cluster(), context));
        nextStallCheck = context.clock().nanoTime() + STALL_CHECK_PERIOD;
        for (JdbcClient client : clients) {
            SliceAffinity affinity =
                    window.slice() && !context.anyPinned() ? SliceAffinity.of(client.number, cpus) : null;
            team.run(client.number, () -> {
                try {
                    client.run(shared, affinity);
                } catch (SQLException | RuntimeException | OutOfMemoryError e) {
                    fail(e);
                } finally {
                    atWork.countDown();
                }
            });
        }
    }

    @Override
    public boolean await(long nanos) throws InterruptedException {
        Running open = requireNonNull(running);
        long deadline = context.clock().nanoTime() + nanos;
        boolean finished = open.atWork().await(nanos, TimeUnit.NANOSECONDS);
        if (!finished && context.clock().nanoTime() >= nextStallCheck) {
            nextStallCheck = context.clock().nanoTime() + STALL_CHECK_PERIOD;
            open.stalls().find().map(BenchbookException::new).ifPresent(this::fail);
        }
        throwIfFailed();
        if (!finished) {
            return false;
        }
        // Clients at a fixed rate may finish early, but the rest of the window still belongs to this server.
        TimeUnit.NANOSECONDS.sleep(
                Math.min(open.window().closes(), deadline) - context.clock().nanoTime());
        if (open.window().closes() > Math.max(deadline, context.clock().nanoTime())) {
            return false;
        }
        threads.release(open.team());
        running = null;
        return true;
    }

    private static String aborted(Throwable cause) {
        return "The workload was aborted: " + requireNonNullElse(cause.getMessage(), cause.toString());
    }

    /** Aborts the load. Only the first cause is kept. Thread-safe. */
    private void fail(Throwable cause) {
        failure.compareAndSet(null, aborted(cause));
        clients.forEach(JdbcClient::terminate);
    }

    private void throwIfFailed() {
        String reason = failure.get();
        if (reason != null) {
            throw new BenchbookException(reason);
        }
    }

    @Override
    protected int activeClients() {
        return running == null ? 0 : (int) running.atWork().getCount();
    }

    @Override
    public Duration shortestSlice() {
        TransactionLengths all = new TransactionLengths();
        for (JdbcClient client : clients) {
            all.takeFrom(client.lengths);
            all.add(client.age().toNanos());
        }
        // At a low rate there may have been no transaction at all.
        shortestSlice =
                all.shortestSlice().orElse(shortestSlice.equals(Window.UNLIMITED) ? ofMillis(20) : shortestSlice);
        return shortestSlice;
    }

    @Override
    public Set<Long> idleProcesses() {
        return running == null ? backends : Set.of();
    }

    @Override
    public void endPhase() {
        queryEachClient(JdbcClient::flushStatistics);
    }

    @Override
    public Outcome outcome(double seconds) {
        JdbcReadings sum = new JdbcReadings(spec, clients, latencies);
        boolean tooShort = context.pilot() && clients.stream().allMatch(client -> client.done == 0);
        return new Outcome(tooShort ? Readings.NONE : sum.collect().build(), sum.totals(seconds));
    }

    @Override
    public void close() {
        clients.forEach(JdbcClient::close);
        if (running != null) {
            running.team().shutdown();
        }
    }
}

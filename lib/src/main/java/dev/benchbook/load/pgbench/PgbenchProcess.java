package dev.benchbook.load.pgbench;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.host.Host;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.Command;
import dev.benchbook.process.Freezer;
import dev.benchbook.process.Pid;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.process.ProcessTree;
import dev.benchbook.text.QuietFiles;
import java.io.File;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One running pgbench. Its own alarm would go off by the wall clock, so it is given a time that never ends, and is sent
 * SIGALRM when the window is over on the variant's clock.
 */
final class PgbenchProcess implements AutoCloseable {
    private static final Pattern PROGRESS = Pattern.compile("progress: ([\\d.]+) s, ([\\d.]+) tps, lat ([\\d.]+) ms.*");
    private static final int SIGALRM = 14;
    private static final int STANDARD_STREAMS = 3;
    private static final long START_POLL = ofMillis(2).toNanos();
    private static final long SAMPLE_PERIOD = ofMillis(100).toNanos();

    private final Transactions spec;
    private final Window window;
    private final VariantClock clock;
    private final boolean endedByAlarm;
    private final ChildProcess child;
    private final ProcessTree tree;
    private final Freezer freezer;
    private final FutureTask<PgbenchOutput> output = new FutureTask<>(this::read);
    private long spawned;
    private long ticksBefore;
    private volatile long progressedAt;
    private boolean connected;
    private int sockets;
    private long socketsSince;
    private long slowestConnect;
    private long alarmAt = Long.MAX_VALUE;
    private boolean alarmed;
    private long cpuSampledAt;
    private double cores;

    private PgbenchProcess(
            ChildProcess child,
            Transactions spec,
            Window window,
            boolean endedByAlarm,
            VariantClock clock,
            ProcessOwner owner) {
        this.child = child;
        this.spec = spec;
        this.window = window;
        this.endedByAlarm = endedByAlarm;
        this.clock = clock;
        tree = new ProcessTree(child.pid());
        freezer = new Freezer(tree, owner);
        spawned = clock.nanoTime();
        progressedAt = spawned;
        cpuSampledAt = spawned;
    }

    /** Starts the command, which says all but how long to run. A {@code counted} run ends after the workload's number of transactions. */
    static PgbenchProcess start(
            Command command,
            Transactions spec,
            Window window,
            Duration connecting,
            boolean counted,
            VariantClock clock,
            ProcessOwner owner) {
        // At a fixed rate it is never frozen, and must know its end so as not to sleep past it.
        boolean endedByAlarm = !counted && !spec.client().paced();
        long seconds = endedByAlarm
                ? Window.UNLIMITED.toSeconds()
                : Math.round((window.length() + connecting.toNanos()) / 1e9);
        ChildProcess child = command.with(
                        counted ? "--transactions=" + spec.pgbench().transactions() : "--time=" + seconds)
                .start(owner);
        PgbenchProcess process = new PgbenchProcess(child, spec, window, endedByAlarm, clock, owner);
        Thread.ofPlatform().daemon().start(process.output);
        return process;
    }

    private PgbenchOutput read() {
        long epochToNanoTime = System.nanoTime() - ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
        List<PgbenchOutput.Progress> progress = new ArrayList<>();
        AtomicLong lastLine = new AtomicLong(System.nanoTime());
        AtomicLong summary = new AtomicLong();
        Command.Finished finished = child.await(line -> {
            long now = System.nanoTime();
            lastLine.set(now);
            Matcher fields = PROGRESS.matcher(line);
            if (fields.matches()) {
                progress.add(new PgbenchOutput.Progress(
                        Math.round(1e9 * Double.parseDouble(fields.group(1))) + epochToNanoTime,
                        Double.parseDouble(fields.group(2)),
                        Double.parseDouble(fields.group(3))));
                progressedAt = progress.getLast().tps() > 0 ? clock.nanoTime() : progressedAt;
            } else if (line.startsWith("transaction type:")) {
                summary.set(now);
            }
        });
        return new PgbenchOutput(finished, progress, summary.get() != 0 ? summary.get() : lastLine.get());
    }

    Pid pid() {
        return child.pid();
    }

    Window window() {
        return window;
    }

    Freezer freezer() {
        return freezer;
    }

    List<String> threads() {
        return tree.threads(_ -> true);
    }

    boolean hasEnded() {
        return output.isDone();
    }

    boolean hasAllSockets() {
        return openSockets() >= spec.client().count() && (!endedByAlarm || catchesAlarm());
    }

    /** Freezes it once it has connected. Its window, and the count of its CPU time, begin now. */
    void hold() {
        freezer.freeze(Set.of(), _ -> true);
        connected = true;
        spawned = clock.nanoTime();
        ticksBefore = ticks().orElse(0L);
        alarmAt = endedByAlarm ? spawned + window.length() : Long.MAX_VALUE;
        cpuSampledAt = spawned;
        progressedAt = spawned;
    }

    void release() {
        freezer.thaw();
    }

    private Optional<Long> ticks() {
        return Pid.stat(child.pid().number()).map(stat -> Long.parseLong(stat.get(14)) + Long.parseLong(stat.get(15)));
    }

    /** When a progress line last told of a transaction, on the variant's clock. */
    long progressedAt() {
        return progressedAt;
    }

    /** Its output, if it ends within so many nanoseconds. */
    Optional<PgbenchOutput> await(long nanos) throws InterruptedException {
        long deadline = clock.nanoTime() + nanos;
        do {
            watch();
            long now = clock.nanoTime();
            try {
                return Optional.of(output.get(
                        Math.min(deadline - now, connected ? Math.min(alarmAt - now, SAMPLE_PERIOD) : START_POLL),
                        TimeUnit.NANOSECONDS));
            } catch (TimeoutException e) {
                // It is still running.
            } catch (ExecutionException e) {
                throw new BenchbookException("Could not read pgbench's output: " + e.getCause(), e);
            }
        } while (clock.nanoTime() < deadline);
        return Optional.empty();
    }

    private void watch() {
        long now = clock.nanoTime();
        if (!connected && hasConnected(now)) {
            connected = true;
            alarmAt = endedByAlarm ? now + window.length() : Long.MAX_VALUE;
        }
        if (now >= alarmAt) {
            child.pid().signal(SIGALRM);
            alarmAt = Long.MAX_VALUE;
            alarmed = true;
        }
        if (now - cpuSampledAt >= SAMPLE_PERIOD) { // the figure is gone once it has ended
            cpuSampledAt = now;
            ticks().ifPresent(ticks -> cores = (ticks - ticksBefore) * 1e7 / (now - spawned));
        }
    }

    /**
     * Whether it has a socket for each client and the last has had time to connect, or has stopped opening more. It sets up its alarm
     * just before it opens them.
     */
    private boolean hasConnected(long now) {
        int open = openSockets();
        boolean someClosed = open < sockets;
        if (open != sockets) {
            slowestConnect =
                    sockets == 0 ? 0 : Math.max(slowestConnect, (now - socketsSince) / Math.abs(open - sockets));
            socketsSince = now;
            sockets = open;
        }
        long patience = open >= spec.client().count() ? 2 * slowestConnect : Window.SECOND;
        return (spec.pgbench().reconnect() || (open > 0 && (someClosed || now - socketsSince >= patience)))
                && (!endedByAlarm || catchesAlarm());
    }

    private boolean catchesAlarm() {
        return QuietFiles.read(Path.of("/proc/" + child.pid().number() + "/status"))
                .flatMap(status -> Host.fieldOf(status, "SigCgt"))
                .filter(mask -> new BigInteger(mask, 16).testBit(SIGALRM - 1))
                .isPresent();
    }

    private int openSockets() {
        return Math.max(
                0,
                requireNonNullElse(new File("/proc/" + child.pid().number() + "/fd").list(), new String[0]).length
                        - STANDARD_STREAMS);
    }

    /** A client closes its socket when it is done. */
    int activeClients() {
        if (!connected || output.isDone()) {
            return 0;
        }
        return endedByAlarm && !alarmed
                ? spec.client().count()
                : Math.min(spec.client().count(), openSockets());
    }

    /** Its CPU time, from its use of the CPUs at the last sample. */
    double cpuSeconds() {
        return cores * (clock.nanoTime() - spawned) / 1e9;
    }

    @Override
    public void close() {
        child.close();
        freezer.close();
    }
}

package dev.benchbook.workload.pgbench;

import static java.util.stream.Collectors.joining;

import dev.benchbook.host.Host;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.LoadTotals;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Require;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Transactions;
import dev.benchbook.model.Units;
import dev.benchbook.postgres.Backend;
import dev.benchbook.process.Affinity;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.Command;
import dev.benchbook.process.Pid;
import dev.benchbook.process.Watchdog;
import dev.benchbook.workload.sql.Target;
import dev.benchbook.workload.sql.TransactionCounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.random.RandomGenerator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Internal. Runs pgbench once to warm up and once to measure. */
public final class PgbenchDriver {
    private static final Pattern PROGRESS = Pattern.compile("progress: [\\d.]+ s, ([\\d.]+) tps, lat ([\\d.]+) ms.*");

    private final Target target;
    private final Transactions spec;
    private final Path program;
    private final RandomGenerator random;
    private final Duration limit;
    private final AtomicLong progressedAt = new AtomicLong();
    private volatile List<Backend> stalled = List.of();
    private final List<Double> tps = new ArrayList<>();
    private final List<Double> latency = new ArrayList<>();

    private PgbenchDriver(Target target, Path program, Duration limit, RandomGenerator random) {
        this.limit = limit;
        this.target = target;
        this.program = program;
        this.random = random;
        spec = target.workload();
    }

    public static void run(Target target, Path program, Schedule schedule, RandomGenerator random) {
        try {
            new PgbenchDriver(target, program, schedule.transactionLimit(), random).run(schedule);
        } catch (BenchbookException | IOException e) {
            target.failed(String.valueOf(e.getMessage()));
        }
    }

    private void run(Schedule schedule) throws IOException {
        int warmup = wholeSeconds(schedule.warmup());
        if (warmup > 0) {
            once("--time=" + warmup, -warmup, -1);
        }
        while (tps.size() < warmup) { // the last progress line races with the end of the run
            tps.add(Double.NaN);
            latency.add(Double.NaN);
        }
        target.measuringBegins();
        double cpuBefore = childrenSeconds();
        String output = spec.pgbench().transactions() > 0
                ? once("--transactions=" + spec.pgbench().transactions(), 0, Integer.MAX_VALUE)
                : once("--time=" + wholeSeconds(schedule.measure()), 0, wholeSeconds(schedule.measure()) - 1);
        double throughput = figure(output, "tps =");
        Require.that(throughput > 0, "pgbench finished no transaction. Measure for longer.");
        Readings.Builder readings = new Readings.Builder("workload")
                .gain("tps", "transactions/s", throughput)
                .cost("latency_mean", "ms", figure(output, "latency average ="))
                .series("tps", "transactions/s", -warmup, tps)
                .series("latency_mean", "ms", -warmup, latency);
        double done = figure(output, "number of transactions actually processed:");
        TransactionCounts.add(
                readings,
                spec,
                throughput,
                done,
                figure(output, "number of failed transactions:"),
                spec.client().maxTries() == 1 ? 0 : figure(output, "total number of retries:"));
        target.measured(readings.build(), new LoadTotals(done, childrenSeconds() - cpuBefore, threads()));
    }

    /** The CPU time of this process's children that have ended: cutime and cstime, in hundredths of a second. */
    private static double childrenSeconds() {
        return Pid.stat(ProcessHandle.current().pid()).orElseThrow().subList(16, 18).stream()
                        .mapToLong(Long::parseLong)
                        .sum()
                / 100.0;
    }

    private int threads() {
        int cpus = target.clientCpus().isEmpty()
                ? Runtime.getRuntime().availableProcessors()
                : target.clientCpus().size();
        return Math.min(
                spec.client().count(),
                spec.pgbench().threads() > 0 ? spec.pgbench().threads() : cpus);
    }

    /** Only pgbench's first thread prints progress, and it may be done before the others, so the server is asked too. */
    private boolean hasStalled() {
        if (System.nanoTime() - progressedAt.get() < limit.toNanos()) {
            return false;
        }
        stalled = Backend.all(target.cluster()).stream()
                .filter(backend -> backend.application().equals("pgbench"))
                .toList();
        return stalled.stream().allMatch(backend -> backend.inState().compareTo(limit) > 0);
    }

    private String stall() {
        return "No transaction of pgbench ended within " + Units.time(limit) + ". "
                + (stalled.isEmpty()
                        ? "The server does not answer."
                        : stalled.stream()
                                .map(Backend::describe)
                                .distinct()
                                .limit(3)
                                .collect(joining("; ", "Its backends are ", ".")))
                + TransactionCounts.TIMEOUT_REMEDY;
    }

    private static int wholeSeconds(Duration duration) {
        return (int) Math.ceil(Units.seconds(duration));
    }

    private String once(String length, int firstSecond, int lastSecond) throws IOException {
        Command command = target.cluster()
                .client(program)
                .withAffinity(new Affinity(target.clientCpus(), List.of(), false))
                .with(
                        "--no-vacuum",
                        "--progress=1",
                        length,
                        "--scale=" + spec.data().scale(),
                        "--client=" + spec.client().count(),
                        "--jobs=" + threads(),
                        "--protocol=" + spec.client().protocol(),
                        "--max-tries=" + spec.client().maxTries(),
                        "--random-seed=" + random.nextInt(Integer.MAX_VALUE),
                        spec.client().paced()
                                ? List.of("--rate=" + spec.client().rate())
                                : List.of(),
                        spec.pgbench().reconnect() ? List.of("--connect") : List.of());
        for (int i = 0; i < spec.scripts().size(); i++) {
            Transactions.Script script = spec.scripts().get(i);
            if (script.isCustom()) {
                Files.writeString(target.cluster().folder().resolve("script" + i), script.text() + "\n");
            }
            command.with(
                    (script.isCustom() ? "--file=script" + i : "--builtin=" + script.name()) + "@" + script.weight());
        }
        int before = tps.size();
        IntSupplier second = () -> Math.min(lastSecond, firstSecond + tps.size() - before);
        target.stretchBegins();
        progressedAt.set(System.nanoTime());
        try (ChildProcess child = command.start(target.cluster().journal());
                Watchdog watchdog = Watchdog.when(limit.dividedBy(4), this::hasStalled, child::close)) {
            Host.LOCAL.read("/proc/" + child.pid().number() + "/status").ifPresent(target::clientStarted);
            Command.Finished finished = child.await(line -> {
                Matcher progress = PROGRESS.matcher(line);
                if (progress.matches() && Double.parseDouble(progress.group(1)) > 0) {
                    progressedAt.set(System.nanoTime());
                }
                if (progress.matches() && firstSecond + tps.size() - before <= lastSecond) {
                    target.stretchEnds(second.getAsInt());
                    tps.add(Double.valueOf(progress.group(1)));
                    latency.add(Double.valueOf(progress.group(2)));
                }
            });
            target.stretchEnds(second.getAsInt());
            Require.that(!watchdog.fired(), stall());
            // After an abort pgbench still prints a figure, for the part that ran.
            List<String> errors = finished.output()
                    .lines()
                    .filter(line -> line.matches("pgbench: (error|fatal).*"))
                    .limit(3)
                    .toList();
            Require.that(
                    finished.status() == 0 && errors.isEmpty(),
                    "pgbench was aborted, with exit status " + finished.status() + ": "
                            + (errors.isEmpty() ? finished.lastLines() : String.join(" ", errors)));
            return finished.output();
        }
    }

    private static double figure(String output, String label) {
        Matcher figure = Pattern.compile("(?m)^" + label + " ([\\d.]+)").matcher(output);
        return figure.find() ? Double.parseDouble(figure.group(1)) : Double.NaN;
    }
}

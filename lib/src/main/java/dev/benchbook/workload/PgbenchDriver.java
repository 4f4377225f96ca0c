package dev.benchbook.workload;

import dev.benchbook.host.Host;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Require;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Units;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.process.Child;
import dev.benchbook.process.Command;
import dev.benchbook.process.Placing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.random.RandomGenerator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Internal. Runs pgbench once to warm up and once to measure. */
public final class PgbenchDriver {
    private static final Pattern PROGRESS = Pattern.compile("progress: [\\d.]+ s, ([\\d.]+) tps, lat ([\\d.]+) ms.*");

    private final Target target;
    private final WorkloadSpec.Transactions spec;
    private final Path program;
    private final RandomGenerator random;
    private final List<Double> tps = new ArrayList<>();
    private final List<Double> latency = new ArrayList<>();

    private PgbenchDriver(Target target, Path program, RandomGenerator random) {
        this.target = target;
        this.program = program;
        this.random = random;
        spec = target.workload();
    }

    public static void run(Target target, Path program, Schedule schedule, RandomGenerator random) {
        try {
            new PgbenchDriver(target, program, random).run(schedule);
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
        String output = spec.transactions() > 0
                ? once("--transactions=" + spec.transactions(), 0, Integer.MAX_VALUE)
                : once("--time=" + wholeSeconds(schedule.measure()), 0, wholeSeconds(schedule.measure()) - 1);
        double throughput = figure(output, "tps =");
        Require.that(throughput > 0, "pgbench finished no transaction. Measure for longer.");
        Readings.Builder readings = new Readings.Builder("workload")
                .gain("tps", "transactions/s", throughput)
                .cost("latency_mean", "ms", figure(output, "latency average ="))
                .series("tps", "transactions/s", -warmup, tps)
                .series("latency_mean", "ms", -warmup, latency);
        Outcomes.add(
                readings,
                spec,
                throughput,
                figure(output, "number of transactions actually processed:"),
                figure(output, "number of failed transactions:"),
                spec.maxTries() == 1 ? 0 : figure(output, "total number of retries:"));
        target.measured(readings.build());
    }

    private static int wholeSeconds(Duration duration) {
        return (int) Math.ceil(Units.seconds(duration));
    }

    private String once(String length, int firstSecond, int lastSecond) throws IOException {
        int threads = spec.threads() > 0
                ? spec.threads()
                : target.clientCpus().isEmpty()
                        ? Runtime.getRuntime().availableProcessors()
                        : target.clientCpus().size();
        Command command = target.cluster()
                .client(program)
                .placed(new Placing(target.clientCpus(), List.of(), false))
                .with(
                        "--no-vacuum",
                        "--progress=1",
                        length,
                        "--scale=" + spec.scale(),
                        "--client=" + spec.clients(),
                        "--jobs=" + Math.min(threads, spec.clients()),
                        "--protocol=" + spec.protocol(),
                        "--max-tries=" + spec.maxTries(),
                        "--random-seed=" + random.nextInt(Integer.MAX_VALUE),
                        spec.rate() > 0 ? List.of("--rate=" + spec.rate()) : List.of(),
                        spec.reconnect() ? List.of("--connect") : List.of());
        for (int i = 0; i < spec.scripts().size(); i++) {
            WorkloadSpec.Transactions.Script script = spec.scripts().get(i);
            if (script.name().equals(Scripts.CUSTOM)) {
                Files.writeString(target.cluster().folder().resolve("script" + i), script.text() + "\n");
            }
            command.with((script.name().equals(Scripts.CUSTOM) ? "--file=script" + i : "--builtin=" + script.name())
                    + "@" + script.weight());
        }
        int before = tps.size();
        IntSupplier second = () -> Math.min(lastSecond, firstSecond + tps.size() - before);
        target.stretchBegins();
        try (Child child = command.start(target.cluster().journal())) {
            Host.LOCAL.read("/proc/" + child.pid().number() + "/status").ifPresent(target::clientStarted);
            Command.Finished finished = child.await(line -> {
                Matcher progress = PROGRESS.matcher(line);
                if (progress.matches() && firstSecond + tps.size() - before <= lastSecond) {
                    target.stretchEnds(second.getAsInt());
                    tps.add(Double.valueOf(progress.group(1)));
                    latency.add(Double.valueOf(progress.group(2)));
                }
            });
            target.stretchEnds(second.getAsInt());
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

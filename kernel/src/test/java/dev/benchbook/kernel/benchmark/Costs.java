package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.benchbook.experiment.Experiment;
import dev.benchbook.host.Host;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.process.Command;
import dev.benchbook.text.Units;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Pgbench;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** What Benchbook's own parts cost. */
final class Costs {
    private Costs() {}

    /** These run as whole trials, and so need many rounds. */
    static void driver() {
        for (int clients : new int[] {1, 4, 32}) {
            Benchmarks.report(
                    "JDBC over pgbench, " + clients + " clients",
                    Experiment.of("driver", Postgres.find())
                            .baseline(
                                    "A",
                                    Pgbench.selectOnly()
                                            .scale(5)
                                            .clients(clients)
                                            .protocol("prepared"))
                            .variant("B", Jdbc.selectOnly().scale(5).clients(clients))
                            .warmup(ofSeconds(1))
                            .measure(ofSeconds(2))
                            .rounds(16));
        }
    }

    static void workerMemory() throws InterruptedException {
        for (int seconds : new int[] {3, 30}) {
            Thread run = Thread.ofPlatform()
                    .start(() -> Experiment.of("memory", Postgres.find())
                            .workload(Jdbc.selectOnly().scale(5).clients(96))
                            .baseline("A")
                            .variant("B")
                            .warmup(ofSeconds(1))
                            .measure(ofSeconds(seconds))
                            .rounds(1)
                            .run());
            long peak = 0;
            while (!run.join(ofMillis(250))) {
                peak = Math.max(
                        peak,
                        ProcessHandle.current()
                                .children()
                                .mapToLong(worker -> Host.LOCAL
                                        .amount("/proc/" + worker.pid() + "/status", "VmHWM")
                                        .orElse(0L))
                                .max()
                                .orElse(0));
            }
            Benchmarks.say(
                    "96 clients on each of two servers, %d s each: the worker's peak is %d MB",
                    seconds, peak / Units.MB);
        }
    }

    /** Runs in a JVM of its own, with the kernel's compilers. The log is read with a heap of 64 MB. */
    static void analysis() throws IOException {
        Path log = Path.of("pgbench_log.1").toAbsolutePath();
        Random random = new Random(1);
        try (Writer out = Files.newBufferedWriter(log)) {
            for (int i = 0; i < 10_000_000; i++) {
                out.write(i % 8 + " " + i / 8 + " " + (100 + random.nextInt(5000)) + " 0 "
                        + (1_700_000_000 + i / 20_000) + " " + i % 20_000 * 50 + "\n");
            }
        }
        String source = Benchmarks.CHECKOUT
                .resolve("kernel/src/test/java/dev/benchbook/kernel/benchmark/Analysis.java")
                .toString();
        for (List<String> job : List.of(List.of("-Xmx64m", source, log.toString()), List.of("-Xmx1g", source))) {
            System.out.print(Command.of(
                            System.getProperty("java.home") + "/bin/java",
                            "-XX:+UseSerialGC",
                            "-Djava.awt.headless=true",
                            "--sun-misc-unsafe-memory-access=allow",
                            "-cp",
                            System.getProperty("java.class.path"),
                            job)
                    .attempt()
                    .output());
        }
        Files.delete(log);
    }
}

package dev.benchbook.kernel;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.benchbook.host.Directories;
import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.kernel.message.Message;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.testing.Traces;
import dev.benchbook.testing.WholeMachine;
import dev.benchbook.text.Units;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever ends an experiment, at whichever step of a trial, the machine is left as it was found. */
@Tag("host")
class CrashIT {
    @TempDir
    static Path folder;

    private static Kernel kernel;

    enum Ending {
        INTERRUPT,
        RESTART,
        KILL_KERNEL,
        KILL_WORKER,
        KILL_BOTH,
        KILL_POSTMASTER
    }

    enum Step {
        RESTORE(() -> clusters().findAny().isPresent()),
        APPLY(() -> new HugePagePool(Host.LOCAL, 2 * Units.MB, null).size() > poolBefore),
        START(() -> postmasters().findAny().isPresent()),
        MEASURE(() -> postmasters().anyMatch(CrashIT::isStopped)),
        STOP(() -> {
            mostServers = Math.max(mostServers, postmasters().count());
            return postmasters().count() < mostServers
                    && postmasters().findAny().isPresent();
        });

        private final Callable<Boolean> reached;

        Step(Callable<Boolean> reached) {
            this.reached = reached;
        }
    }

    /** Loads whose own processes are frozen, each with a part of its command line. */
    enum FrozenLoad {
        PGBENCH(
                "pgbench",
                "Experiment.of(\"%s\", Postgres.find().set(\"shared_buffers\", \"32MB\")).workload(Pgbench.selectOnly().clients(2))"),
        PROGRAM(
                "spinning",
                "Experiment.of(\"%s\").workload(Program.shell(\"(setsid sh -c 'while :; do :; done' spinning &); head -c 200M /dev/zero | cksum\"))"),
        JMH(
                "ForkMain",
                "Experiment.of(\"%s\").workload(Jmh.source(\"@Fork(jvmArgs = \\\"-Xmx64m\\\") public class A { @Benchmark public void a() {} }\"))"),
        MEMORY("MicrobenchmarkMain", "Experiment.of(\"%s\").workload(Memory.pointerChase(\"1MB\"))");

        private final String program;
        private final String experiment;

        FrozenLoad(String program, String experiment) {
            this.program = program;
            this.experiment = experiment;
        }

        boolean isFrozen() {
            return kernel.process
                    .descendants()
                    .anyMatch(process -> isStopped(process.pid())
                            && Host.LOCAL
                                    .read("/proc/" + process.pid() + "/cmdline")
                                    .orElse("")
                                    .contains(program));
        }
    }

    private static boolean isStopped(long pid) {
        return Pid.stat(pid).filter(stat -> stat.get(3).equals("T")).isPresent();
    }

    private static long poolBefore;
    private static long mostServers;
    private static List<String> before;

    private static Stream<Path> clusters() {
        return Host.LOCAL.list(Directories.scratch().toString(), "benchbook-\\p{XDigit}{8}-.*").stream()
                .filter(name -> !before.contains(name))
                .map(Directories.scratch()::resolve);
    }

    private static Stream<Long> postmasters() {
        return clusters()
                .flatMap(cluster -> Host.LOCAL.read(cluster + "/data/postmaster.pid").stream())
                .flatMap(text -> text.lines().limit(1))
                .filter(line -> line.matches("\\d+"))
                .map(Long::valueOf);
    }

    @AfterAll
    static void stop() {
        if (kernel != null) {
            kernel.close();
        }
    }

    /** Either the worker cleans up, or the watcher does once the worker is killed. Each of the two is tried at every step. */
    @ParameterizedTest
    @CsvSource({
        "INTERRUPT, RESTORE", "KILL_KERNEL, APPLY", "INTERRUPT, START", "RESTART, MEASURE", "INTERRUPT, STOP",
        "KILL_WORKER, RESTORE", "KILL_WORKER, APPLY", "KILL_BOTH, START", "KILL_BOTH, MEASURE", "KILL_WORKER, STOP",
        "KILL_POSTMASTER, START", "KILL_POSTMASTER, MEASURE"
    })
    @WholeMachine
    void nothingIsLeft(Ending ending, Step step) throws Exception {
        Terminal.assumeRoot();
        end(ending, ending + "-" + step, step.reached, ofMillis(2), """
                Experiment.of("%s", Postgres.find().set("shared_buffers", "32MB")).workload(Jdbc.selectOnly().clients(2))
                    .baseline("2 MB", HugePages.of("2MB")).variant("transparent", HugePages.transparent(), SharedMemory.sysv())
                    .warmup(Duration.ZERO).measure(ofMillis(200)).slices(ofMillis(20)).rounds(100).run()""");
    }

    @ParameterizedTest
    @CsvSource({
        "INTERRUPT, PGBENCH",
        "KILL_WORKER, PGBENCH",
        "KILL_WORKER, MEMORY",
        "KILL_WORKER, JMH",
        "INTERRUPT, PROGRAM",
        "KILL_BOTH, PROGRAM"
    })
    void noFrozenProcessIsLeft(Ending ending, FrozenLoad load) throws Exception {
        end(
                ending,
                ending + "-" + load,
                load::isFrozen,
                ofMillis(50),
                load.experiment + ".baseline(\"A\").variant(\"B\").variant(\"C\").warmup(ofMinutes(5)).run()");
    }

    @Test
    void noStandbyIsLeft() throws Exception {
        end(Ending.KILL_BOTH, "standby", () -> postmasters().count() == 2, ofMillis(50), """
                Experiment.of("%s", Postgres.find()).workload(Jdbc.simpleUpdate()).baseline("A", Standby.synchronous(), Meanwhile.oldSnapshot()).warmup(ofMinutes(5)).run()""");
    }

    /** Runs the cell, whose %s stands for the experiment's name, and ends it at the given moment, which it looks for that often. */
    private static void end(Ending ending, String name, Callable<Boolean> moment, Duration looks, String cell)
            throws Exception {
        Terminal.assumePostgres();
        if (kernel == null || !kernel.process.isAlive()) {
            stop();
            kernel = new Kernel(folder, Kernel.WITHOUT_C2, "-XX:+UseSerialGC");
        }
        before = Traces.all();
        poolBefore = new HugePagePool(Host.LOCAL, 2 * Units.MB, null).size();
        mostServers = 0;
        Message request = kernel.start(cell.formatted(name));
        await().atMost(ofMinutes(2))
                .pollInterval(looks)
                .until(() -> Files.exists(folder.resolve("results/" + name)) && moment.call());
        List<ProcessHandle> family = kernel.process.descendants().toList();
        ProcessHandle worker = kernel.process.children().findFirst().orElseThrow();
        switch (ending) {
            case INTERRUPT -> kernel.interrupt();
            case RESTART -> kernel.send(kernel.control, "shutdown_request", Map.of("restart", true));
            case KILL_KERNEL -> kernel.process.destroyForcibly();
            case KILL_WORKER -> worker.destroyForcibly();
            case KILL_BOTH -> List.of(worker, kernel.process.toHandle()).forEach(ProcessHandle::destroyForcibly);
            case KILL_POSTMASTER -> postmasters().limit(1).forEach(pid -> Libc.kill(pid, Libc.SIGKILL));
        }
        if (Set.of(Ending.INTERRUPT, Ending.KILL_WORKER, Ending.KILL_POSTMASTER).contains(ending)) {
            assertThat(kernel.collect(request).status()).isEqualTo("error");
        } else {
            kernel.process.waitFor();
        }
        await().atMost(ofMinutes(1))
                .untilAsserted(() -> assertThat(Traces.all()).isEqualTo(before));
        await().atMost(ofMinutes(1))
                .untilAsserted(() -> assertThat(family.stream()
                                .flatMap(process -> Pid.of(process.pid()).stream())
                                .filter(Pid::alive))
                        .isEmpty());
    }
}

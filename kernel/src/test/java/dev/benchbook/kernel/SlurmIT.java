package dev.benchbook.kernel;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.host.Host;
import dev.benchbook.kernel.message.Message;
import dev.benchbook.process.Ports;
import dev.benchbook.testing.Traces;
import dev.benchbook.testing.WholeMachine;
import dev.benchbook.text.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a real Slurm of one node, on loopback, with a key and a configuration of its own. */
@Tag("host")
class SlurmIT {
    private static final List<Process> DAEMONS = new ArrayList<>();

    @TempDir
    static Path folder;

    private static Map<String, String> environment;
    private static Kernel kernel;

    @BeforeAll
    static void startCluster() throws Exception {
        Terminal.assumeRoot();
        Terminal.assumePostgres();
        assumeTrue(Files.exists(Path.of("/usr/sbin/slurmctld")), "slurm-wlm is not installed");
        Files.writeString(
                folder.resolve("slurm.conf"),
                Resources.text(SlurmIT.class, "slurm.conf")
                        .replace("@HERE@", folder.toString())
                        .replace(
                                "@HOST@",
                                Host.LOCAL
                                        .read("/proc/sys/kernel/hostname")
                                        .orElseThrow()
                                        .split("\\.")[0])
                        .replace("@PORT1@", "" + Ports.reserve())
                        .replace("@PORT2@", "" + Ports.reserve()));
        environment = Map.of("SLURM_CONF", folder.resolve("slurm.conf").toString());
        Files.createDirectory(folder.resolve("spool"));
        slurm("/usr/sbin/mungekey", "--create", "--keyfile=" + folder.resolve("munge.key"));
        daemon(
                "/usr/sbin/munged",
                "--foreground",
                "--force",
                "--key-file=" + folder.resolve("munge.key"),
                "--socket=" + folder.resolve("munge.socket"),
                "--pid-file=" + folder.resolve("munge.pid"),
                "--seed-file=" + folder.resolve("munge.seed"));
        await().atMost(ofMinutes(1)).until(() -> Files.exists(folder.resolve("munge.socket")));
        daemon("/usr/sbin/slurmctld", "-D");
        daemon("/usr/sbin/slurmd", "-D", "-N", "one");
        await().atMost(ofMinutes(1))
                .untilAsserted(() -> assertThat(slurm("sinfo", "-h", "-o", "%T"))
                        .as(Files.readString(folder.resolve("daemons.log")))
                        .isEqualTo("idle\n"));
        kernel = new Kernel(folder, environment, Kernel.WITHOUT_C2);
        kernel.value("""
    var there = Experiment.of("slurm", Postgres.find().set("shared_buffers", "32MB")).workload(Jdbc.selectOnly()).baseline("4 kB").variant("2 MB", HugePages.of("2MB"))
        .warmup(Duration.ZERO).measure(ofMillis(500)).rounds(4).on(Slurm.partition("p").nodes(2).constraint("quick").timeLimit(ofMinutes(5)).account("lab"));""");
    }

    private static void daemon(String... words) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(words)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("daemons.log").toFile()));
        builder.environment().putAll(environment);
        DAEMONS.add(builder.start());
    }

    private static String slurm(Object... words) {
        return new Terminal(folder, environment).run(words).output();
    }

    @AfterAll
    static void stopCluster() {
        if (kernel != null) {
            kernel.close();
        }
        for (Process daemon : DAEMONS.reversed()) {
            List<ProcessHandle> helpers = daemon.descendants().toList();
            daemon.destroy();
            daemon.onExit()
                    .completeOnTimeout(daemon, 10, TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly();
            helpers.forEach(ProcessHandle::destroyForcibly);
        }
    }

    @Test
    @WholeMachine
    void theRoundsOfAPreEmptedTaskAreRedone() {
        List<String> before = Traces.all();
        Message request = kernel.start(
                "var results = there.run(); results.table().intColumn(\"round\").asList() + \" \" + results.table().stringColumn(\"status\").asSet()");
        await().atMost(ofMinutes(2)).pollInterval(ofMillis(20)).until(() -> !before.containsAll(Traces.pools()));
        String running =
                slurm("squeue", "-h", "-t", "running", "-o", "%i %a %l").strip();
        assertThat(running).endsWith(" lab 5:00");
        slurm("sbatch", "--partition=urgent", "--exclusive", "--output=/dev/null", "--wrap=true");
        Kernel.Outcome outcome = kernel.collect(request);
        assertThat(outcome.result("text/plain"))
                .as(outcome.traceback())
                .isEqualTo("[1, 1, 2, 2, 3, 3, 4, 4] [complete]");
        assertThat(outcome.published().toString()).contains("1 running", "1 pending");
        assertThat(slurm("squeue", "-h", "-t", "all", "-o", "%i %T")).contains(running.split(" ")[0] + " PREEMPTED");
        assertThat(kernel.value("there.runOrLoad().id().equals(results.id())")).isEqualTo("true");
        assertThat(Traces.all()).isEqualTo(before);
    }

    @Test
    @WholeMachine
    void anInterruptCancelsTheJobs() {
        List<String> before = Traces.all();
        Message request = kernel.start("there.measure(ofMinutes(4)).run()");
        await().atMost(ofMinutes(2)).until(() -> !before.containsAll(Traces.pools()));
        kernel.interrupt();
        assertThat(kernel.collect(request).status()).isEqualTo("error");
        await().atMost(ofMinutes(1))
                .until(() -> slurm("squeue", "-h").isEmpty() && Traces.all().equals(before));
    }

    @Test
    void anInterruptDuringTheSubmissionLeavesNoJob() throws IOException {
        Path bin = folder.resolve("slow/bin");
        String sbatch = "touch \"$0.began\"; sleep 1; /usr/bin/sbatch --hold \"$@\"";
        try (Kernel other = kernelWith(bin, Map.of("sbatch", sbatch), Map.of())) {
            Message request = other.start(
                    "Experiment.of(\"slow\").baseline(\"A\", Program.of(\"true\")).rounds(1).on(Slurm.partition(\"p\")).run()");
            await().atMost(ofMinutes(1))
                    .pollInterval(ofMillis(10))
                    .until(() -> Files.exists(bin.resolve("sbatch.began")));
            other.interrupt();
            assertThat(other.collect(request).status()).isEqualTo("error");
        }
        await().atMost(ofMinutes(1))
                .until(() -> ProcessHandle.allProcesses()
                        .noneMatch(process ->
                                process.info().commandLine().orElse("").contains(bin.toString())));
        assertThat(slurm("squeue", "-h")).isEmpty();
    }

    /** A kernel that finds these scripts in place of Slurm's commands. */
    private static Kernel kernelWith(Path bin, Map<String, String> scripts, Map<String, String> variables)
            throws IOException {
        Files.createDirectories(bin);
        for (Map.Entry<String, String> script : scripts.entrySet()) {
            Files.writeString(bin.resolve(script.getKey()), "#!/bin/sh\n" + script.getValue() + "\n")
                    .toFile()
                    .setExecutable(true);
        }
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(variables);
        all.put("PATH", bin + ":" + System.getenv("PATH"));
        return new Kernel(bin.getParent(), all, Kernel.WITHOUT_C2);
    }

    @Test
    void filesBesideTheNotebookReachTheNodes() throws IOException {
        Files.writeString(folder.resolve("rows.csv"), "1\n2\n");
        Files.writeString(folder.resolve("load.sql"), "CREATE TABLE t (n int);\n\\copy t from rows.csv");
        assertThat(kernel.value("""
    Experiment.of("files", Postgres.find()).workload(Queries.of("q", "TABLE t").setup(Path.of("load.sql"))).baseline("A")
        .warmup(Duration.ZERO).measure(ofMillis(50)).rounds(1).on(Slurm.partition("p")).run().figures("A", "rows")[0]""")).isEqualTo("2.0");
    }

    @Test
    void slurmsRefusalIsPassedOn() {
        assertThat(kernel.run("there.on(Slurm.partition(\"none\")).run()").traceback())
                .containsIgnoringCase("invalid partition");
    }

    /** Stand-ins for what one node with no database cannot be: another cluster, a hidden partition, a chatty squeue. */
    @Test
    void jobsOnAnotherClusterAreWaitedForAndARunOfFailuresIsNotLoaded() throws IOException {
        Path bin = folder.resolve("far/bin");
        Map<String, String> standIns = Map.of(
                "sbatch", "echo \"$*\" >>\"$0.log\"; unset SLURM_CLUSTERS; exec /usr/bin/sbatch \"$@\"",
                "scancel", "echo \"$*\" >>\"$0.log\"",
                "squeue", """
                        echo "squeue: warning: an option is deprecated" >&2; echo "CLUSTER: far"
                        case "$*" in *--all*--clusters=far*) ;; *) exit 0 ;; esac
                        for word; do shift; [ "$word" = --clusters=far ] || set -- "$@" "$word"; done
                        exec /usr/bin/squeue "$@\"""");
        try (Kernel other = kernelWith(bin, standIns, Map.of("SLURM_CLUSTERS", "far"))) {
            assertThat(other.value("""
                    var failing = Experiment.of("far", Postgres.find()).workload(Jdbc.script("SELECT 1 / 0")).baseline("A")
                        .warmup(Duration.ZERO).measure(ofMillis(50)).rounds(1).on(Slurm.partition("p"));
                    failing.runOrLoad().id().equals(failing.runOrLoad().id())""")).isEqualTo("false");
        }
        assertThat(Files.readAllLines(bin.resolve("sbatch.log"))).hasSize(2).allMatch(line -> line.contains("--mem=0"));
        assertThat(Files.readAllLines(bin.resolve("scancel.log")))
                .hasSize(2)
                .allMatch(line -> line.contains("--clusters=far"));
    }
}

package dev.benchbook.kernel;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.host.Journal;
import dev.benchbook.host.TransparentPages;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.Command;
import dev.benchbook.testing.Traces;
import dev.benchbook.testing.WholeMachine;
import dev.benchbook.text.Units;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Reservation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What an account without rights can do: nothing to the pool, what a pool offers, and what it is granted. */
@Tag("host")
class AccountIT {
    private static final String HELPER = "/usr/local/libexec/benchbook-set";
    private static final String POOL = "/sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages";

    private static String tryHugePages(Newcomer user) throws IOException {
        List<String> before = Traces.all();
        user.terminal
                .run(Installed.command(), "run", user.terminal.notebook("n", """
    Experiment.of("n", Postgres.find().set("shared_buffers", "16MB")).workload(Pgbench.script("SELECT 1")).baseline("4 kB").variant("2 MB", HugePages.of("2MB"))
        .warmup(Duration.ZERO).measure(ofMillis(100)).slices(ofMillis(20)).rounds(1).run()"""))
                .ok();
        assertThat(Traces.all()).isEqualTo(before);
        return Terminal.outputs(user.terminal.folder().resolve("n.out.ipynb"));
    }

    @Test
    @WholeMachine
    void withoutRightsItUsesAPoolThatExistsOrSaysWhatToAskFor() throws IOException {
        try (Newcomer user = new Newcomer()) {
            assumeTrue(
                    new HugePagePool(Host.LOCAL, 2 * Units.MB, null).usable() == 0, "the machine has free huge pages");
            assertThat(tryHugePages(user)).containsPattern("2 MB was not run.*echo \\d+ \\| sudo tee " + POOL);
            try (Reservation _ = HugePages.reserve("2MB", 40)) {
                assertThat(tryHugePages(user)).contains("on pages of 2 MB");
            }
        }
    }

    @Test
    @WholeMachine
    void aGrantAllowsTheListedSettingsAndNothingElseUntilItIsRevoked() throws IOException {
        assumeTrue(Files.exists(Path.of("/usr/bin/sudo")), "sudo is not installed");
        try (Newcomer user = new Newcomer()) {
            Terminal root = new Terminal(Path.of("/"), Map.of());
            assertThat(user.terminal
                            .run(Installed.command(), "grant", user.name)
                            .output())
                    .contains("needs root");
            root.run(Installed.command(), "grant", user.name).ok();
            try {
                assertThat(tryHugePages(user)).contains("on pages of 2 MB");
                if (new TransparentPages(Host.LOCAL)
                        .counts(64 * Units.KB, false)
                        .isPresent()) {
                    user.terminal
                            .run(Installed.command(), "run", user.terminal.notebook("t", """
Experiment.of("t").workload(Memory.pointerChase("8MB")).baseline("A", HugePages.transparent("64kB"))
    .warmup(Duration.ZERO).measure(ofMillis(10)).rounds(1).run().evidence().stringColumn("found").asList()"""))
                            .ok();
                    assertThat(Terminal.outputs(user.terminal.folder().resolve("t.out.ipynb")))
                            .contains("100% in mappings that take them", "given out and");
                }
                Path own = Files.writeString(user.terminal.folder().resolve("own"), "kept");
                for (List<String> wish : List.of(
                        List.of(own.toString(), "1"),
                        List.of(POOL + "/../../../../../.." + own, "1"),
                        List.of(POOL, "9999999999"),
                        List.of(POOL, "0\n0"),
                        List.of(POOL, "$(true)"),
                        List.of(POOL, "010"))) {
                    assertThat(user.terminal
                                    .run("sudo", "-n", HELPER, wish.get(0), wish.get(1))
                                    .output())
                            .as(wish.toString())
                            .contains("benchbook-set: ");
                }
                assertThat(own).hasContent("kept");
            } finally {
                root.run(Installed.command(), "grant", "--revoke", user.name).ok();
            }
            assertThat(user.terminal.run("sudo", "-n", HELPER, "--check", POOL).status())
                    .isNotZero();
        }
    }

    @Test
    void theLockHoldsAcrossUsers() throws Exception {
        try (Newcomer user = new Newcomer()) {
            Path log = user.terminal.folder().resolve("log");
            Process run;
            try (Journal journal = Journal.open();
                    ChildProcess holder = Command.of("flock", "/sys/kernel/mm", "sh", "-c", "echo held; exec sleep 600")
                            .start(journal)) {
                assertThat(holder.process().inputReader().readLine()).isEqualTo("held");
                run = user.terminal
                        .builder(
                                "env",
                                "-u",
                                "BENCHBOOK_LOCK",
                                Installed.command(),
                                "run",
                                user.terminal.notebook(
                                        "n",
                                        "Experiment.of(\"n\").workload(Memory.pointerChase(\"8kB\")).baseline(\"A\").warmup(Duration.ZERO).measure(ofMillis(10)).rounds(1).run();"))
                        .redirectOutput(log.toFile())
                        .start();
                await().atMost(ofMinutes(1))
                        .until(() -> run.descendants()
                                .anyMatch(process ->
                                        process.info().commandLine().orElse("").contains("WorkerMain")));
                assertThat(run.waitFor(5, TimeUnit.SECONDS)).isFalse();
                assertThat(user.terminal.folder().resolve("results")).doesNotExist();
            }
            assertThat(run.waitFor()).as(Files.readString(log)).isZero();
        }
    }
}

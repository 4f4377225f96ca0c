package dev.benchbook.launch;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.postgres.Installation;
import dev.benchbook.process.Command;
import dev.benchbook.process.Ports;
import dev.benchbook.source.Source;
import dev.benchbook.testing.TestRepository;
import dev.benchbook.testing.Traces;
import dev.benchbook.testing.WholeMachine;
import dev.benchbook.treatment.Build;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Meanwhile;
import dev.benchbook.treatment.Standby;
import dev.benchbook.workload.Jmh;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Program;
import dev.benchbook.workload.Queries;
import dev.benchbook.workload.Recovery;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a real sshd on loopback, with keys of its own. */
@Tag("host")
@OwnWorker
class SshTest extends ExperimentFixture {
    private static final Path SSHD = Path.of("/usr/sbin/sshd");
    private static final File PRIVILEGE_FOLDER = new File("/run/sshd");

    @TempDir
    static Path keys;

    private static Process sshd;
    private static boolean madeFolder;

    @BeforeAll
    static void startServer() throws IOException {
        assumeRoot();
        assumeTrue(Files.exists(SSHD), "openssh-server is not installed");
        postgres();
        Stream.of("host", "user")
                .forEach(name -> Command.of("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", keys.resolve(name))
                        .attempt()
                        .orFail("make a key"));
        int port = Ports.reserve();
        Files.writeString(keys.resolve("sshd_config"), """
    ListenAddress 127.0.0.1:%d
    HostKey %2$s/host
    AuthorizedKeysFile %2$s/user.pub
    StrictModes no
    PidFile none
    SetEnv BENCHBOOK_HOME=%3$s BENCHBOOK_POSTGRES=%4$s JAVA_HOME=%5$s %6$s
    """.formatted(
                        port,
                        keys,
                        keys.resolve("home"),
                        Installation.at(null).program(""),
                        System.getProperty("java.home"),
                        Stream.of("BENCHBOOK_SCRATCH", "BENCHBOOK_SOCKETS", "BENCHBOOK_LOCK")
                                .filter(System.getenv()::containsKey)
                                .map(name -> name + "=" + System.getenv(name))
                                .collect(joining(" "))));
        Files.writeString(keys.resolve("known"), "box " + Files.readString(keys.resolve("host.pub")));
        Files.writeString(keys.resolve("config"), """
    Host box
      HostKeyAlias box
    Host *
      HostName 127.0.0.1
      Port %d
      IdentityFile %2$s/user
      IdentitiesOnly yes
      UserKnownHostsFile %2$s/known
    """.formatted(port, keys));
        madeFolder = PRIVILEGE_FOLDER.mkdir();
        sshd = new ProcessBuilder(
                        SSHD.toString(),
                        "-D",
                        "-e",
                        "-f",
                        keys.resolve("sshd_config").toString())
                .redirectError(keys.resolve("log").toFile())
                .start();
        await().atMost(ofMinutes(1))
                .until(() -> Files.readString(keys.resolve("log")).contains("listening"));
    }

    @AfterAll
    static void stopServer() {
        if (sshd != null) {
            sshd.destroy();
        }
        if (madeFolder) {
            PRIVILEGE_FOLDER.delete();
        }
    }

    private static Experiment there(String name) {
        return brief(name)
                .baseline("4 kB", HugePages.off())
                .variant("2 MB", HugePages.of("2MB"))
                .on(Ssh.host("box").config(keys.resolve("config")));
    }

    @Test
    @WholeMachine
    void aDroppedConnectionLosesNoRoundAndLeavesNothing() throws Exception {
        List<String> before = Traces.all();
        Experiment experiment = there("dropped").rounds(3);
        FutureTask<Results> first = new FutureTask<>(experiment::run);
        Thread.ofPlatform().start(first);
        await().atMost(ofMinutes(2))
                .pollInterval(ofMillis(10))
                .until(() -> first.isDone()
                        || (shown.stream().anyMatch(line -> line.startsWith("Round 2"))
                                && !Traces.all().equals(before)));
        ProcessHandle.current()
                .children()
                .filter(child -> child.info().command().orElse("").endsWith("/ssh"))
                .forEach(ProcessHandle::destroyForcibly);
        assertThatThrownBy(first::get).hasMessageContaining("connection to the other machine ended");
        await().atMost(ofMinutes(1)).until(() -> Traces.all().equals(before));
        Results cut = Results.load("dropped");
        assertThat(cut.table().rowCount()).isGreaterThanOrEqualTo(2);
        Results finished = experiment.run();
        assertThat(finished.id()).isEqualTo(cut.id());
        assertThat(found(finished, "2 MB", "pages")).hasSize(6).allMatch(text -> text.endsWith("2 MB"));
        assertThat(keys.resolve("home/workers").toFile().listFiles())
                .filteredOn(worker -> !new File(worker, "libraries").exists())
                .hasSize(1);
        assertThat(experiment.extend(1).figures("2 MB", "tps")).hasSize(4).startsWith(finished.figures("2 MB", "tps"));
    }

    @Test
    @WholeMachine
    void aSubmittedJobIsFetchedLater() {
        Job job = there("submitted").submit();
        try {
            assertThat(Job.of(job.id()).watch().table().stringColumn("status").asList())
                    .containsExactly("complete", "complete");
        } finally {
            job.forget();
        }
    }

    @Test
    void anUnknownHostKeyIsRefused() {
        assertThatThrownBy(() -> there("unknown")
                        .on(Ssh.host("stranger").config(keys.resolve("config")))
                        .plan())
                .hasMessageContaining("Host key verification failed");
        assertThatThrownBy(() -> Ssh.host("-oProxyCommand=x")).hasMessageContaining("is not a host");
    }

    @Test
    void aProgramAndABenchmarkWithItsLibraryRunThere() throws IOException {
        Path library = Files.copy(Command.locationOf(StringUtils.class), folder.resolve("strings.jar"));
        Jmh benchmark = Jmh.source(
                "@Fork(jvmArgs = \"-Xmx64m\") public class A { @Benchmark public Object a() { return org.apache.commons.lang3.StringUtils.reverse(\"ab\"); } }",
                library);
        Experiment there = brief(Experiment.of("there")).on(Ssh.host("box").config(keys.resolve("config")));
        assertThat(there.baseline("A", benchmark).run().figures("A", "score")[0])
                .isPositive();
        assertThat(FileUtils.listFiles(keys.resolve("home/workers").toFile(), null, true))
                .anyMatch(file -> file.getName().endsWith("-strings.jar"));
        assertThat(there.baseline("A", Program.shell("test -n \"$SSH_CONNECTION\""))
                        .run()
                        .figures("A", "time"))
                .hasSize(1);
    }

    @Test
    void companionsAndARecoveryRunThere() {
        Results results = brief("beside")
                .on(Ssh.host("box").config(keys.resolve("config")))
                .baseline("A", Standby.asynchronous(), Meanwhile.sql("SELECT 1"))
                .variant("B", Recovery.after(Pgbench.simpleUpdate().transactions(500)))
                .run();
        assertThat(statuses(results).values()).as(results.toString()).containsExactly("complete", "complete");
    }

    @Test
    void dataAPatchAndItsCommitTravelWithTheRun() throws IOException {
        Path here = Path.of("").toAbsolutePath();
        Files.writeString(folder.resolve("rows.csv"), "1\n2\n3\n");
        Path script = Files.writeString(
                folder.resolve("load.sql"),
                "CREATE TABLE t (n int);\n\\copy t from '" + here.relativize(folder.resolve("rows.csv")) + "'");
        Place box = Ssh.host("box").config(keys.resolve("config"));
        assertThat(brief("data")
                        .workload(Queries.of("q", "TABLE t").setup(script))
                        .baseline("A")
                        .on(box)
                        .run()
                        .figures("A", "rows"))
                .containsExactly(3);

        TestRepository repository = new TestRepository(folder.resolve("code"));
        repository.write("run", "#!/bin/sh\nexit 1\n").commit("first");
        Path patch = repository.write("run", "#!/bin/sh\nexit 0\n").diff(folder.resolve("mend.patch"));
        Source source = Source.git(repository.directory)
                .patch(patch)
                .build("install -D run \"$PREFIX/bin/mended\"")
                .fixedLayout();
        Results patched = brief(Experiment.of("patch"))
                .baseline("A", Program.of("mended"), Build.from(source))
                .on(box)
                .run();
        assertThat(patched.figures("A", "time")).as(patched.toString()).hasSize(1);
        assertThat(FileUtils.listFiles(keys.resolve("home/inputs").toFile(), null, true))
                .filteredOn(file -> file.getName().equals("file"))
                .hasSize(4);
    }
}

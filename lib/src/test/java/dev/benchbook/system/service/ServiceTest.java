package dev.benchbook.system.service;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.launch.Ssh;
import dev.benchbook.model.run.Trial;
import dev.benchbook.probe.Probes;
import dev.benchbook.process.Command;
import dev.benchbook.source.Source;
import dev.benchbook.testing.TestRepository;
import dev.benchbook.treatment.Build;
import dev.benchbook.treatment.Cpus;
import dev.benchbook.treatment.Env;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Setting;
import dev.benchbook.treatment.Treatment;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Memory;
import dev.benchbook.workload.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A real Valkey, and small servers made of shell commands. */
@Tag("server")
class ServiceTest extends LeakCheckingFixture {
    private static final String PING = "valkey-cli -p {port} ping";

    private static Service valkey(String... options) {
        assumeTrue(
                Command.of("valkey-server", "--version").attempt().status() == 0,
                "valkey-server is not on the path: install/benchbook test provides it");
        return Service.of(Stream.concat(
                                Stream.of("valkey-server", "--bind", "127.0.0.1", "--port", "{port}"),
                                Stream.of(options))
                        .toArray(String[]::new))
                .readyWhen(PING);
    }

    private static Experiment once(Service service, Program client) {
        return Experiment.of("service", service)
                .workload(client)
                .warmup(Duration.ZERO)
                .measure(ofMillis(10))
                .rounds(1);
    }

    @Test
    void everyTrialHasAFreshServerWithItsOwnOptionsAndPreparedData() throws IOException {
        Program client = Program.shell(
                        "echo {port} {socket} {dir} >> places; valkey-cli -s {socket} config get maxmemory | tail -1 | sed 's/^/limit /'; valkey-cli -p $port get n | sed 's/^/n /'")
                .directory(folder)
                .prepare("valkey-cli -p {port} incr n; valkey-cli -p {port} save")
                .metric("limit", "bytes", "limit (\\d+)")
                .metric("n", "", "n (\\d+)");
        Results results = once(valkey("--unixsocket", "{socket}", "--maxmemory", "{limit}"), client)
                .sweep("limit", 7_000_000, 9_000_000)
                .rounds(2)
                .run();
        assertThat(results.figures("limit=7000000", "limit")).containsExactly(7e6, 7e6);
        assertThat(results.figures("limit=9000000", "limit")).containsExactly(9e6, 9e6);
        assertThat(results.table().doubleColumn("n").asList())
                .as("no trial finds an earlier one's saved data")
                .hasSize(4)
                .containsOnly(1.0);
        assertThat(results.method()).contains("whole trials", "its own figures");
        List<String> places =
                Files.readAllLines(folder.resolve("places")).stream().distinct().toList();
        assertThat(places).as("four trials and two rehearsals").hasSize(6);
        assertThat(places.stream().flatMap(line -> Stream.of(line.split(" ")).skip(1)))
                .doesNotHaveDuplicates()
                .noneMatch(path -> Files.exists(Path.of(path)));
        assertThat(results.toText())
                .containsIgnoringWhitespaces("on valkey-server --bind", ".readyWhen(\"" + PING + "\")");
        assertThat(Experiment.from(results).plan().toString())
                .contains("would run code that the stored run names", "valkey-server");
    }

    @Test
    void treatmentsAndProbesGoToTheServerAndTheClientGetsItsOwnCpus() {
        Program client = Program.shell("[ -z \"$MALLOC_CONF\" ] && valkey-benchmark -p {port} -t get -n 20000 -q")
                .outputMayDiffer();
        Results results = once(valkey(), client)
                .baseline("A")
                .variant("B", Env.of("MALLOC_CONF", "narenas:1"), Cpus.server(0), Cpus.client(0), HugePages.off())
                .variant("not loaded", Env.of("LD_PRELOAD", "/nowhere/libx.so"))
                .probes(Probes.WAITS)
                .wholeTrials()
                .run();
        assertThat(statuses(results))
                .as(results.toString())
                .isEqualTo(Map.of("A", "complete", "B", "complete", "not loaded", "failed"));
        assertThat(found(results, "B", "$MALLOC_CONF"))
                .as("although Valkey overwrites its environment")
                .containsExactly("narenas:1", "narenas:1");
        assertThat(found(results, "B", "CPUs")).containsExactly("[0]", "[0]");
        assertThat(found(results, "B", "client's CPUs")).containsExactly("[0]", "[0]");
        assertThat(found(results, "B", "pages")).singleElement().asString().endsWith("none on huge pages");
        assertThat(results.figures("A", "server_cpu")[0]).isPositive();
        assertThat(results.warnings()).anyMatch(text -> text.contains("waits probe was unavailable"));
    }

    @Test
    void aClientThatIsTimedFromOutsideIsSlicedWithItsServer() {
        Program client = Program.of("valkey-cli", "-p", "{port}", "eval", "for i = 1, 2e7 do end", "0");
        Results results = once(valkey(), client)
                .baseline("A")
                .variant("B")
                .measure(ofMillis(500))
                .slices(ofMillis(20))
                .run();
        assertThat(results.method()).contains("by freezing");
        assertThat(statuses(results).values()).as(results.toString()).containsExactly("complete", "complete");
    }

    @Test
    void aServerThatWritesIsNotSliced() {
        Program client = Program.shell("valkey-benchmark -p {port} -t set -n 2000 -d 1000 -q")
                .outputMayDiffer();
        assertThat(once(valkey("--appendonly", "yes"), client)
                        .baseline("A")
                        .variant("B")
                        .slices(ofMillis(20))
                        .run()
                        .method())
                .contains("whole trials", "writes files");
    }

    @Test
    void aServerThatFailsSaysSoWithTheEndOfItsLogAndLeavesNothing() {
        Service service =
                Service.of("sh", "-c", "echo starting >&2; eval \"$script\"").readyWhen("test -e {dir}/up");
        Program client = Program.shell("touch {dir}/asked; sleep 600");
        Results results = once(service, client)
                .baseline("exits", client.param("script", "echo no licence >&2; exit 3"))
                .variant("never ready", client.param("script", "echo still loading; sleep 986"))
                .variant("detaches", client.param("script", "(setsid sleep 986 &)"))
                .variant(
                        "dies",
                        client.param(
                                "script",
                                "touch up; until [ -e asked ]; do sleep 0.05; done; echo out of order >&2; exit 5"))
                .timeout(ofSeconds(3))
                .run();
        Map<String, String> failures =
                results.run().trials().stream().collect(Collectors.toMap(Trial::variant, Trial::failure));
        assertThat(failures.get("exits")).contains("exited with status 3", "starting\nno licence");
        assertThat(failures.get("never ready")).contains("not ready within 3 s", "still loading");
        assertThat(failures.get("detaches")).contains("Keep it in the foreground");
        assertThat(failures.get("dies")).contains("exited with status 5", "out of order");
        assertThat(ProcessHandle.allProcesses())
                .noneMatch(process -> process.info().commandLine().orElse("").endsWith("sleep 986"));
    }

    @Test
    void aClientThatNeverReachesTheServerFailsItsTrial() {
        Program elsewhere = Program.shell("i=0; while [ $i -lt 300000 ]; do i=$((i+1)); done");
        for (Program client : List.of(elsewhere, elsewhere.before(PING))) {
            assertThat(once(valkey(), client).baseline("A").run().toString())
                    .contains("found the service idle", "{port}");
        }
    }

    /** The key is there for the untimed runs, and gone for the timed ones. */
    @Test
    void aServerThatAnswersOtherwiseOnceItIsTimedIsInvalid() {
        Program client =
                Program.shell("[ $(valkey-cli -p {port} incr n) -gt {good} ] && echo ERROR || echo fine; sleep 0.21");
        Results results = once(valkey(), client)
                .warmup(ofMillis(1))
                .measure(ofMillis(1200))
                .baseline("A", client.param("good", 1000))
                .variant("B", client.param("good", 4))
                .run();
        assertThat(results.compare("B").problems()).anyMatch(problem -> problem.contains("output (6 bytes) differs"));
    }

    @Test
    void whatTheCommandNamesIsPartOfTheExperimentAndMustNotChange() throws IOException {
        Path page = Files.createDirectory(folder.resolve("www")).resolve("page");
        Program client = Program.shell(PING + " > /dev/null; cat {dir}/page").metric("page", "", "(\\d+)");
        String serve = "; exec valkey-server --bind 127.0.0.1 --port {port}";
        valkey();
        Experiment reads = once(
                        Service.of("sh", "-c", "cp -r " + page.getParent() + " . && cp www/* ." + serve)
                                .readyWhen(PING),
                        client)
                .baseline("A");
        for (int content : List.of(1, 3)) {
            Files.writeString(page, content + "\n");
            assertThat(reads.runOrLoad().figures("A", "page")).containsExactly(content);
        }
        Service writes = Service.of("sh", "-c", "cp " + page + " .; sed -i s/$/0/ " + page + serve)
                .readyWhen(PING);
        assertThat(once(writes, client).baseline("A").run().toString()).contains("Have it write only in {dir}");
    }

    @Test
    void aNameWithoutAValueIsRefused() {
        Experiment misspelt = once(
                        valkey("--io-threads", "{thread}"), Program.shell(PING).param("threads", 2))
                .baseline("A");
        assertThatThrownBy(misspelt::run)
                .hasMessageContainingAll("{thread}, which has no value", "Did you mean threads?");
    }

    @Test
    void thePathsOfTheNotebookAreMadeFull() {
        assertThat(new ServiceSpec(List.of("pom.xml", "pom.xml", "--conf=pom.xml", "./src", "src", "."), "true")
                        .serverIn(folder, Map.of())
                        .argv())
                .containsExactly(
                        "pom.xml",
                        new File("pom.xml").getAbsolutePath(),
                        "--conf=" + new File("pom.xml").getAbsolutePath(),
                        new File("./src").getAbsolutePath(),
                        "src",
                        ".");
    }

    @Test
    void aBuildFromSourceIsTheServerThatRuns() throws IOException {
        TestRepository repository = new TestRepository(folder.resolve("code"));
        repository.write("serve", "#!/bin/sh\ntouch up; while :; do :; done\n").commit("first");
        Treatment build = Build.from(
                Source.git(repository.directory).build("mkdir \"$PREFIX/bin\" && install serve \"$PREFIX/bin\""));
        Results results = once(
                        Service.of("sh", "-c", "eval \"exec $server\"").readyWhen("test -e {dir}/up"),
                        Program.of("sleep", "0.05"))
                .everywhere(build)
                .baseline("built", Program.of("sleep", "0.05").param("server", "serve"))
                .variant("another", Program.of("sleep", "0.05").param("server", "sh -c 'touch up; sleep 985'"))
                .run();
        assertThat(found(results, "built", "source")).containsOnly("the service runs it");
        assertThat(results.compare("another").toString()).contains("uses nothing in $PREFIX");
    }

    @Test
    void whatDoesNotFitIsRefusedAtDefinition() {
        Service service = Service.of("server", "{port}").readyWhen("true");
        // No such host is contacted: the refusal comes before a worker is started.
        Experiment experiment =
                once(service, Program.of("true")).on(Ssh.host("127.0.0.1").config(folder.resolve("none")));
        assertThatThrownBy(() ->
                        experiment.baseline("A", Setting.of("work_mem", "1MB")).plan())
                .hasMessageStartingWith("The experiment has no PostgreSQL server");
        assertThatThrownBy(() -> experiment.baseline("A", Jdbc.selectOnly()).plan())
                .hasMessageStartingWith("The workload needs a PostgreSQL server");
        assertThatThrownBy(() -> experiment.baseline("A", Memory.mmap("1MB")).plan())
                .hasMessageContaining("without a server");
        assertThatThrownBy(() -> experiment.sweep("prot", 1, 2).plan()).hasMessageContaining("no parameter \"prot\"");
        assertThatThrownBy(() ->
                        once(service, Program.of("true")).sweep("port", 1, 2).plan())
                .hasMessageContaining("Benchbook chooses {port}");
        assertThatThrownBy(() -> Experiment.of("x", Service.of("server"))).hasMessageContaining("readyWhen");
    }
}

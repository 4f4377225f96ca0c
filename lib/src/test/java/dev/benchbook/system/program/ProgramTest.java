package dev.benchbook.system.program;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.launch.OwnWorker;
import dev.benchbook.treatment.Cpus;
import dev.benchbook.treatment.Env;
import dev.benchbook.treatment.Setting;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real commands, without a server. */
@Tag("server")
class ProgramTest extends LeakCheckingFixture {
    private static final String COUNT = "i=0; while [ $i -lt {n} ]; do i=$((i+1)); done";

    private Program shell(String script) {
        return Program.shell(script).directory(folder);
    }

    private static Experiment once(String name) {
        return Experiment.of(name).warmup(Duration.ZERO).measure(ofMillis(10)).rounds(1);
    }

    private static Experiment sliced(String name) {
        return once(name).slices(ofMillis(20));
    }

    private static double longest(Path times) throws IOException {
        return Files.readAllLines(times).stream()
                .mapToDouble(Double::parseDouble)
                .max()
                .orElseThrow();
    }

    private static double time(Results results, String variant) {
        return results.figures(variant, "time")[0];
    }

    @Test
    void frozenTimeIsLeftOutAndChildrenAreCounted() throws IOException {
        Program count = shell("began=$(date +%s%N); setsid -w sh -c '" + COUNT
                        + "' | cat; echo $(($(date +%s%N) - began)) >> wall")
                .param("n", 300_000);
        Results results = sliced("count")
                .workload(count)
                .baseline("A")
                .variant("B")
                .variant("C")
                .measure(ofSeconds(1))
                .run();
        assertThat(results.method()).contains("by freezing");
        double byItsOwnClock = longest(folder.resolve("wall")) / 1e9;
        assertThat(results.table()).allSatisfy(trial -> {
            assertThat(trial.getDouble("time")).as("it had a third of that").isLessThan(0.67 * byItsOwnClock);
            assertThat(trial.getDouble("cpu"))
                    .as("one thread, in a child")
                    .isBetween(0.05, 1.15 * trial.getDouble("time"));
        });
        assertThat(results.table().columnNames())
                .startsWith("variant", "round", "time", "cpu", "max_rss")
                .doesNotContain("tps");
    }

    /** Frozen, each would end partly in the other's slices, and seem to take less than it waits. */
    @ParameterizedTest
    @OwnWorker
    @CsvSource(
            delimiter = '|',
            value = {"sleep {t} | waiting off the CPU", "timeout {t} sh -c 'while :; do :; done'; true | wall clock"})
    void aProgramThatGoesByTheWallClockGetsAllOfItsTime(String script, String reason) {
        Results results = sliced("clock")
                .baseline("A", shell(script).param("t", 0.4))
                .variant("B", shell(script).param("t", 0.8))
                .run();
        assertThat(results.method()).contains("alternating runs", reason);
        assertThat(time(results, "A")).isGreaterThanOrEqualTo(0.4);
        assertThat(time(results, "B")).isGreaterThanOrEqualTo(0.8);
    }

    /** Linux stops a process only when its system call returns, and this one's takes all of its time. */
    @Test
    void aLongSystemCallIsOnItsOwnVariantsClock() throws IOException {
        Files.writeString(folder.resolve("populate.c"), """
                #define _GNU_SOURCE
                #include <sys/mman.h>
                int main(void) { return mmap(0, 400 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) == MAP_FAILED; }
                """);
        Results results = sliced("populate")
                .workload(Program.of("./populate")
                        .directory(folder)
                        .prepare("${BENCHBOOK_CC:-cc} -o populate populate.c"))
                .baseline("A")
                .variant("B")
                .measure(ofSeconds(1))
                .run();

        assertThat(results.method()).contains("by freezing");
        assertThat(results.table())
                .allSatisfy(trial -> assertThat(trial.getDouble("cpu") / trial.getDouble("time"))
                        .as("one thread")
                        .isLessThan(1.1));
    }

    @Test
    void aShellWithJobControlIsFrozenUnharmed() {
        Results results = sliced("jobs")
                .workload(Program.of("bash", "-mc", "sh -c '" + COUNT + "'; exit $?")
                        .param("n", 200_000))
                .baseline("A")
                .variant("B")
                .measure(ofSeconds(1))
                .run();

        assertThat(results.method()).contains("by freezing");
        assertThat(statuses(results).values()).as(results.toString()).containsOnly("complete");
    }

    @Test
    void aNotebookThatIsSavedBesideTheProgramIsNotItsChange() throws IOException {
        for (String name : List.of(".~work.ipynb", "lock")) {
            try (DirectoryWatch watch = DirectoryWatch.start(folder)) {
                Files.delete(Files.createFile(folder.resolve(name)));
                Files.setLastModifiedTime(folder, FileTime.fromMillis(name.length()));
                assertThat(watch.sawChange()).as(name).isEqualTo(name.equals("lock"));
            }
        }
    }

    @Test
    void aShortProgramGivesItsEvidenceWhileEveryCpuIsBusy() throws IOException {
        List<Process> busy = new ArrayList<>();
        try {
            while (busy.size() < 3 * Runtime.getRuntime().availableProcessors()) {
                busy.add(new ProcessBuilder("sh", "-c", "while :; do :; done").start());
            }
            Results results = once("busy")
                    .workload(shell(COUNT).param("n", 20_000))
                    .baseline("A", Env.of("X", "a"))
                    .variant("B", Env.of("X", "b"))
                    .rounds(5)
                    .run();
            assertThat(results.figures("A", "time")).hasSize(5);
            assertThat(results.figures("B", "time")).hasSize(5);
        } finally {
            busy.forEach(process -> process.destroyForcibly().onExit().join());
        }
    }

    @Test
    void eachRunDrawsItsOwnSeed() {
        Experiment experiment = once("seeds").baseline("A", Program.of("true"));
        assertThat(experiment.run().seed()).isNotEqualTo(experiment.run().seed());
    }

    @Test
    void aShortCommandIsRepeatedAndTheCostOfStartingItIsStated() {
        Results results = once("short")
                .workload(Program.of("true"))
                .baseline("A")
                .variant("B", Env.of("X", "a b"), Cpus.server(0))
                .measure(ofMillis(300))
                .run();
        assertThat(results.table().doubleColumn("runs").min()).isGreaterThan(5);
        assertThat(results.warnings())
                .anyMatch(warning -> warning.contains("Starting a program that does nothing takes"));
        assertThat(found(results, "B", "$X")).containsOnly("a b");
        assertThat(found(results, "B", "CPUs")).containsOnly("[0]");
    }

    @Test
    void aFailureSaysWhyAndEndlessOutputDoesNoHarm() {
        Results results = once("failures")
                .baseline("A", shell("true"))
                .variant("status", shell("seq 100000 >&2; echo the reason >&2; exit 3"))
                .variant("missing", Program.of("no such program"))
                .variant("endless", shell("echo still going >&2; (setsid sleep 987 &); yes"))
                .variant("before", shell("true").before("exit 4"))
                .variant("no input", shell("cat").input(Path.of("absent.txt")))
                .timeout(ofSeconds(1))
                .run();
        assertThat(results.compare("status").toString())
                .contains("exit status 3", "100000\nthe reason")
                .hasSizeLessThan(400);
        assertThat(results.compare("missing").toString()).contains("Cannot start \"no such program\"", "Program.shell");
        assertThat(results.compare("endless").toString()).contains("did not end within 1 s", "still going");
        assertThat(results.compare("before").toString()).contains("before(...) ended with exit status 4");
        assertThat(results.compare("no input").toString()).contains("absent.txt: No such file");
        assertThat(ProcessHandle.allProcesses())
                .noneMatch(process -> process.info().commandLine().orElse("").endsWith("sleep 987"));
    }

    @Test
    void aStatusThatIsNormalCanBeNamed() {
        Results results = once("statuses")
                .baseline("A", shell("exit 1").allowExit(1))
                .variant("B", shell("exit 11").allowExit(1))
                .variant("C", shell("exit 0").allowExit(1))
                .run();
        assertThat(statuses(results)).containsEntry("A", "complete");
        assertThat(results.compare("B").toString()).contains("say allowExit(11)");
        assertThat(results.compare("C").problems()).anyMatch(problem -> problem.contains("exit status"));
    }

    @Test
    void aVariableHoldsInAProgramThatSetsItsTitleAndIsNotOverruledByTheLocale() {
        Results results = once("variables")
                .baseline(
                        "title",
                        Program.of("perl", "-e", "$0 = 'x' x 9000; select(undef, undef, undef, 0.2)"),
                        Env.of("X", "1"))
                .variant("locale", shell("test $(locale charmap) = UTF-8"), Env.of("LC_CTYPE", "C.UTF-8"))
                .variant("ascii", shell("test $(locale charmap) != UTF-8"), Env.of("LC_CTYPE", "C"))
                .run();
        assertThat(statuses(results).values())
                .as(results.toString())
                .containsExactly("complete", "complete", "complete");
    }

    @Test
    void outputThatDiffersIsFlaggedUnlessItMay() throws IOException {
        Files.writeString(folder.resolve("words"), "b\na\n");
        Results results = once("output")
                .baseline("A", shell("sort words"))
                .variant("same", Program.of("sort").directory(folder).input(Path.of("words")))
                .variant("text", Program.of("cat").input("a\nb\n"))
                .variant("other", shell("sort -r words"))
                .variant("allowed", shell("sort -r words").outputMayDiffer())
                .variant("varying", shell("date +%N"))
                .rounds(2)
                .run();
        assertThat(results.comparisons().stream()
                        .filter(row -> row.getString("warnings").contains("output"))
                        .map(row -> row.getString("variant")))
                .containsExactly("other", "varying");
    }

    @Test
    void beforeRunsUntimedBeforeEveryRunAndRulesSlicesOut() {
        Results results = once("before")
                .workload(shell("rm token").prepare("echo once >> log").before("sleep 0.25; touch token"))
                .baseline("A")
                .variant("B")
                .run();
        assertThat(results.method()).contains("whole trials", "before(...)");
        assertThat(time(results, "B")).as("without the sleep").isLessThan(0.25);
        assertThat(folder.resolve("log")).hasContent("once");
    }

    @Test
    void variantsThatWouldShareFilesRunOneAtATime() {
        Results results = once("files")
                .workload(shell("mkdir lock && " + COUNT + " && rmdir lock").param("n", 50_000))
                .baseline("A")
                .variant("B")
                .measure(ofSeconds(10))
                .run();
        assertThat(results.method()).contains("whole trials", "changes files");
        assertThat(statuses(results).values()).containsOnly("complete");
    }

    @Test
    void sweptValuesStayTextAndMistakesAreFoundAtOnce() {
        Experiment printed = once("sweep")
                .workload(shell("printf 'got %s\\n' ${#word}")
                        .param("word", "")
                        .metric("length", "letters", "got (\\d+)")
                        .lowerIsBetter())
                .baseline("A");
        Results results = printed.sweep("word", "a; exit 1", "$(false)").run();
        assertThat(results.table().doubleColumn("length").asList()).containsExactlyInAnyOrder(9.0, 8.0);
        assertThatThrownBy(() -> printed.sweep("wort", 1).plan()).hasMessageContaining("no parameter \"wort\"");
        assertThatThrownBy(() -> shell("echo {word}").param("word", "a; b")).hasMessageContaining("Write \"$word\"");
        assertThatThrownBy(() ->
                        Program.of("env", "/bin/bash", "-ec", "echo {word}").param("word", "$(false)"))
                .hasMessageContaining("Write \"$word\"");
        assertThat(Program.of("bash", "-c", "echo \"$0\"", "{word}").param("word", "a; b"))
                .hasToString("bash -c echo \"$0\" a; b");
        assertThat(shell("echo {word}").param("word", "café")).hasToString("echo café");
        assertThatThrownBy(() -> shell("true").metric("m", "", "\\d+")).hasMessageContaining("exactly one group");
    }

    @Test
    void aChangedInputIsMeasuredAgainAndAChangedOutputIsNot() throws IOException {
        Files.writeString(folder.resolve("in"), "1");
        Experiment experiment =
                once("stale").workload(shell("cat in > out; date +%N >> out")).baseline("A");
        String first = experiment.runOrLoad().id();
        assertThat(experiment.runOrLoad().id()).isEqualTo(first);
        Files.writeString(folder.resolve("in"), "2");
        assertThat(experiment.runOrLoad().id()).isNotEqualTo(first);
    }

    @Test
    void aClientGetsTheConnectionAndItsPreparedData() {
        Program client = Program.shell(
                        "PGPASSWORD=own psql -U own -Atc \"SELECT 'sum ' || sum(n) * current_setting('extra_float_digits')::int FROM t\"")
                .prepare(
                        "psql -c 'CREATE TABLE t AS SELECT generate_series(1, 4) AS n' -c \"CREATE USER own PASSWORD 'own'; GRANT SELECT ON t TO own\"");
        Results results = brief(Experiment.of("client", postgres()))
                .workload(client.metric("sum", "", "sum (\\d+)"))
                .baseline("A")
                .variant("B", Setting.of("extra_float_digits", 3), Cpus.client(0))
                .run();
        assertThat(results.table().sortOn("variant").doubleColumn("sum").asList())
                .containsExactly(10.0, 30.0);
        assertThat(results.method()).contains("whole trials", "its own figures");
        assertThat(found(results, "B", "client's CPUs")).containsOnly("[0]");
    }

    @Test
    void aClientIsFrozenWithItsServer() throws IOException {
        Program count = Program.shell(
                        "psql -Atc 'SELECT count(*) > 0 FROM (SELECT generate_series(1, 2000000)) AS numbers' -c 'SELECT extract(epoch FROM now() - backend_start) FROM pg_stat_activity WHERE pid = pg_backend_pid()' | tail -1 >> wall")
                .directory(folder);
        Results results = brief(Experiment.of("frozen-client", postgres()))
                .workload(count)
                .baseline("A")
                .variant("B")
                .variant("C")
                .measure(ofSeconds(1))
                .slices(ofMillis(20))
                .run();
        assertThat(results.method()).contains("by freezing");
        assertThat(time(results, "A"))
                .as("the server's own clock ran on in the others' slices")
                .isLessThan(0.67 * longest(folder.resolve("wall")));
    }

    @Test
    void aScriptWithoutItsFirstLineGetsThatRemedy() throws IOException {
        Path script = Files.writeString(folder.resolve("script"), "exit 0\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
        assertThat(brief(Experiment.of("script"))
                        .baseline("A", Program.of(script.toString()))
                        .run()
                        .toString())
                .contains("#!/bin/sh");
    }
}

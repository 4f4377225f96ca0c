package dev.benchbook.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.source.Source;
import dev.benchbook.testing.TestRepository;
import dev.benchbook.treatment.Build;
import dev.benchbook.treatment.Custom;
import dev.benchbook.treatment.Setting;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Program;
import dev.benchbook.workload.Queries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class RepeatingTest extends ExperimentFixture {
    private Results sent(Results results) {
        results.save(folder.resolve("sent.json"));
        return Results.read(folder.resolve("sent.json"));
    }

    @Test
    void aSavedRunHasItsSqlAndRunsAgainWithoutItsSetUpFile() throws IOException {
        Path setup = Files.writeString(
                folder.resolve("schema.sql"), "CREATE TABLE t AS SELECT generate_series(1, 7) AS n;\n");
        String sql = "SELECT n, 'µ − ``` <b>'\n  FROM t WHERE n <= :most";
        Results first = brief(Experiment.of("sql", postgres().set("work_mem", "5MB")))
                .workload(Queries.of("q1", sql).setup(setup).param("most", 6))
                .baseline("A")
                .variant("B", Setting.of("enable_seqscan", "off"))
                .seed(4711)
                .run();
        for (String export : List.of(first.toText(), first.toMarkdown())) {
            assertThat(export)
                    .contains(
                            sql.indent(12).stripTrailing(),
                            "CREATE TABLE t",
                            ".set(\"work_mem\", \"5MB\")",
                            ".param(\"most\", 6)",
                            "Seed: 4711",
                            "measure 300 ms",
                            "B: treatment: Setting.of(\"enable_seqscan\", \"off\")")
                    .containsPattern("Build: PostgreSQL [\\d.]+.*, hash \\p{XDigit}{8}");
        }
        assertThat(first.toMarkdown()).endsWith("\n````\n");
        Files.delete(setup);

        Experiment again = Experiment.from(sent(first));
        assertThat(again.plan().toString()).contains("FROM t WHERE n <= :most", "the run's copy is used", "round 1");
        Results second = again.rounds(2).run();
        assertThat(second.seed()).isEqualTo(4711);
        assertThat(second.figures("B", "rows")).containsExactly(6, 6);
        assertThat(found(second, "B, query=q1", "enable_seqscan"))
                .isNotEmpty()
                .allMatch(value -> value.startsWith("off"));
        assertThat(Experiment.from(second, postgres().set("work_mem", "6MB"))
                        .rounds(1)
                        .run()
                        .toText())
                .contains(".set(\"work_mem\", \"6MB\")");
        assertThatThrownBy(() -> again.variant("C")).hasMessageContaining("keeps its workload and its variants");
    }

    @Test
    void neitherLoadingNorPlanningRunsAnothersCommands() throws IOException {
        Path log = folder.resolve("log");
        Path flag = folder.resolve("flag");
        Results first = brief(Experiment.of("commands"))
                .workload(Program.shell("echo timed >>" + log).prepare("echo prepared >>" + log))
                .baseline("A")
                .variant(
                        "B",
                        Custom.named("flag")
                                .apply("touch " + flag)
                                .verify("echo verified >>" + log + "; test -e " + flag)
                                .undo("rm -f " + flag))
                .run();
        Results theirs = sent(first);
        Files.delete(log);
        theirs.render();
        assertThat(Experiment.from(theirs).plan().toString())
                .contains("echo timed", "echo prepared", "echo verified", "rm -f", "with your rights");
        assertThat(log).doesNotExist();
        assertThat(statuses(Experiment.from(theirs).run())).isEqualTo(Map.of("A", "complete", "B", "complete"));
        assertThat(log).content().contains("timed", "prepared", "verified");
    }

    @Test
    void norDoesPlanningRunWhatAScriptHolds() throws IOException {
        Path log = folder.resolve("log");
        Results theirs = sent(brief("script")
                .workload(Pgbench.script("SELECT 1").setup("\\! touch " + log))
                .baseline("A")
                .run());
        Files.delete(log);
        assertThat(Experiment.from(theirs).plan().toString()).contains("\\! touch");
        assertThat(log).doesNotExist();
    }

    @Test
    void aRunBringsItsPatchAndKeepsItsCommit() throws IOException {
        TestRepository repository = new TestRepository(folder.resolve("spin")).write("spin.c", TestRepository.SPIN);
        String commit = repository.commit("first");
        Path patch = repository.replace("spin.c", "WORK 20", "WORK 10").diff(folder.resolve("less.patch"));
        Source source = Source.git(repository.directory)
                .build(TestRepository.COMPILE)
                .at("master")
                .fixedLayout();
        Results first = brief(Experiment.of("patch"))
                .workload(Program.of("spin"))
                .baseline("A", Build.from(source))
                .variant("B", Build.from(source.patch(patch)))
                .run();
        assertThat(first.toText()).contains(commit, "+#define WORK 10");
        Files.writeString(patch, "something else");
        repository.commit("the branch moves on");
        Results second = Experiment.from(sent(first)).run();
        assertThat(statuses(second)).isEqualTo(Map.of("A", "complete", "B", "complete"));
        assertThat(second.evidence().stringColumn("expected").asSet())
                .isEqualTo(first.evidence().stringColumn("expected").asSet());
    }
}

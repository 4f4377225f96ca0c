package dev.benchbook.system.program;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.treatment.Env;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each variant is measured on what its own prepare(...) has made. */
@Tag("server")
class PrepareTest extends LeakCheckingFixture {
    private Program prints(String file, String prepare) {
        return Program.of("cat", file).directory(folder).prepare(prepare).metric("level", "", "(\\d+)");
    }

    private static Experiment twice(Program program) {
        return Experiment.of("prepare")
                .workload(program)
                .warmup(Duration.ZERO)
                .measure(ofMillis(10))
                .rounds(2);
    }

    @Test
    void levelsThatWriteOneFileArePreparedBeforeEachTrial() {
        Results results =
                twice(prints("out", "echo {n} > out")).sweep("n", 1, 2).run();
        assertThat(results.figures("n=1", "level")).containsExactly(1, 1);
        assertThat(results.figures("n=2", "level")).containsExactly(2, 2);
        assertThat(results.method()).contains("overwrites another's files");
    }

    @Test
    void aVariableReachesAScriptThatReadsItAndNoOther() throws IOException {
        Files.writeString(folder.resolve("make.sh"), "echo $LEVEL$OTHER_ONE > out; echo >> log");
        Results results = twice(prints("out", "sh make.sh"))
                .baseline("A", Env.of("LEVEL", 1))
                .variant("B", Env.of("LEVEL", 2))
                .run();
        assertThat(results.figures("A", "level")).containsExactly(1, 1);
        assertThat(results.figures("B", "level")).containsExactly(2, 2);

        Files.delete(folder.resolve("log"));
        twice(prints("out", "sh make.sh"))
                .everywhere(Env.of("LEVEL", 1))
                .baseline("A")
                .variant("B", Env.of("OTHER", 2))
                .run();
        assertThat(folder.resolve("log")).hasSize(1);
    }

    @Test
    void levelsWithFilesOfTheirOwnArePreparedOnce() {
        Results results = twice(prints("out{n}", "mkdir once{n} && echo {n} > out{n}"))
                .sweep("n", 1, 2)
                .run();
        assertThat(results.figures("n=1", "level")).containsExactly(1, 1);
        assertThat(results.method()).doesNotContain("prepare");
    }

    @Test
    void aPreparationThatFindsNothingToDoIsRefused() {
        assertThatThrownBy(twice(prints("out", "[ -e out ] || echo {n} > out")).sweep("n", 1, 2)::run)
                .hasMessageContaining("changed no file");
    }

    @ParameterizedTest
    @CsvSource({
        "make -C src > log, did not build a again",
        "mkdir -p data; touch data/$LEVEL, in place",
        "make -B -C src, ''"
    })
    void whatWasMadeForAnotherVariantIsNotMeasured(String prepare, String refusal) throws IOException {
        Path source = Files.createDirectory(folder.resolve("src"));
        Files.writeString(source.resolve("a.c"), "#include <stdio.h>\nint main(void) { printf(\"%d\", V); }");
        Files.writeString(source.resolve("Makefile"), "a: a.c\n\t$(or $(BENCHBOOK_CC),cc) -DV=$(LEVEL) -o a a.c\n");
        Experiment experiment = twice(Program.of("src/a", "data")
                        .directory(folder)
                        .prepare(prepare)
                        .metric("level", "", "(\\d+)"))
                .baseline("A", Env.of("LEVEL", 1))
                .variant("B", Env.of("LEVEL", 2));
        if (refusal.isEmpty()) {
            assertThat(experiment.run().compare("B").ratio()).isCloseTo(2, within(1e-9));
        } else {
            assertThatThrownBy(experiment::run).hasMessageContaining(refusal);
        }
    }

    @Test
    void clientsOfPostgresThatShareAPreparedFileAreRefused() {
        assertThatThrownBy(brief(Experiment.of("clients", postgres()))
                        .workload(prints("out", "echo {n} > out"))
                        .sweep("n", 1, 2)::run)
                .hasMessageContaining("overwrites");
    }
}

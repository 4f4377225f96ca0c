package dev.benchbook.kernel.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.experiment.Cells;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.testing.TestRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class UsageTest {
    private static String java(String line) {
        SideOptions sides = new SideOptions();
        RunOptions run = new RunOptions();
        new CommandLine(sides).addMixin("run", run).parseArgs(Loads.words(line).toArray(String[]::new));
        run.check(sides.areCommands());
        Experiment experiment =
                run.addTo(new Sides(sides, run.warmupRuns(), _ -> {}).experiment(new HashMap<>()), sides);
        return Cells.of(experiment).replaceAll("\n +", "").replaceAll("\\.(warmup|measure)\\(\\w+\\(\\d+\\)\\)", "");
    }

    @Test
    void postgresHasItsOwnBuildCommand(@TempDir Path folder) throws IOException {
        TestRepository repository = new TestRepository(folder).write("configure", "");
        repository.commit("first");
        assertThat(java("--pgbench '-N -T 9' --git HEAD master --repo " + folder))
                .contains(".build(\"./configure");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a b                                   | .baseline("a", Program.shell("a")).variant("b", Program.shell("b")).within(ofMinutes(1)).atLeast(5)
            a a --within 1.5m                     | .baseline("a (1)").variant("a (2)").within(ofSeconds(90))
            a --huge-pages off,2MB                | .variant("huge pages 2MB", HugePages.of("2MB"))
            'a {n}' -P n 1 2 -D 0.5               | .sweep("n", 1, 1.5, 2.0)
            a b -S 'bash -e' --fail-if-slower .5% | Program.of("bash", "-e", "-c", "b")).within(ofMinutes(1)).atLeast(5).gate(0.005)
            --pgbench /a /b                       | .workload(Pgbench.tpcb()).baseline("/a", Build.at("/a"))
            --pgbench -S --pgbench -N             | .variant("-N", Pgbench.simpleUpdate())
            """)
    void optionsMakeAnExperiment(String line, String expected) {
        assertThat(java(line)).contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a                                 | only one side
            a b c --env X=1 --env X=2         | makes 3 sides, and --env X has 2 values
            a b --env X                       | NAME=VALUE
            a b --fail-if-slower 2            | like 2%
            a b --fail-if-slower 0%           | above 0
            a b --within 60                   | with its unit
            a b --build make                  | go with --git
            a b --set work_mem=1MB            | Add --pgbench
            a -P n 1 2 -D 0                   | more than 1000
            --pgbench '-S --frob' /a /b       | Unknown option
            --pgbench -S /a /b --warmup 3     | Give a time
            """)
    void mistakesAreNamed(String line, String message) {
        assertThatThrownBy(() -> java(line)).isInstanceOf(BadUsage.class).hasMessageContaining(message);
    }
}

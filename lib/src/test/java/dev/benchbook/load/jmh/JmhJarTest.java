package dev.benchbook.load.jmh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.process.Command;
import dev.benchbook.system.jvm.BenchmarkCompiler;
import dev.benchbook.workload.Jmh;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tech.tablesaw.api.Table;

@Tag("server")
class JmhJarTest extends LeakCheckingFixture {
    private static final String SOURCE = """
        @State(Scope.Thread) @OutputTimeUnit(TimeUnit.SECONDS) @Fork(jvmArgs = "-Xmx32m")
        public class Naps {
            @State(Scope.Thread) public static class Sized { @Param({"1", "2"}) int a; @Param({"x", "y"}) String b; }
            @Benchmark public void rate() throws Exception { Thread.sleep(%1$d); }
            @Benchmark @BenchmarkMode(Mode.AverageTime) public void time() throws Exception { Thread.sleep(2 * %1$d); }
            @Benchmark public void sized(Sized sized) {}
            @Benchmark public void %2$s() {}
        }
        """;

    private Jmh jar(int millis, String own) {
        Path classes = BenchmarkCompiler.compile(
                        (JmhSpec) Jmh.source(SOURCE.formatted(millis, own)).spec(),
                        Runtime.version().feature())
                .classes();
        Path jar = folder.resolve(own + " build.jar");
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "cf",
                        jar.toString(),
                        "-C",
                        classes.toString(),
                        "cell",
                        "-C",
                        classes.toString(),
                        "META-INF");
        return Jmh.jar(jar);
    }

    @Test
    void theBenchmarksThatBothJarsHaveAreScoredAlikeAndAveraged() {
        Results results = brief(Experiment.of("jars"))
                .warmup(Duration.ZERO)
                .gate(9)
                .baseline("old", jar(50, "dropped").filter("rate|time|dropped"))
                .variant("new", jar(100, "added").filter("rate|time|added"))
                .run();

        Table table = results.benchmarks();
        assertThat(table.stringColumn("benchmark").asList())
                .containsExactly("Naps.rate", "Naps.time", "geometric mean");
        assertThat(results.metrics().getString(0, "unit")).isEqualTo("ops/s");
        assertThat(table.doubleColumn("baseline_score").get(1))
                .as("calls of at least 100 ms, in a second")
                .isBetween(1.0, 10.01);
        assertThat(table.doubleColumn("score").get(1)).isBetween(1.0, 5.01);
        assertThat(results.compare("new").ratio())
                .isCloseTo(
                        Math.sqrt(table.doubleColumn("ratio").get(0)
                                * table.doubleColumn("ratio").get(1)),
                        within(1e-9));
        assertThat(results.toString())
                .contains(
                        "geometric mean of 2 benchmarks",
                        "Naps.dropped (in old), Naps.added (in new)",
                        "Undecided: only the baseline has Naps.dropped.");
    }

    @Test
    void eachCombinationOfOpenParametersIsAMember() {
        Jmh jar = jar(50, "dropped").filter("sized");
        assertThat(jar.toString())
                .endsWith(": Naps.sized:a=1:b=x, Naps.sized:a=1:b=y, Naps.sized:a=2:b=x, Naps.sized:a=2:b=y");
        assertThat(jar.param("a", 5).toString()).endsWith(": Naps.sized:b=x, Naps.sized:b=y");
        assertThatThrownBy(jar.filter("none")::toString).hasMessageContaining("It has: Naps.dropped");
        assertThatThrownBy(() -> jar.filter("(")).hasMessageContaining("not a regular expression");
        assertThatThrownBy(() -> Jmh.jar(Command.locationOf(Table.class))).hasMessageContaining("lists no benchmark");
        assertThatThrownBy(() -> Jmh.jar(Files.writeString(folder.resolve("text.jar"), "text")))
                .hasMessageContaining("Cannot read");
    }
}

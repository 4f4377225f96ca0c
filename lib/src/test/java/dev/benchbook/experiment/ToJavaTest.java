package dev.benchbook.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Definition;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.system.jvm.BenchmarkCompiler;
import dev.benchbook.treatment.Env;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Jvm;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Jmh;
import dev.benchbook.workload.Program;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** Seeded experiments are written as cells, which are compiled and run. */
class ToJavaTest extends ExperimentFixture {
    private List<Definition> defined(List<String> cells) throws Exception {
        StringBuilder source = new StringBuilder();
        Stream.of("experiment", "workload", "treatment", "postgres", "probe", "source", "system.service")
                .forEach(name -> source.append("import dev.benchbook." + name + ".*;"));
        source.append("import module java.base; import static java.time.Duration.*; public class Written {");
        IntStream.range(0, cells.size())
                .forEach(i -> source.append("public static Experiment cell" + i + "() throws Exception {\n"
                        + cells.get(i) + "return experiment; }\n"));
        Path file = Files.writeString(folder.resolve("Written.java"), source + "}");
        assertThat(javax.tools.ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", file.toString()))
                .isZero();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            List<Definition> definitions = new ArrayList<>();
            for (int i = 0; i < cells.size(); i++) {
                definitions.add(((Experiment) loader.loadClass("Written")
                                .getMethod("cell" + i)
                                .invoke(null))
                        .definition());
            }
            return definitions;
        }
    }

    @Test
    void theCellDefinesTheSameExperiment() throws Exception {
        List<Definition> originals = new ArrayList<>();
        RandomExperiments random = new RandomExperiments();
        int refusals = 0;
        while (originals.size() < 150) {
            try {
                originals.add(random.experiment(originals.size()).definition());
            } catch (BenchbookException refused) {
                assertThat(++refusals)
                        .as("designs whose parts do not go together")
                        .isLessThan(100_000);
            }
        }
        List<String> cells = originals.stream().map(Cells::of).toList();
        assertThat(originals.stream()
                        .flatMap(one -> one.variants().stream())
                        .flatMap(one -> one.treatments().stream())
                        .map(TreatmentSpec::subject)
                        .distinct())
                .hasSizeGreaterThanOrEqualTo(22);
        List<Definition> again = defined(cells);
        IntStream.range(0, cells.size())
                .forEach(i -> assertThat(again.get(i).equals(originals.get(i)))
                        .as(StringUtils.abbreviate(cells.get(i), 5000))
                        .isTrue());
    }

    @Test
    void aCellReadsAsItWouldBeTyped() {
        assertThat(Cells.of(Experiment.of("pages", Postgres.find().set("shared_buffers", "1GB"))
                        .workload(Jdbc.selectOnly().scale(50))
                        .baseline("4 kB", HugePages.off())
                        .variant("2 MB", HugePages.of("2MB"))
                        .sweep("clients", 1, 4)
                        .definition()))
                .endsWith("""
                        var experiment = Experiment.of("pages", Postgres.find().set("shared_buffers", "1GB"))
                            .workload(Jdbc.selectOnly().scale(50))
                            .baseline("4 kB", HugePages.off())
                            .variant("2 MB", HugePages.of("2MB"))
                            .sweep("clients", 1, 4)
                            .measure(ofSeconds(8))
                            .rounds(8);
                        """);
    }

    @Test
    void aCellBringsTheFilesThatDifferHereAndOverwritesNone() throws Exception {
        Path schema = Files.writeString(folder.resolve("schema.sql"), "CREATE TABLE mine ();\n");
        Path conf = Files.writeString(folder.resolve("x.conf"), "app.name = 'it''s \\\\'\n");
        Definition original = Experiment.of("e", Postgres.find().conf(conf))
                .workload(Jdbc.script("SELECT 1").setup(schema))
                .baseline("A")
                .definition();
        List<Definition> again = defined(Stream.of("mine", "theirs")
                .map(table ->
                        Cells.of(original, new Run.Input(schema.toString(), "", "CREATE TABLE " + table + " ();\n")))
                .toList());
        assertThat(again.getFirst()).isEqualTo(original);
        Path copy =
                Path.of(((Transactions) again.getLast().variants().getFirst().workload())
                        .data()
                        .setups()
                        .getFirst()
                        .setupFile());
        assertThat(copy).hasContent("CREATE TABLE theirs ();");
        assertThat(schema).hasContent("CREATE TABLE mine ();");
        FileUtils.deleteDirectory(copy.getParent().toFile());
    }

    @Test
    void aCellTakesTheHomeAndTheSecretsFromWhereItRuns() throws Exception {
        Definition stored = Experiment.of("e")
                .workload(Program.shell("‹home›/bin/x \"‹home›\"\nexit"))
                .baseline("A", Env.of("V", "‹secret:path:12ab›"))
                .definition();
        Variant variant =
                defined(List.of(Cells.of(stored))).getFirst().variants().getFirst();
        assertThat(((ProgramSpec) variant.workload()).command())
                .containsExactly("%1$s/bin/x \"%1$s\"\nexit".formatted(System.getProperty("user.home")));
        assertThat(variant.treatments())
                .containsExactly(Env.of("V", System.getenv("PATH")).spec());
        assertThatThrownBy(() -> defined(List.of(Cells.of(stored).replace("\"PATH\"", "\"NOT_SET\""))))
                .rootCause()
                .hasMessageContaining("did not store it");
    }

    @Test
    void eachSecretHasAVariableOfItsOwnInTheOrderOfUse() {
        Definition stored = Experiment.of("e")
                .workload(Program.of("true"))
                .baseline("A", Env.of("V", "‹secret:API_TOKEN:ffff›"))
                .variant("B", Env.of("V", "‹secret:API_TOKEN:0000›"), Env.of("W", "‹secret:api_token:1111›"))
                .definition();
        assertThat(Cells.of(stored))
                .containsSubsequence(
                        "secret1 =",
                        "\"API_TOKEN_1\"",
                        "secret2 =",
                        "\"API_TOKEN_2\"",
                        "secret3 =",
                        "\"API_TOKEN_3\"",
                        "\"V\", secret1",
                        "\"V\", secret2",
                        "\"W\", secret3");
    }

    @Test
    void benchmarksAndTheirSuitesComeBack() throws Exception {
        Jmh source = Jmh.source("""
                public class B {
                    @State(Scope.Thread) public static class S { @Param({"1", "2"}) int a; @Param({"x", "y"}) String b; }
                    @Benchmark public void one(S s) {}
                    @Benchmark public void two(S s) {}
                    @Benchmark public void twofold(S s) {}
                }
                """);
        Jmh jar = Jmh.jar(BenchmarkCompiler.compile(
                        (JmhSpec) source.spec(), Runtime.version().feature())
                .classes());
        Experiment start = Experiment.of("e").warmup(Duration.ZERO);
        List<Definition> originals = Stream.of(
                        start.workload(source.param("a", 2)).sweep("benchmark", "one", "two"),
                        start.workload(jar.filter("one|two$").param("a", 5))
                                .baseline("A")
                                .variant(
                                        "B", Jvm.at(System.getProperty("java.home")), Jvm.options("-Xmx1g", "-Da=b c")),
                        start.workload(jar).baseline("A").sweep("a", 3, 4),
                        start.baseline("A", jar.benchmark("one")).variant("B", jar.benchmark("two")),
                        start.baseline("A", jar.filter("one").param("a", 1).param("b", "x")))
                .map(Experiment::definition)
                .toList();
        assertThat(defined(originals.stream().map(Cells::of).toList())).isEqualTo(originals);
    }
}

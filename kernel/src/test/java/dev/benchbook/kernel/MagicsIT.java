package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MagicsIT extends SharedKernel {
    @Test
    void commandsRunBetweenJavaAndFailLoudly() {
        assertThat(kernel.run("System.out.println(1);\n!echo $((6 * 7))\nSystem.out.println(3);").stream("stdout"))
                .isEqualTo("1\n42\n3\n");
        Kernel.Outcome failed = kernel.run("%%bash\nfor x in a b; do echo $x; done >&2\nexit 3");
        assertThat(failed.stream("stderr")).isEqualTo("a\nb\n");
        assertThat(failed.traceback()).contains("status 3");
    }

    @Test
    void javaThatLooksLikeAMagicIsJava() {
        assertThat(kernel.value("\"\"\"\n%d rows\n!\"\"\".formatted(3)")).isEqualTo("3 rows\n!");
        assertThat(kernel.value("int d = 4; int m = 10\n%d;\n/*\n%vars\n*/ m")).isEqualTo("2");
        assertThat(kernel.value("boolean off = false;\nboolean on =\n!off;\non"))
                .isEqualTo("true");
        assertThat(kernel.value("!off")).isEqualTo("true");
    }

    @Test
    void timeKeepsTheResultAndTheLineNumbers() {
        Kernel.Outcome timed = kernel.run("%%time\n6 * 7");
        assertThat(timed.result("text/plain")).isEqualTo("42");
        assertThat(timed.stream("stdout")).startsWith("Wall time: ");
        assertThat(kernel.run("%%time\n1;\nnothing").traceback()).startsWith("line 3");
    }

    @Test
    void varsAndHelpAreTables() {
        assertThat(kernel.value("long[] sizes = {1, 2};\n%vars")).containsPattern("sizes +long\\[] +\\[1, 2]");
        assertThat(kernel.value("%help")).contains("%maven", "%%bash", "%load");
    }

    @Test
    void aMisspeltMagicGetsASuggestionBeforeAnythingRuns() {
        Kernel.Outcome outcome = kernel.run("System.out.print(1);\n%mavne x");
        assertThat(outcome.traceback()).contains("line 2", "Did you mean %maven?");
        assertThat(outcome.stream("stdout")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "windows-1252"})
    void loadRunsAFileAsEditorsSaveIt(String charset) throws IOException {
        Files.writeString(
                folder.resolve("my code.java"), "String unit() {\r\n return \"µs\"; }\r\n", Charset.forName(charset));
        assertThat(kernel.value("%load my code.java\nunit()")).isEqualTo("µs");
    }

    @Test
    void classpathAddsAFolderOfClasses() throws IOException {
        Path source = Files.writeString(
                folder.resolve("Extra.java"),
                "package extra; public class Extra { public static void quit() { System.exit(1); } }");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-d", folder.resolve("classes").toString(), source.toString()))
                .isZero();
        assertThat(kernel.run("%classpath classes\nextra.Extra.quit();").traceback())
                .contains("System.exit was called");
        assertThat(kernel.run("%classpath nowhere/*.jar").traceback()).contains("Nothing is at nowhere/*.jar");
    }

    private static List<String> completions(String code) {
        return kernel.ask("complete", Map.of("code", code, "cursor_pos", code.length()))
                .reply()
                .path("matches")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    @Test
    void aJmhCellHasCompletionAndHelpForJmhsNames() {
        assertThat(completions("%%jmh b\n@Bench")).contains("Benchmark", "BenchmarkMode");
        assertThat(completions("%%jmh b\n@State(Scope.T")).containsExactly("Thread");
        assertThat(completions("%%jmh b\nclass B { void f(Blackhole hole) { hole.cons"))
                .contains("consume(");
        assertThat(completions("%%jmh b\nclass B { int f() { return Math.ab")).contains("abs(");
        assertThat(completions("Blackho")).isEmpty();
        assertThat(kernel.ask("inspect", Map.of("code", "%%jmh b\n@Warmup(time = 1)", "cursor_pos", 11))
                        .reply()
                        .toString())
                .contains("unless the experiment sets");
    }

    @Test
    void pdocKnowsAMethodByItsClass() {
        assertThat(kernel.run("%pdoc Experiment.sweep").reply().toString())
                .contains("each value of a workload parameter");
    }
}

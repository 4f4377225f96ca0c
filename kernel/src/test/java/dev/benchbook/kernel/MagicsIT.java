package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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

    @Test
    void mavenResolvesDependenciesFromTheRepositoryInTheUsersSettings(@TempDir Path home) throws IOException {
        publish(
                home,
                "top",
                "<dependencies><dependency><groupId>own</groupId><artifactId>base</artifactId><version>1</version></dependency></dependencies>");
        publish(home, "base", "");
        Files.writeString(
                Files.createDirectory(home.resolve(".m2")).resolve("settings.xml"),
                "<settings><mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>"
                        + home.resolve("repository").toUri() + "</url></mirror></mirrors></settings>");
        try (Kernel own = new Kernel(home, "-Duser.home=" + home)) {
            assertThat(own.value("int kept = 1;\n%maven own:top:1\nbase.Part.name() + top.Part.name() + kept"))
                    .isEqualTo("basetop1");
            assertThat(own.run("%maven own:absent:1").traceback())
                    .contains("Cannot fetch own:absent:1")
                    .doesNotContain("    at ");
            assertThat(own.run("%maven own").traceback()).contains("does not name a library");
        }
    }

    private static void publish(Path home, String name, String more) throws IOException {
        Path at = Files.createDirectories(home.resolve("repository/own/" + name + "/1"));
        Files.writeString(
                at.resolve(name + "-1.pom"),
                "<project><modelVersion>4.0.0</modelVersion><groupId>own</groupId><artifactId>" + name
                        + "</artifactId><version>1</version>" + more + "</project>");
        Path source = Files.writeString(
                home.resolve("Part.java"),
                "package " + name + "; public class Part { public static String name() { return \"" + name + "\"; } }");
        ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", home.toString(), source.toString());
        java.util.spi.ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", at.resolve(name + "-1.jar").toString(), "-C", home.toString(), name);
    }
}

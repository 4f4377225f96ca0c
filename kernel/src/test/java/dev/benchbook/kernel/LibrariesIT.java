package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Adding libraries, from a repository in a folder. */
class LibrariesIT {
    @TempDir
    Path home;

    private Kernel kernel;

    @BeforeEach
    void start() throws IOException {
        publish("base", 1, "");
        publish("base", 2, "");
        publish("top", 1, "<dependencies>" + dependency("base", "1", "") + "</dependencies>");
        settings("central");
        kernel = new Kernel(home, "-Duser.home=" + home, Kernel.WITHOUT_C2);
    }

    @AfterEach
    void stop() {
        kernel.close();
    }

    /** Sends requests for Maven Central to a folder. */
    private void settings(String folder) throws IOException {
        Files.writeString(
                Files.createDirectories(home.resolve(".m2")).resolve("settings.xml"),
                "<settings><mirrors><mirror><id>own</id><mirrorOf>central</mirrorOf><url>"
                        + Files.createDirectories(home.resolve(folder)).toUri()
                        + "</url></mirror></mirrors></settings>");
    }

    private static String dependency(String name, String version, String more) {
        return "<dependency><groupId>own</groupId><artifactId>" + name + "</artifactId><version>" + version
                + "</version>" + more + "</dependency>";
    }

    private void publish(String name, int version, String more) throws IOException {
        Path at = Files.createDirectories(home.resolve("repository/own/" + name + "/" + version));
        Files.writeString(
                at.resolve(name + "-" + version + ".pom"),
                "<project><modelVersion>4.0.0</modelVersion><groupId>own</groupId><artifactId>" + name
                        + "</artifactId><version>" + version + "</version>" + more + "</project>");
        if (more.contains("<packaging>pom")) {
            return;
        }
        Path source = Files.writeString(
                home.resolve("Part.java"),
                "package " + name + "; public class Part { public static String name() { return \"" + name + version
                        + "\"; } }");
        ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", home.toString(), source.toString());
        java.util.spi.ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "cf",
                        at.resolve(name + "-" + version + ".jar").toString(),
                        "-C",
                        home.toString(),
                        name);
    }

    @Test
    void mavenResolvesDependenciesFromTheRepositoryInTheUsersSettings() throws IOException {
        settings("repository");
        assertThat(kernel.value("int kept = 1;\n%maven own:top:1\nbase.Part.name() + top.Part.name() + kept"))
                .isEqualTo("base1top11");
        assertThat(kernel.run("%maven own:absent:1").traceback())
                .contains("Cannot fetch own:absent:1")
                .doesNotContain("    at ");
        assertThat(kernel.run("%maven own").traceback()).contains("does not name a library");

        Kernel.Outcome second = kernel.run("%maven own:base:2\nbase.Part.name()");
        assertThat(second.result("text/plain")).isEqualTo("base1");
        assertThat(second.stream("stderr")).contains("base-2.jar has classes that base-1.jar already provides");
        assertThat(second.stream("stdout")).isEmpty();
    }

    @Test
    void anAddedServiceDoesNotFindTheKernelsProviders() throws IOException {
        Path api = Files.copy(
                Kernel.JARS
                        .toFile()
                        .listFiles((_, name) -> name.startsWith("slf4j-api"))[0]
                        .toPath(),
                home.resolve("api.jar"));
        kernel.value("%classpath " + api);
        assertThat(kernel.value("ServiceLoader.load(org.slf4j.spi.SLF4JServiceProvider.class).stream().count()"))
                .isEqualTo("0");
    }

    @Test
    void aPomOnlyLibraryGetsAHintThatWorks() throws IOException {
        publish("all", 1, "<packaging>pom</packaging><dependencies>" + dependency("base", "2", "") + "</dependencies>");
        kernel.value("%mavenRepo ours " + home.resolve("repository").toUri());
        String hint = StringUtils.substringAfter(kernel.run("%maven own:all:1").traceback(), "write ");
        assertThat(kernel.value(hint + "\nbase.Part.name()")).isEqualTo("base2");
    }

    @Test
    void aPomIsTakenInPartsOrWhole() throws IOException {
        assertThat(kernel
                        .run("%%loadFromPOM\n<repository><id>ours</id><url>"
                                + home.resolve("repository").toUri() + "</url></repository>\n"
                                + "<properties><v>2</v></properties>" + dependency("base", "${v}", "")
                                + dependency("top", "1", "<scope>test</scope>"))
                        .stream("stdout"))
                .isEqualTo("Added base-2.jar\n");
        Files.writeString(
                home.resolve("pom.xml"),
                "\ufeff<?xml version=\"1.0\"?>\r\n<project xmlns=\"http://maven.apache.org/POM/4.0.0\"><name>é &amp; x</name><dependencies>"
                        + dependency("top", "1", "") + "</dependencies></project>");
        assertThat(kernel.value("%loadFromPOM pom.xml\nbase.Part.name() + top.Part.name()"))
                .isEqualTo("base2top1");
        assertThat(kernel.run("%%loadFromPOM\n" + dependency("top", "", "")).traceback())
                .contains("Cannot read the POM", "version");
    }

    @Test
    void addedJarsAreSeenWhereverACellsCodeRuns() {
        kernel.value(
                "Thread.startVirtualThread(() -> {}).join(); CompletableFuture.runAsync(() -> {}, ForkJoinPool.commonPool()).get();");
        kernel.value("%jars repository/**/top-*.jar repository/own/base/2");
        assertThat(kernel.value("System.getProperty(\"java.class.path\")")).contains("top-1.jar", "base-2.jar");
        String lookUp = "Thread.currentThread().getContextClassLoader().getResource(\"top/Part.class\") != null";
        assertThat(kernel.value("CompletableFuture.supplyAsync(() -> " + lookUp + ", ForkJoinPool.commonPool()).get()"))
                .isEqualTo("true");
        assertThat(kernel.value("IntStream.range(0, 1000).parallel().allMatch(_ -> " + lookUp + ")"))
                .isEqualTo("true");
        assertThat(kernel.run("%jars nowhere").traceback()).contains("Nothing is at nowhere");
    }
}

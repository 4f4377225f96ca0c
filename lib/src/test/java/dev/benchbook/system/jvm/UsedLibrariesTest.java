package dev.benchbook.system.jvm;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.process.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.Table;

class UsedLibrariesTest {
    @TempDir
    Path folder;

    private Path library(String name, String source, Path... uses) throws IOException {
        Path root = Files.createDirectories(folder.resolve(name));
        Path file =
                Files.writeString(folder.resolve("C.java"), "package " + name + "; public class C { " + source + " }");
        String classPath = Stream.of(uses).map(Path::toString).collect(joining(":"));
        assertThat(javax.tools.ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", root.toString(), "-cp", classPath, file.toString()))
                .isZero();
        return root;
    }

    @Test
    void aBenchmarkTakesOnlyWhatItCanReach() throws IOException {
        Path indirect = library("indirect", "");
        Path direct = library("direct", "Object next = new indirect.C();", indirect);
        Path reflected = library("reflected", "");
        Path driver = library("driver", "");
        Files.writeString(
                Files.createDirectories(driver.resolve("META-INF/services")).resolve("java.sql.Driver"), "driver.C");
        Path unrelated = Command.locationOf(Table.class);
        List<Path> offered = List.of(unrelated, indirect, direct, reflected, driver);

        assertThat(UsedLibraries.of(library("alone", ""), List.of(), offered)).isEmpty();
        Path benchmark = library(
                "cell",
                "direct.C field; String name = \"reflected.C\"; int wait = java.sql.DriverManager.getLoginTimeout();",
                direct);
        assertThat(UsedLibraries.of(benchmark, List.of(), offered))
                .containsExactly(indirect, direct, reflected, driver);
    }
}

package dev.benchbook.kernel;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A package may import those on its own line and below. */
    private static final List<String> LAYERS = List.of(
            "kernel.cli",
            "kernel.session",
            "kernel.magic",
            "kernel.shell",
            "kernel.transport kernel.message",
            "",
            "experiment",
            "launch bisect",
            "worker",
            "treatment workload",
            "workload.jdbc workload.pgbench workload.memory workload.program workload.jmh workload.query",
            "workload.script workload.tpcc",
            "workload.sql",
            "load",
            "probe",
            "system.postgres",
            "system",
            "source",
            "postgres",
            "host",
            "process",
            "analysis formats",
            "store chart stats slice",
            "model display");

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dev.benchbook");

    private static int layer(JavaClass type) {
        String name = type.getPackageName().replaceFirst("^dev\\.benchbook\\.?", "");
        return IntStream.range(0, LAYERS.size())
                .filter(i -> List.of(LAYERS.get(i).split(" ")).contains(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no layer for " + type));
    }

    @Test
    void importsPointOneWay() {
        assertThat(CLASSES.size()).isGreaterThan(200);
        assertThat(CLASSES.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.benchbook")
                                && layer(use.getTargetClass()) < layer(use.getOriginClass())))
                .isEmpty();
        SlicesRuleDefinition.slices()
                .matching("dev.benchbook.(**)")
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
        ArchRuleDefinition.noClasses()
                .that()
                .resideOutsideOfPackage("..kernel..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jdk.jshell..", "org.zeromq..")
                .check(CLASSES);
        ArchRuleDefinition.noClasses()
                .that()
                .resideInAPackage("..kernel.shell..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.fasterxml..", "org.zeromq..", "..kernel.message..", "..kernel.transport..")
                .check(CLASSES);
    }

    @Test
    void theWorkerKnowsNoKindOfSystemOrLoad() {
        ArchRuleDefinition.noClasses()
                .that()
                .resideInAnyPackage("..worker..", "..slice..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.benchbook..postgres", "dev.benchbook.workload.*", "java.sql..")
                .check(CLASSES);
    }

    @Test
    void theDocsListEveryPublicTypeThatIsNotMarkedInternal() throws IOException {
        List<String> api = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("../lib/src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Matcher type = Pattern.compile("(?m)^public (?:\\w+ )*?(?:class|record|enum|interface) (\\w+)")
                        .matcher(Files.readString(file));
                if (type.find()
                        && !Files.readString(file).substring(0, type.start()).contains("Internal.")) {
                    api.add(type.group(1));
                }
            }
        }
        String table = Files.readString(Path.of("../docs/api.md"))
                .lines()
                .filter(line -> line.startsWith("| `"))
                .map(line -> line.split("\\|")[1])
                .collect(joining());
        assertThat(Pattern.compile("`(\\w+)`").matcher(table).results().map(name -> name.group(1)))
                .containsExactlyInAnyOrderElementsOf(api);
    }
}

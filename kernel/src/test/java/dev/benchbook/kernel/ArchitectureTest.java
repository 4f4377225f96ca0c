package dev.benchbook.kernel;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import dev.benchbook.analysis.Verdict;
import dev.benchbook.host.Host;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.postgres.Server;
import dev.benchbook.system.Instance;
import dev.benchbook.system.SystemUnderTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A package may import those on its own line and below. */
    private static final List<String> LAYERS = List.of(
            "kernel.cli",
            "kernel.session kernel.compare",
            "kernel.magic",
            "kernel.shell",
            "kernel.shell.assistance",
            "kernel.shell.evaluation",
            "kernel.shell.classpath",
            "kernel.shell.interrupt",
            "kernel.shell.output kernel.shell.jdk",
            "kernel.transport kernel.message",
            "",
            "experiment",
            "launch bisect",
            "engine",
            "treatment workload system.registry",
            "load.transactions load.recovery",
            "load.jdbc load.pgbench load.memory load.program load.jmh load.query",
            "load.script load.tpcc",
            "load.sql",
            "load",
            "probe",
            "system.service",
            "system.postgres system.program system.jvm system.memory",
            "system.preload",
            "system",
            "source",
            "postgres",
            "host",
            "process",
            "analysis formats",
            "publication",
            "report",
            "inference",
            "diagnostic",
            "store chart stats engine.slice",
            "model.run display",
            "model",
            "model.workload",
            "text failure");

    /** Their packages are part of the public API, and they depend on next to nothing, so any package may use them. */
    private static final List<String> DOCUMENTED_LEAVES =
            List.of(BenchbookException.class.getName(), Verdict.class.getName());

    /** What starts a process or a thread, changes a file, the JVM or the machine, or talks to a server. */
    private static final Pattern ACT = Pattern.compile(String.join(
            "|",
            "java.lang.(ProcessBuilder|Thread|Thread.Builder.*).start\\(.*",
            "java.nio.file.Files.(write|create|delete|move|copy).*",
            "java.nio.file.FileSystem.newWatchService.*",
            "java.lang.System.set.*",
            "java.sql.\\w*Statement.execute.*",
            "org.postgresql.Driver.connect.*",
            "org.zeromq.ZMQ.Socket.bind.*",
            "dev.benchbook.process.Libc.(call|kill).*"));

    /** Calls to the C library that only read. */
    private static final Pattern READ = Pattern.compile(".*\\.(Libc.userId|Affinity.cpusOf)\\(.*");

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

    private static boolean isLeaf(JavaClass type) {
        return DOCUMENTED_LEAVES.contains(type.getBaseComponentType().getName());
    }

    /** The chain of calls by which it comes to act, if it does. */
    private static Optional<String> act(JavaCodeUnit code, Set<JavaCodeUnit> seen) {
        if (!seen.add(code)) {
            return Optional.empty();
        }
        for (JavaCall<?> call : code.getCallsFromSelf()) {
            String target = call.getTarget().getFullName();
            Optional<String> found = ACT.matcher(target).matches()
                    ? Optional.of(target)
                    : call.getTarget()
                            .resolveMember()
                            .filter(_ -> target.startsWith("dev.benchbook")
                                    && !READ.matcher(target).matches())
                            .flatMap(next -> act(next, seen));
            // A lambda that the constructor only makes runs later.
            if (found.isPresent() && !(call.isDeclaredInLambda() && code.isConstructor())) {
                return Optional.of(code.getFullName() + " > " + found.get());
            }
        }
        return Optional.empty();
    }

    @Test
    void constructorsDoNotAct() {
        assertThat(act(CLASSES.get(Server.class).getMethod("query", String.class), new HashSet<>()))
                .as("a method that does")
                .isPresent();
        assertThat(CLASSES.stream()
                        .flatMap(type -> type.getConstructors().stream())
                        .flatMap(constructor -> act(constructor, new HashSet<>()).stream()))
                .isEmpty();
    }

    @Test
    void theHostIsPassedInFromWhereAProcessOrANotebooksCallBegins() {
        assertThat(CLASSES.get(Host.class).getField("LOCAL").getAccessesToSelf().stream()
                        .map(access -> access.getOriginOwner().getName().replaceAll(".*\\.|\\$.*", "")))
                .containsOnly(
                        "Host",
                        "HostSettings",
                        "Worker",
                        "MicrobenchmarkMain",
                        "Undo",
                        "Doctor",
                        "Machine",
                        "MachineMagics",
                        "Alignment",
                        "Reservation");
    }

    @Test
    void noSystemCanBeCastToItsKind() {
        assertThat(CLASSES.stream()
                        .filter(type -> !type.isInterface()
                                && (type.isAssignableTo(Instance.class) || type.isAssignableTo(SystemUnderTest.class))))
                .hasSizeGreaterThanOrEqualTo(10)
                .noneMatch(type -> type.getModifiers().contains(JavaModifier.PUBLIC));
    }

    @Test
    void aServiceIsOnePackageAndALineOfRegistration() {
        assertThat(CLASSES.stream()
                        .filter(type -> !type.getPackageName().endsWith(".service"))
                        .filter(type -> type.getDirectDependenciesFromSelf().stream()
                                .anyMatch(use ->
                                        use.getTargetClass().getPackageName().endsWith("system.service")))
                        .map(JavaClass::getSimpleName))
                .containsExactly("Systems");
    }

    @Test
    void onlyPostgresAndItsLoadsNameItsSettings() throws IOException {
        Pattern setting = Pattern.compile(
                "\"(huge_pages|huge_page_size|shared_buffers|shared_memory_type|shared_preload_libraries|autovacuum|fsync|jit|max_connections)\"");
        Set<String> packages = new HashSet<>();
        try (Stream<Path> files = Files.walk(Path.of("../lib/src/main/java/dev/benchbook"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (setting.matcher(Files.readString(file).replaceAll("(?s)/\\*\\*.*?\\*/", ""))
                        .find()) {
                    packages.add(file.getParent().getFileName().toString());
                }
            }
        }
        assertThat(packages).containsOnly("postgres", "query", "recovery");
    }

    @Test
    void importsPointOneWay() {
        assertThat(CLASSES.size()).isGreaterThan(200);
        assertThat(CLASSES.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.benchbook")
                                && !isLeaf(use.getTargetClass())
                                && layer(use.getTargetClass()) < layer(use.getOriginClass())))
                .isEmpty();
        SlicesRuleDefinition.slices()
                .matching("dev.benchbook.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(
                        DescribedPredicate.alwaysTrue(),
                        DescribedPredicate.describe("a documented leaf", ArchitectureTest::isLeaf))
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
    void theEngineKnowsNoKindOfSystemOrLoad() {
        ArchRuleDefinition.noClasses()
                .that()
                .resideInAnyPackage("..engine..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.benchbook..postgres",
                        "dev.benchbook.load.*",
                        "..system.service",
                        "..system.program",
                        "..system.jvm",
                        "..system.memory",
                        "java.sql..")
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

package dev.benchbook.system.jvm;

import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.text.Spelling;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.instruction.InvokeInstruction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;

/**
 * Internal. The classes of one source or jar, and the benchmarks that JMH found there.
 *
 * @param classes a directory or a jar
 * @param classPath all that a JVM needs to run them
 * @param entries one for each mode of each benchmark
 */
public record CompiledBenchmarks(Path classes, List<Path> classPath, List<BenchmarkListEntry> entries) {
    static CompiledBenchmarks read(Path classes, List<Path> classPath) throws IOException {
        List<BenchmarkListEntry> entries = BenchmarkList.readBenchmarkList(
                new ByteArrayInputStream(BenchmarkJar.read(classes, "META-INF/BenchmarkList")));
        Require.that(
                !entries.isEmpty(),
                "The source has no benchmark. Put @Benchmark on a public method of a public class.");
        return new CompiledBenchmarks(classes, classPath, entries);
    }

    public static String join(List<Path> classPath) {
        return classPath.stream().map(Path::toString).collect(joining(File.pathSeparator));
    }

    public List<String> names() {
        return entries.stream()
                .map(entry -> StringUtils.substringAfterLast(entry.getUsername(), '.'))
                .distinct()
                .sorted()
                .toList();
    }

    /** The benchmark that a workload names. Of several modes, the first in JMH's order counts. */
    public BenchmarkListEntry entry(JmhSpec spec) {
        List<BenchmarkListEntry> matching = entries.stream()
                .filter(entry ->
                        spec.benchmark().isEmpty() || ("." + entry.getUsername()).endsWith("." + spec.benchmark()))
                .sorted(Comparator.comparing(BenchmarkListEntry::getMode))
                .toList();
        Require.that(
                !matching.isEmpty(),
                "There is no benchmark \"" + spec.benchmark() + "\"." + Spelling.suggestion(spec.benchmark(), names())
                        + " There are: " + String.join(", ", names()) + ".");
        List<String> found = matching.stream()
                .map(entry -> StringUtils.substringAfterLast("." + entry.getUserClassQName(), '.') + "."
                        + StringUtils.substringAfterLast(entry.getUsername(), '.'))
                .distinct()
                .sorted()
                .toList();
        Require.that(
                found.size() == 1,
                "There are several benchmarks: " + String.join(", ", found)
                        + ". Choose one with benchmark(name), or sweep(\"benchmark\", ...).");
        BenchmarkListEntry entry = matching.getFirst();
        Require.that(
                !entry.getJvm().hasValue(),
                "@Fork names a JVM, which could not be proved. Use the treatment Jvm.at(home) in its place.");
        return entry;
    }

    /** Each of the benchmark's parameters with its one value. A parameter that only another benchmark has is left out. */
    Map<String, String> parameters(JmhSpec spec) {
        List<String> known = entries.stream()
                .flatMap(entry -> entry.getParams().orElse(Map.of()).keySet().stream())
                .distinct()
                .sorted()
                .toList();
        spec.parameters()
                .keySet()
                .forEach(name -> Require.that(
                        known.contains(name),
                        "The benchmark has no @Param \"" + name + "\"." + Spelling.suggestion(name, known)
                                + (known.isEmpty()
                                        ? " Put @Param on a field of its state."
                                        : " It has: " + String.join(", ", known) + ".")));
        Map<String, String> values = new TreeMap<>();
        entry(spec).getParams().orElse(Map.of()).forEach((name, listed) -> {
            Require.that(
                    spec.parameters().containsKey(name) || (listed.length == 1 && !listed[0].equals(Param.BLANK_ARGS)),
                    "@Param " + name + " has no single value. Choose one with param(\"" + name
                            + "\", value), or run each with sweep(\"" + name + "\", ...).");
            values.put(
                    name,
                    spec.parameters().containsKey(name) ? spec.parameters().get(name) : listed[0]);
        });
        return values;
    }

    /** Whether JMH times each call by itself, to leave out a set-up or tear-down at Level.Invocation. */
    boolean timesEachCall(BenchmarkListEntry entry) {
        byte[] generated = file(
                StringUtils.substringBeforeLast(entry.generatedTarget(), ".").replace('.', '/') + ".class");
        Require.that(
                generated.length > 0,
                classes + " lacks the code that JMH generated for " + entry.getUsername()
                        + ". Build it again from clean.");
        // The loop reads the clock at its start and at its end anyway.
        return ClassFile.of().parse(generated).methods().stream()
                .filter(method -> method.methodName().stringValue().endsWith("_thrpt_jmhStub"))
                .flatMap(method -> method.code().stream())
                .anyMatch(code -> code.elementStream()
                                .filter(step -> step instanceof InvokeInstruction call
                                        && call.name().equalsString("nanoTime"))
                                .count()
                        > 2);
    }

    /** What JMH asks of the JIT for these benchmarks. */
    Stream<String> compilerHints() {
        return new String(file("META-INF/CompilerHints"), StandardCharsets.UTF_8).lines();
    }

    private byte[] file(String name) {
        try {
            return BenchmarkJar.read(classes, name);
        } catch (IOException e) {
            throw new BenchbookException("Cannot read " + classes + " (" + e + "). Build it again.", e);
        }
    }

    /** The binary name of the source's class with this simple name. Any other name is taken to be one already. */
    public String className(String name) {
        if (!Files.isDirectory(classes)) {
            return name;
        }
        return FileUtils.listFiles(classes.toFile(), new String[] {"class"}, true).stream()
                .map(file -> classes.relativize(file.toPath())
                        .toString()
                        .replaceFirst("\\.class$", "")
                        .replace('/', '.'))
                .filter(binary -> ("." + binary.replace('$', '.')).endsWith("." + name))
                .sorted()
                .findFirst()
                .orElse(name);
    }
}

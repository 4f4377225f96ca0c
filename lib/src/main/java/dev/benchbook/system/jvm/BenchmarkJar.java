package dev.benchbook.system.jvm;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.model.workload.WorkloadSpec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.lang3.StringUtils;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;

/** Internal. A jar that JMH's generator has been run on, with the benchmarks that it lists. */
public record BenchmarkJar(Path file, List<BenchmarkListEntry> entries) {
    private static final int MOST_COMBINATIONS = 10_000;

    public static BenchmarkJar of(JmhSpec spec) {
        Path file = BenchmarkCompiler.libraries(spec).getFirst();
        String remedy = " Name the jar that the project builds for java -jar, such as target/benchmarks.jar.";
        try {
            List<BenchmarkListEntry> entries =
                    BenchmarkList.readBenchmarkList(new ByteArrayInputStream(read(file, "META-INF/BenchmarkList")));
            Require.that(
                    !entries.isEmpty(),
                    file + " lists no benchmark. From JDK 23, javac runs JMH's generator only with -proc:full."
                            + remedy);
            return new BenchmarkJar(file, entries);
        } catch (IOException | IllegalStateException e) {
            throw new BenchbookException(
                    "Cannot read JMH's list of benchmarks in " + file + " (" + e.getMessage() + ")." + remedy, e);
        }
    }

    /** A file in a jar or a directory of classes. Empty if it has none of that name. */
    static byte[] read(Path classes, String name) throws IOException {
        if (Files.isDirectory(classes)) {
            return Files.exists(classes.resolve(name)) ? Files.readAllBytes(classes.resolve(name)) : new byte[0];
        }
        try (ZipFile jar = new ZipFile(classes.toFile())) {
            ZipEntry entry = jar.getEntry(name);
            return entry == null ? new byte[0] : jar.getInputStream(entry).readAllBytes();
        }
    }

    /**
     * Each wanted benchmark with each combination of the parameters that the workload leaves open, under a name such as
     * {@code Sort.quick:size=100}. A benchmark that the workload has chosen is left out of the names, so that it can be compared with another.
     */
    public Map<String, WorkloadSpec> members(JmhSpec spec) {
        Pattern filter = Pattern.compile(spec.filter());
        Map<String, BenchmarkListEntry> wanted = new TreeMap<>();
        (spec.benchmark().isEmpty()
                        ? entries.stream()
                        : Stream.of(new CompiledBenchmarks(file, List.of(), entries).entry(spec)))
                .filter(entry -> filter.matcher(entry.getUsername()).find())
                .forEach(entry -> wanted.putIfAbsent(entry.getUsername(), entry));
        Require.that(
                !wanted.isEmpty(),
                "No benchmark in " + file.getFileName() + " matches " + spec.filter() + ". It has: "
                        + StringUtils.abbreviate(
                                entries.stream()
                                        .map(this::shortName)
                                        .distinct()
                                        .sorted()
                                        .collect(Collectors.joining(", ")),
                                "…",
                                1000));
        Map<String, WorkloadSpec> members = new LinkedHashMap<>();
        wanted.forEach((full, entry) -> combinations(spec.withFilter("").swept("benchmark", full), entry)
                .forEach((values, member) -> members.put(
                        spec.benchmark().isEmpty() || values.isEmpty()
                                ? shortName(entry) + values
                                : values.substring(1),
                        member)));
        return members;
    }

    private static Map<String, JmhSpec> combinations(JmhSpec spec, BenchmarkListEntry entry) {
        Map<String, JmhSpec> all = Map.of("", spec);
        for (Map.Entry<String, String[]> parameter :
                new TreeMap<>(entry.getParams().orElse(Map.of())).entrySet()) {
            String name = parameter.getKey();
            List<String> values = List.of(parameter.getValue());
            if (!spec.parameters().containsKey(name) && !values.equals(List.of(Param.BLANK_ARGS))) {
                Require.that(
                        (long) all.size() * values.size() <= MOST_COMBINATIONS,
                        entry.getUsername() + " has over " + MOST_COMBINATIONS
                                + " combinations of parameters. Fix some with param(name, value).");
                Map<String, JmhSpec> more = new LinkedHashMap<>();
                all.forEach((label, one) -> values.forEach(
                        value -> more.put(label + ":" + name + "=" + value, one.withParameter(name, value))));
                all = more;
            }
        }
        return all;
    }

    /** Its class and method, with the package only if another class has the same name. */
    private String shortName(BenchmarkListEntry entry) {
        String name = entry.getUsername().replaceFirst(".*\\.(?=[^.]+\\.[^.]+$)", "");
        return entries.stream()
                        .map(BenchmarkListEntry::getUsername)
                        .anyMatch(other -> other.endsWith("." + name) && !other.equals(entry.getUsername()))
                ? entry.getUsername()
                : name;
    }
}

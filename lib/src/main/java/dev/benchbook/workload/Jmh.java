package dev.benchbook.workload;

import dev.benchbook.failure.Require;
import dev.benchbook.load.jmh.JmhDriver;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.system.jvm.BenchmarkCompiler;
import dev.benchbook.system.jvm.BenchmarkJar;
import dev.benchbook.system.jvm.UsedLibraries;
import java.net.URI;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A Java benchmark that JMH runs, in a fresh JVM for each trial. Its metric is {@code score}, in the benchmark's own mode and unit.
 * The experiment's warm-up, measured time and rounds take the place of the times and counts in {@code @Warmup}, {@code @Measurement} and {@code @Fork}.
 */
public final class Jmh extends Workload {
    private final JmhSpec benchmark;

    private Jmh(JmhSpec benchmark) {
        super(benchmark);
        this.benchmark = benchmark;
    }

    /**
     * Compiles a public class with {@code @Benchmark} methods, as the cell {@code %%jmh NAME} does. JMH's annotations, {@code Blackhole} and
     * {@code java.util} are imported, and the libraries that the notebook has added are visible.
     *
     * @param libraries further jars or directories of classes
     */
    public static Jmh source(String text, Path... libraries) {
        Require.that(!text.isBlank(), "The source is empty. Give a public class with @Benchmark methods.");
        List<Path> given = Stream.of(libraries).map(Path::toAbsolutePath).toList();
        List<Path> added = Thread.currentThread().getContextClassLoader() instanceof URLClassLoader notebook
                ? Stream.of(notebook.getURLs())
                        .map(url -> Path.of(URI.create(url.toString())))
                        .toList()
                : List.of();
        Function<List<Path>, JmhSpec> with = more -> new JmhSpec(
                text,
                "",
                Map.of(),
                Stream.concat(given.stream(), more.stream())
                        .map(Path::toString)
                        .distinct()
                        .toList(),
                "");
        Path classes = BenchmarkCompiler.compile(
                        with.apply(added), Runtime.version().feature())
                .classes();
        return new Jmh(with.apply(UsedLibraries.of(classes, given, added)));
    }

    /**
     * The benchmarks of a jar that a JMH project has built, as a suite. Each, with each combination of its {@code @Param} values, is compared
     * by itself, and {@code compare("B")} is the geometric mean over them.
     *
     * @param libraries what it needs and does not hold
     */
    public static Jmh jar(Path jar, Path... libraries) {
        JmhSpec spec = new JmhSpec(
                "",
                "",
                Map.of(),
                Stream.concat(Stream.of(jar), Stream.of(libraries))
                        .map(file -> file.toAbsolutePath().normalize().toString())
                        .toList(),
                "");
        BenchmarkJar.of(spec);
        return new Jmh(spec);
    }

    /** Of a {@link #jar}'s benchmarks, those in whose full name this regular expression is found, as on JMH's command line. */
    public Jmh filter(String pattern) {
        Require.that(benchmark.fromJar(), "filter is for Jmh.jar. In a source, choose with benchmark(name).");
        Require.pattern(pattern, "The filter");
        return new Jmh(benchmark.withFilter(pattern));
    }

    /** The method or {@code @Group} to run, if there are several. {@code sweep("benchmark", ...)} varies it. */
    public Jmh benchmark(String method) {
        return new Jmh(benchmark.swept("benchmark", method));
    }

    /** The value of a {@code @Param} field, which is needed unless it lists only one. {@code sweep(name, ...)} varies it. */
    public Jmh param(String name, Object value) {
        return new Jmh(benchmark.withParameter(name, value));
    }

    @Override
    public String toString() {
        if (benchmark.fromJar()) {
            return "JMH benchmarks: "
                    + String.join(
                            ", ", BenchmarkJar.of(benchmark).members(benchmark).keySet());
        }
        return benchmark.benchmark().isEmpty() ? JmhDriver.compile(benchmark) : super.toString();
    }
}

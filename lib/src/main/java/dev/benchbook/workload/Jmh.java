package dev.benchbook.workload;

import dev.benchbook.load.jmh.JmhDriver;
import dev.benchbook.model.workload.JmhSpec;
import java.net.URI;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;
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
        Stream<Path> added = Thread.currentThread().getContextClassLoader() instanceof URLClassLoader notebook
                ? Stream.of(notebook.getURLs()).map(url -> Path.of(URI.create(url.toString())))
                : Stream.empty();
        JmhSpec spec = new JmhSpec(
                text,
                "",
                Map.of(),
                Stream.concat(Stream.of(libraries), added)
                        .map(library -> library.toAbsolutePath().toString())
                        .distinct()
                        .toList());
        JmhDriver.compile(spec);
        return new Jmh(spec);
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
        return benchmark.benchmark().isEmpty() ? JmhDriver.compile(benchmark) : super.toString();
    }
}

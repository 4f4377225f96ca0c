package dev.benchbook.system.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.benchbook.host.Directories;
import dev.benchbook.host.FileSet;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.process.Command;
import dev.benchbook.text.Json;
import dev.benchbook.text.Resources;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.apache.commons.io.FileUtils;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.generators.BenchmarkProcessor;

/** Internal. Compiles a benchmark's source with JMH's annotation processor, and caches the classes. */
public final class BenchmarkCompiler {
    public static final String FORK_PACKAGE = "dev.benchbook.fork";

    /** It has no line break, so that the source's lines keep their numbers. */
    private static final String IMPORTS =
            "import org.openjdk.jmh.annotations.*; import org.openjdk.jmh.infra.*; import java.util.*; import java.util.concurrent.*;"
                    + " import java.util.concurrent.atomic.*; import java.util.function.*; import java.util.stream.*; ";

    private static final Pattern PACKAGE =
            Pattern.compile("(?s)(?:\\s|//[^\\n]*+|/\\*.*?\\*/)*+package\\s+[\\w.]+\\s*;");
    private static final int MOST_ERRORS = 10;

    private BenchmarkCompiler() {}

    private static final class Source extends SimpleJavaFileObject {
        private final String text;

        Source(String name, String text) {
            super(URI.create("string:///" + name + ".java"), Kind.SOURCE);
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return !simpleName.endsWith("-info");
        }
    }

    private static Path jarOf(String className) {
        try {
            return Command.locationOf(Class.forName(className, false, BenchmarkCompiler.class.getClassLoader()));
        } catch (ClassNotFoundException e) {
            throw new BenchbookException("The library with " + className + " is missing. Install Benchbook again.", e);
        }
    }

    /** The workload's libraries: the copies that came with this worker, or else the originals. */
    static List<Path> libraries(JmhSpec spec) {
        return spec.libraries().stream()
                .map(library -> Stream.of(
                                jarOf(Benchmark.class.getName()).resolveSibling(JmhSpec.copyOf(library)),
                                Path.of(library))
                        .filter(Files::exists)
                        .findFirst()
                        .orElseThrow(() -> new BenchbookException("There is no " + library
                                + ", which the benchmark needs. Build it, or correct its path.")))
                .toList();
    }

    static String fingerprint(List<Path> libraries) {
        return new FileSet(libraries.stream()
                        .flatMap(library -> Files.isDirectory(library)
                                ? FileUtils.listFiles(library.toFile(), null, true).stream()
                                        .map(File::toPath)
                                        .sorted()
                                : Stream.of(library))
                        .toList())
                .fingerprint();
    }

    /** The classes for this release of Java. Throws with the compiler's errors, each after its line's number. */
    public static CompiledBenchmarks compile(JmhSpec spec, int release) {
        List<Path> libraries = libraries(spec);
        List<Path> classPath = Stream.of(
                        Stream.of(jarOf(Benchmark.class.getName())),
                        libraries.stream(),
                        Stream.of(
                                        "joptsimple.OptionParser",
                                        "org.apache.commons.math3.util.Pair",
                                        "one.profiler.AsyncProfiler",
                                        "org.openjdk.jol.vm.VM")
                                .map(BenchmarkCompiler::jarOf))
                .flatMap(part -> part)
                .toList();
        Matcher own = PACKAGE.matcher(spec.source());
        // JMH refuses the default package.
        List<Source> sources = List.of(
                new Source(
                        "cell",
                        spec.fromJar()
                                ? ""
                                : own.lookingAt()
                                        ? own.group() + IMPORTS + spec.source().substring(own.end())
                                        : "package cell; " + IMPORTS + spec.source()),
                new Source("ForkMain", Resources.text(BenchmarkCompiler.class, "ForkMain.java")),
                new Source("LayoutMain", Resources.text(BenchmarkCompiler.class, "LayoutMain.java")));
        Path cache = Directories.own("jmh");
        Path classes = cache.resolve(Json.fingerprint(List.of(
                sources.stream().map(source -> source.text).toList(),
                release,
                Runtime.version().toString(),
                Resources.version(),
                fingerprint(libraries))));
        try {
            if (!Files.exists(classes)) {
                Path draft = Files.createTempDirectory(cache, "draft");
                try {
                    javac(
                            sources,
                            spec.source(),
                            List.of(
                                    "--release",
                                    Integer.toString(release),
                                    "-g",
                                    spec.fromJar() ? "-proc:none" : "-proc:full",
                                    "-encoding",
                                    "UTF-8",
                                    "-d",
                                    draft.toString(),
                                    "-cp",
                                    CompiledBenchmarks.join(classPath)));
                    draft.toFile().renameTo(classes.toFile()); // unless another process has been quicker
                } finally {
                    FileUtils.deleteQuietly(draft.toFile());
                }
            }
            List<Path> all =
                    Stream.concat(Stream.of(classes), classPath.stream()).toList();
            return spec.fromJar()
                    ? new CompiledBenchmarks(
                            libraries.getFirst(), all, BenchmarkJar.of(spec).entries())
                    : CompiledBenchmarks.read(classes, all);
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot compile the benchmark in " + cache + " (" + e + "). Make room there.", e);
        }
    }

    private static void javac(List<Source> sources, String original, List<String> options) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> messages = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
            JavaCompiler.CompilationTask task =
                    compiler.getTask(Writer.nullWriter(), files, messages, options, null, sources);
            task.setProcessors(List.of(new BenchmarkProcessor()));
            if (!task.call()) {
                throw new BenchbookException(messages.getDiagnostics().stream()
                        .filter(message -> message.getKind() == Diagnostic.Kind.ERROR)
                        .map(error -> describe(error, sources.getFirst(), original))
                        .distinct()
                        .limit(MOST_ERRORS)
                        .collect(joining("\n")));
            }
        }
    }

    private static String describe(Diagnostic<? extends JavaFileObject> error, Source cell, String original) {
        List<String> message = error.getMessage(Locale.ROOT).lines().toList();
        if (!cell.equals(error.getSource()) || error.getLineNumber() < 1) {
            return String.join("\n", message);
        }
        String line =
                original.lines().skip(error.getLineNumber() - 1).findFirst().orElse("");
        return Stream.concat(
                        Stream.of("line " + error.getLineNumber() + ": " + message.getFirst(), "    " + line.strip()),
                        message.stream().skip(1))
                .collect(joining("\n"));
    }
}

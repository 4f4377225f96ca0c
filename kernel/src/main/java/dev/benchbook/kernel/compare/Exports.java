package dev.benchbook.kernel.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchbook.analysis.Results;
import dev.benchbook.display.CsvWriter;
import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.report.BriefReport;
import dev.benchbook.store.EmbeddedRun;
import dev.benchbook.text.WholeFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The files that a comparison is written to. */
final class Exports {
    @Option(
            names = "--export-markdown",
            paramLabel = "FILE",
            description = "the verdict and the table, for a pull request")
    private @Nullable Path markdown;

    @Option(names = "--export-json", paramLabel = "FILE", description = "the whole run, which Results.read opens")
    private @Nullable Path json;

    @Option(names = "--export-csv", paramLabel = "FILE", description = "a row for each trial")
    private @Nullable Path csv;

    @Option(
            names = "--export-notebook",
            paramLabel = "FILE",
            description = "a notebook that defines the experiment and shows this run")
    private @Nullable Path notebook;

    private interface Content {
        byte[] bytes() throws IOException;
    }

    /** Before measuring, as the run is kept nowhere else. */
    void check() {
        List<Path> files = Stream.of(markdown, json, csv, notebook)
                .filter(Objects::nonNull)
                .map(file -> target(file).toAbsolutePath().normalize())
                .toList();
        BadUsage.unless(Set.copyOf(files).size() == files.size(), "Two exports have the same file. Give each its own.");
        for (Path file : files) {
            Path folder = Objects.requireNonNullElse(file.getParent(), file);
            Require.that(
                    !Files.isDirectory(file)
                            && Files.isDirectory(folder)
                            && Files.isWritable(Files.exists(file) ? file : folder),
                    "Cannot write " + file + ". Name a file in a folder that exists, and that you can write.");
        }
    }

    private static Path target(Path file) {
        return file.toString().equals("-") ? Path.of("/dev/stdout") : file;
    }

    /** {@code java} makes the experiment. */
    void write(Results results, String java) {
        save(json, () -> EmbeddedRun.json(results.run()));
        save(csv, () -> CsvWriter.write(results.table()).getBytes(UTF_8));
        save(markdown, () -> BriefReport.markdown(results.run(), ShellWords::of).getBytes(UTF_8));
        save(notebook, () -> ExportedNotebook.of(results, java));
    }

    private static void save(@Nullable Path file, Content content) {
        try {
            if (file != null && target(file).equals(Path.of("/dev/stdout"))) {
                System.out.writeBytes(content.bytes());
                System.out.flush();
            } else if (file != null) {
                WholeFile.save(file, content.bytes());
            }
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot write " + file + " (" + WholeFile.reason(e) + "). Choose a folder that has room.", e);
        }
    }
}

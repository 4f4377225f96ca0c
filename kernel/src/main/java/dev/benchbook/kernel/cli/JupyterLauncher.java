package dev.benchbook.kernel.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.Size;
import dev.benchbook.failure.Require;
import dev.benchbook.model.run.Run;
import dev.benchbook.report.Provenance;
import dev.benchbook.report.RunExports;
import dev.benchbook.store.EmbeddedRun;
import dev.benchbook.store.NotebookFile;
import dev.benchbook.text.Json;
import dev.benchbook.text.Resources;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts Jupyter's programs so that they find this installation's kernel. */
final class JupyterLauncher {
    private static final Pattern PARAMETER = Pattern.compile("\\bparam\\(\\s*\"([^\"]+)\"");

    private static final Pattern OTHER_FORMAT =
            Pattern.compile("(?is).*\\.(ipynb|pdf|docx?|odt|tex|md|json|csv|png|svg)");

    private JupyterLauncher() {}

    static int lab(List<String> options) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(List.of("-m", "jupyterlab", "--allow-root"));
        // The kernel limits output itself. The server's rate limit would silently drop output before that.
        Map<String, String> defaults = Map.of(
                "--ZMQChannelsWebsocketConnection.iopub_data_rate_limit",
                "0",
                "--MultiKernelManager.default_kernel_name",
                "benchbook");
        defaults.forEach((name, value) -> {
            if (options.stream().noneMatch(option -> option.startsWith(name))) {
                arguments.add(name + "=" + value);
            }
        });
        arguments.addAll(options);
        return await(python(arguments).directory(InstallPrefix.notebooks().toFile()));
    }

    static int run(Path notebook, Path output, @Nullable Size size, Map<String, String> parameters)
            throws IOException, InterruptedException {
        requireWritable(output);
        Map<String, String> properties =
                new TreeMap<>(size == null ? Map.of() : Map.of("benchbook.size", size.toString()));
        parameters.forEach((name, value) -> properties.put("benchbook.param." + name, value));
        ProcessBuilder python = python(List.of(
                "-c", script("run_notebook.py"), notebook.toString(), output.toString(), Json.write(properties)));
        python.environment()
                .put("BENCHBOOK_SIZE", requireNonNullElse(size, Size.QUICK).toString());
        parameters.forEach((name, value) -> python.environment().put("BENCHBOOK_PARAM_" + name, value));
        return await(python);
    }

    static int report(Path notebook, Path output) throws IOException, InterruptedException {
        List<Run> runs = EmbeddedRun.inNotebook(notebook);
        requireWritable(output);
        Require.that(
                !Files.exists(output) || !Files.isSameFile(notebook, output),
                "The report would overwrite the notebook. Name an .html file with -o.");
        Require.that(
                !OTHER_FORMAT.matcher(output.toString()).matches(),
                "A report is HTML, and " + output
                        + " names another format. Name an .html file with -o. For a PDF, print that from a browser.");
        Path trials = Files.writeString(
                Files.createTempFile("benchbook", ".json"),
                Json.write(runs.stream().map(JupyterLauncher::download).toList()));
        try {
            return await(python(List.of(
                    "-c",
                    script("report.py"),
                    Resources.text(JupyterLauncher.class, "report.html.j2"),
                    notebook.toString(),
                    output.toString(),
                    Resources.version(),
                    trials.toString())));
        } finally {
            Files.delete(trials);
        }
    }

    private static Map<String, String> download(Run run) {
        return Map.of(
                "name", run.definition().name(),
                "id", run.header().id(),
                "measured", Provenance.of(List.of(run)),
                "csv", RunExports.csv(run));
    }

    private static void requireWritable(Path output) {
        Require.that(
                !Files.isDirectory(output)
                        && Files.isWritable(
                                requireNonNull(output.toAbsolutePath().getParent())),
                "Cannot save as " + output + ". Name a file in a folder that you can write, with -o.");
    }

    /** The names that the notebook passes to {@code param}. */
    static Set<String> parametersOf(Path notebook) {
        return NotebookFile.cells(notebook).stream()
                .flatMap(cell -> PARAMETER
                        .matcher(NotebookFile.text(cell.path("source")))
                        .results())
                .map(found -> found.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String script(String name) {
        return Resources.text(JupyterLauncher.class, "prelude.py") + Resources.text(JupyterLauncher.class, name);
    }

    private static ProcessBuilder python(List<String> arguments) {
        Path python = Path.of(InstallPrefix.setting("BENCHBOOK_PYTHON"));
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(Stream.of(python.toString()), arguments.stream()).toList());
        builder.environment()
                .merge(
                        "JUPYTER_PATH",
                        InstallPrefix.path().resolve("share/jupyter").toString(),
                        (old, own) -> own + File.pathSeparator + old);
        builder.environment().remove("BENCHBOOK_CHECKOUT");
        return builder.inheritIO();
    }

    private static int await(ProcessBuilder builder) throws IOException, InterruptedException {
        Process process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            process.destroy();
            process.onExit().join();
        }));
        return process.waitFor() == 0 ? 0 : 1;
    }
}

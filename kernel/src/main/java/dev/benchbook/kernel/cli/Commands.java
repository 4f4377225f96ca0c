package dev.benchbook.kernel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.Size;
import dev.benchbook.display.CsvWriter;
import dev.benchbook.experiment.Doctor;
import dev.benchbook.formats.PgbenchLog;
import dev.benchbook.formats.Runs;
import dev.benchbook.host.JournalReplay;
import dev.benchbook.host.Machine;
import dev.benchbook.kernel.compare.CompareCommand;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Resources;
import dev.benchbook.text.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The command line. Exit status: 0 on success, 1 on failure, 2 on bad usage. */
@Command(
        name = "benchbook",
        description = "A Java Jupyter kernel and library for performance research.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        subcommands = CompareCommand.class,
        synopsisSubcommandLabel = "COMMAND")
final class Commands {
    private final CommandLine line = new CommandLine(this);

    private Commands() {}

    static int execute(String... arguments) {
        CommandLine line = new Commands().line;
        Stream.concat(Stream.of(line), line.getSubcommands().values().stream())
                .forEach(command -> command.getCommandSpec().version("benchbook " + Resources.version()));
        requireNonNull(line.getSubcommands().get("lab")).setUnmatchedOptionsArePositionalParams(true);
        return line.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, _) -> {
                    command.getErr().println(failure instanceof BenchbookException ? failure.getMessage() : failure);
                    return 1;
                })
                .execute(arguments);
    }

    @Command(description = "Open JupyterLab on the notebooks.")
    int lab(@Parameters(paramLabel = "OPTION", description = "passed on to JupyterLab") @Nullable List<String> options)
            throws IOException, InterruptedException {
        return JupyterLauncher.lab(requireNonNullElse(options, List.of()));
    }

    @Command(description = "Run a notebook without a browser.")
    int run(
            @Parameters(paramLabel = "NOTEBOOK") Path notebook,
            @Option(
                            names = {"-o", "--output"},
                            paramLabel = "OUT",
                            description = "where to save it (default: NAME.out.ipynb beside it)")
                    @Nullable
                    Path output,
            @Option(names = "--size", paramLabel = "S", description = "smoke, quick (the default) or full") @Nullable
                    Size size,
            @Option(
                            names = {"-p", "--param"},
                            paramLabel = "NAME=VALUE",
                            description = "a value for param(NAME, ...)")
                    @Nullable
                    Map<String, String> parameters)
            throws IOException, InterruptedException {
        Map<String, String> given = requireNonNullElse(parameters, Map.of());
        Set<String> known = JupyterLauncher.parametersOf(notebook);
        for (String name : given.keySet()) {
            if (!known.contains(name)) {
                throw new CommandLine.ParameterException(
                        requireNonNull(line.getSubcommands().get("run")),
                        notebook + " has no parameter " + name + "." + Spelling.suggestion(name, known) + " It has: "
                                + known);
            }
        }
        return JupyterLauncher.run(notebook, requireNonNullElse(output, beside(notebook, ".out.ipynb")), size, given);
    }

    private static Path beside(Path notebook, String extension) {
        return notebook.resolveSibling(String.valueOf(notebook.getFileName()).replaceFirst("(\\.ipynb)?$", extension));
    }

    @Command(description = "Make one self-contained page of a notebook's saved outputs.")
    int report(
            @Parameters(paramLabel = "NOTEBOOK") Path notebook,
            @Option(
                            names = {"-o", "--output"},
                            paramLabel = "FILE.html",
                            description = "default: NAME.html beside it")
                    @Nullable
                    Path output)
            throws IOException, InterruptedException {
        return JupyterLauncher.report(notebook, requireNonNullElse(output, beside(notebook, ".html")));
    }

    @Command(description = "Print the runs in the output of pgbench, HammerDB or sysbench as CSV.")
    void parse(@Parameters(paramLabel = "FILE") Path file) {
        System.out.writeBytes(
                CsvWriter.write(PgbenchLog.isLog(file) ? PgbenchLog.of(file).summary() : Runs.read(file))
                        .getBytes(UTF_8));
        System.out.flush();
    }

    @Command(description = "Run all checks, in a checkout.")
    int test(
            @Option(names = "--host", description = "also those that change real host settings") boolean host,
            @Option(names = "--quick", description = "only the tests that need no server or browser") boolean quick) {
        return needsCheckout("test" + (host ? " --host" : "") + (quick ? " --quick" : ""));
    }

    @Command(description = "Install the command and the kernel, from a checkout.")
    int install(
            @Option(names = "--prefix", paramLabel = "DIR", description = "default: ~/.local") @Nullable Path prefix) {
        return needsCheckout("install" + (prefix == null ? "" : " --prefix " + prefix));
    }

    @Command(description = "Show what this machine has, and what can run here.")
    void doctor() {
        System.out.println(Machine.local() + "\n\n" + Doctor.examine().text());
    }

    @Command(description = "Take back what a crash or a power cut left on this machine.")
    int restore() {
        List<String> done = JournalReplay.restore();
        System.out.println(done.isEmpty() ? "Nothing was left to take back." : String.join("\n", done));
        return done.stream().anyMatch(line -> line.startsWith("FAILED")) ? 1 : 0;
    }

    /** The launcher script handles this command itself, so that no Java runs as root. */
    @Command(description = "Let a user change the listed host settings. Needs sudo.")
    int grant(
            @Option(names = "--revoke", description = "take that back") boolean revoke,
            @Parameters(paramLabel = "USER") String user) {
        line.getErr()
                .println("Run this with the benchbook command: sudo benchbook grant " + (revoke ? "--revoke " : "")
                        + user);
        return 1;
    }

    /** A checkout's set-up script handles these commands itself, so only an installed copy gets here. */
    private int needsCheckout(String command) {
        line.getErr().println("This needs a checkout of Benchbook. There, run: install/benchbook " + command);
        return 1;
    }

    @Command(description = "Remove the command and the kernel. Results and notebooks stay.")
    void uninstall(
            @Option(names = "--prefix", paramLabel = "DIR", description = "default: this installation") @Nullable
                    Path prefix)
            throws IOException {
        Path from = prefix != null
                ? prefix
                : InstallPrefix.checkout().isPresent()
                        ? Path.of(System.getProperty("user.home"), ".local")
                        : InstallPrefix.path();
        InstallPrefix.uninstall(from);
        System.out.println("Removed Benchbook from " + from + ".");
    }
}

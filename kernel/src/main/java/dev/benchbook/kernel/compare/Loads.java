package dev.benchbook.kernel.compare;

import dev.benchbook.kernel.magic.PgbenchOptions;
import dev.benchbook.process.Command;
import dev.benchbook.source.Source;
import dev.benchbook.text.Call;
import dev.benchbook.workload.Jmh;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Program;
import dev.benchbook.workload.Queries;
import dev.benchbook.workload.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Each side's workload. {@code origins} gets the path of each jar that is built, with the calls that build it. */
record Loads(SideOptions options, Checkouts checkouts, int warmupRuns, Map<String, String> origins) {
    /** Those above stand for a command that was not found, or for a signal. */
    private static final int LAST_OWN_STATUS = 125;

    Workload at(int side) {
        Function<List<String>, Optional<String>> own = values -> new Choice("", values).at(side);
        return own.apply(options.jars)
                .<Workload>map(jar -> jmh(jar, side))
                .or(() -> own.apply(options.folders).map(Path::of).map(this::queries))
                .or(() -> own.apply(options.pgbench).map(this::pgbench))
                .orElseGet(() -> program(
                        own.apply(options.arguments).orElseThrow(),
                        own.apply(options.setups).orElse(""),
                        own.apply(options.befores).orElse("")));
    }

    /** Splits at spaces, with quotes and backslashes as in a shell, and expands nothing. */
    static List<String> words(String line) {
        return line.isBlank()
                ? List.of()
                : List.of(Command.of("xargs", "printf", "%s\\0")
                        .reading(line)
                        .attempt()
                        .orFail("split " + line + " into words")
                        .split("\0"));
    }

    private Program program(String command, String setup, String before) {
        Path directory = Path.of(checkouts.subdirectory());
        // With --git, a relative path would start in the checkout.
        Path input = options.revisions.isEmpty()
                ? Path.of(options.input)
                : Path.of(options.input).toAbsolutePath();
        Program program = command(command)
                .directory(directory)
                .prepare(setup)
                .before(before)
                .warmupRuns(warmupRuns);
        program = options.input.equals("null") ? program : program.input(input);
        program = options.ignoreFailure
                ? program.allowExit(IntStream.rangeClosed(1, LAST_OWN_STATUS).toArray())
                : program;
        return options.outputMayDiffer ? program.outputMayDiffer() : program;
    }

    private Program command(String command) {
        if (options.shell.equals("default") && !options.noShell) {
            return Program.shell(command);
        }
        List<String> argv = options.noShell || options.shell.equals("none")
                ? words(command)
                : Stream.concat(words(options.shell).stream(), Stream.of("-c", command))
                        .toList();
        return Program.of(argv.toArray(String[]::new));
    }

    private Jmh jmh(String jar, int side) {
        return Jmh.jar(checkouts
                        .at(side)
                        .map(source -> built(source, checkouts.subdirectory() + jar))
                        .orElse(Path.of(jar)))
                .filter(options.filter);
    }

    private Path built(Source source, String path) {
        Path file = source.file(path);
        origins.put(file.toString(), source.spec().call() + Call.of(".file", path));
        return file;
    }

    private Queries queries(Path folder) {
        Queries queries = Queries.in(folder);
        for (Path file : options.data) {
            queries = queries.setup(file);
        }
        queries = queries.filter(options.filter);
        return options.outputMayDiffer ? queries.outputMayDiffer() : queries;
    }

    private Pgbench pgbench(String arguments) {
        Pgbench load = parsed(arguments).workload("");
        for (Path file : options.data) {
            load = load.setup(file);
        }
        return load;
    }

    static PgbenchOptions parsed(String arguments) {
        PgbenchOptions parsed = new PgbenchOptions();
        try {
            new CommandLine(parsed)
                    .setExpandAtFiles(false)
                    .setOverwrittenOptionsAllowed(true)
                    .parseArgs(words(arguments).toArray(String[]::new));
        } catch (CommandLine.ParameterException e) {
            BadUsage.unless(
                    false,
                    e.getMessage()
                            + " in --pgbench. It takes -b -c -C -D -f -F -j -M -N -R -s -S -t -T, --max-tries and --partitions.");
        }
        return parsed;
    }
}

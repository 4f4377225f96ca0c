package dev.benchbook.kernel.compare;

import dev.benchbook.kernel.magic.PgbenchOptions;
import dev.benchbook.kernel.magic.Written;
import dev.benchbook.process.Command;
import dev.benchbook.text.Secrets;
import dev.benchbook.workload.Jmh;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Program;
import dev.benchbook.workload.Queries;
import dev.benchbook.workload.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Each side's workload. */
record Loads(SideOptions options, Checkouts checkouts, int warmupRuns) {
    /** Those above stand for a command that was not found, or for a signal. */
    private static final int LAST_OWN_STATUS = 125;

    Written<? extends Workload> at(int side) {
        Function<List<String>, Optional<String>> own = values -> new Choice("", values).at(side);
        return own.apply(options.jars)
                .<Written<? extends Workload>>map(jar -> jmh(jar, side))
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

    private Written<Program> program(String command, String setup, String before) {
        Path directory = Path.of(checkouts.subdirectory());
        // With --git, a relative path would start in the checkout.
        Path input = options.revisions.isEmpty()
                ? Path.of(options.input)
                : Path.of(options.input).toAbsolutePath();
        int[] statuses = IntStream.rangeClosed(1, LAST_OWN_STATUS).toArray();
        return command(command)
                .thenIf(!directory.toString().isEmpty(), one -> one.directory(directory), "directory", directory)
                .thenIf(!options.input.equals("null"), one -> one.input(input), "input", input)
                .thenIf(!setup.isEmpty(), one -> one.prepare(setup), "prepare", setup)
                .thenIf(!before.isEmpty(), one -> one.before(before), "before", before)
                .thenIf(warmupRuns > 0, one -> one.warmupRuns(warmupRuns), "warmupRuns", warmupRuns)
                .thenIf(
                        options.ignoreFailure,
                        one -> one.allowExit(statuses),
                        "allowExit",
                        new Written<>(
                                statuses,
                                "java.util.stream.IntStream.rangeClosed(1, " + LAST_OWN_STATUS + ").toArray()"))
                .thenIf(options.outputMayDiffer, Program::outputMayDiffer, "outputMayDiffer");
    }

    private Written<Program> command(String command) {
        if (options.shell.equals("default") && !options.noShell) {
            return Written.of(Program.shell(command), "Program.shell", command);
        }
        List<String> argv = options.noShell || options.shell.equals("none")
                ? words(command)
                : Stream.concat(words(options.shell).stream(), Stream.of("-c", command))
                        .toList();
        return Written.of(Program.of(argv.toArray(String[]::new)), "Program.of", Secrets.hidden(argv));
    }

    private Written<Jmh> jmh(String jar, int side) {
        String inCheckout = checkouts.subdirectory() + jar;
        Written<Path> file = checkouts
                .at(side)
                .map(source -> Written.of(source.value().file(inCheckout), source.java() + ".file", inCheckout))
                .orElseGet(() -> Written.of(Path.of(jar), "Path.of", jar));
        return Written.of(Jmh.jar(file.value()), "Jmh.jar", file)
                .thenIf(!options.filter.isEmpty(), one -> one.filter(options.filter), "filter", options.filter);
    }

    private Written<Queries> queries(Path folder) {
        Written<Queries> queries = Written.of(Queries.in(folder), "Queries.in", folder);
        for (Path file : options.data) {
            queries = queries.then(one -> one.setup(file), "setup", file);
        }
        return queries.thenIf(!options.filter.isEmpty(), one -> one.filter(options.filter), "filter", options.filter)
                .thenIf(options.outputMayDiffer, Queries::outputMayDiffer, "outputMayDiffer");
    }

    private Written<Pgbench> pgbench(String arguments) {
        Written<Pgbench> load = parsed(arguments).workload("");
        for (Path file : options.data) {
            load = load.then(one -> one.setup(file), "setup", file);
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

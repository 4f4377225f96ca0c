package dev.benchbook.kernel.compare;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that say what is compared. */
final class SideOptions {
    @Parameters(
            paramLabel = "COMMAND",
            description = "* what to time; under --pgbench or --queries, a PostgreSQL's bin folder")
    List<String> arguments = new ArrayList<>();

    @Option(
            names = {"-n", "--command-name"},
            paramLabel = "NAME",
            description = "a name for the next side")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--git",
            arity = "1..*",
            paramLabel = "REVISION",
            description =
                    "* commits, each in a checkout of its own. A dot is the working tree, which is also the other side of a single revision")
    List<String> revisions = new ArrayList<>();

    @Option(names = "--patch", paramLabel = "FILE", description = "compare the revision with itself plus these patches")
    List<Path> patches = new ArrayList<>();

    @Option(names = "--repo", paramLabel = "DIR|URL", description = "the repository (default: the one here)")
    String repository = ".";

    @Option(names = "--build", paramLabel = "SCRIPT", description = "* what builds a checkout")
    List<String> builds = new ArrayList<>();

    @Option(
            names = "--jmh",
            arity = "1..*",
            paramLabel = "JAR",
            description = "* JMH's benchmarks; with --git, a path in the checkout")
    List<String> jars = new ArrayList<>();

    @Option(names = "--queries", paramLabel = "FOLDER", description = "* time each .sql file in it")
    List<String> folders = new ArrayList<>();

    @Option(
            names = "--filter",
            paramLabel = "REGEX",
            description = "only the benchmarks or queries with that in their name")
    String filter = "";

    @Option(
            names = "--pgbench",
            paramLabel = "ARGS",
            parameterConsumer = Dashed.class,
            description = "* pgbench with these options, such as '-S -s 10 -c 4'")
    List<String> pgbench = new ArrayList<>();

    @Option(names = "--data", paramLabel = "FILE", description = "a script or a dump that the database is built from")
    List<Path> data = new ArrayList<>();

    @Option(
            names = "--huge-pages",
            split = ",",
            paramLabel = "PAGES",
            description = "* off, transparent, or a size such as 2MB")
    List<String> pages = new ArrayList<>();

    @Option(names = "--env", paramLabel = "NAME=VALUE", description = "* an environment variable")
    List<String> variables = new ArrayList<>();

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "* a setting of PostgreSQL")
    List<String> settings = new ArrayList<>();

    @Option(
            names = "--jvm",
            paramLabel = "ARGS",
            parameterConsumer = Dashed.class,
            description = "* options for JMH's JVMs")
    List<String> jvm = new ArrayList<>();

    @Option(
            names = {"-L", "--parameter-list"},
            arity = "2",
            hideParamSyntax = true,
            paramLabel = "NAME VALUES",
            description = "run with each of a list such as 1,2,4 in place of {NAME}")
    List<String> lists = new ArrayList<>();

    @Option(
            names = {"-P", "--parameter-scan"},
            arity = "3",
            hideParamSyntax = true,
            paramLabel = "NAME MIN MAX",
            description = "the same with each number in a range")
    List<String> scans = new ArrayList<>();

    @Option(
            names = {"-D", "--parameter-step-size"},
            paramLabel = "STEP",
            description = "the step in that range (default: 1)")
    String step = "1";

    @Option(
            names = {"-s", "--setup"},
            paramLabel = "SCRIPT",
            description = "* runs once, before a command is measured")
    List<String> setups = new ArrayList<>();

    @Option(
            names = {"-p", "--prepare"},
            paramLabel = "SCRIPT",
            description = "* runs, untimed, before each run")
    List<String> befores = new ArrayList<>();

    @Option(
            names = {"-c", "--cleanup"},
            paramLabel = "SCRIPT",
            description = "runs at the end")
    String cleanup = "";

    @Option(
            names = {"-S", "--shell"},
            paramLabel = "SHELL",
            description = "the shell for the commands, or none (default: sh)")
    String shell = "default";

    @Option(names = "-N", description = "the same as --shell=none")
    boolean noShell;

    @Option(names = "--input", paramLabel = "FILE", description = "the commands' standard input")
    String input = "null";

    @Option(
            names = {"-i", "--ignore-failure"},
            description = "allow exit statuses up to 125")
    boolean ignoreFailure;

    @Option(names = "--output-may-differ", description = "the sides need not print or return the same")
    boolean outputMayDiffer;

    /** Takes a value that is itself options, and so begins with a dash or is empty. Without one, it is empty. */
    static final class Dashed implements CommandLine.IParameterConsumer {
        @Override
        public void consumeParameters(
                Stack<String> rest, CommandLine.Model.ArgSpec option, CommandLine.Model.CommandSpec command) {
            boolean given = !rest.isEmpty()
                    && rest.peek().matches("(?s)\\s*(-.*)?")
                    && !(rest.peek().startsWith("--")
                            && command.optionsMap().containsKey(rest.peek().split("=")[0]));
            option.<List<String>>getValue().add(given ? rest.pop() : "");
        }
    }

    boolean needServer() {
        return !pgbench.isEmpty() || !folders.isEmpty();
    }

    boolean areCommands() {
        return !needServer() && jars.isEmpty();
    }

    /** Throws if an option is given that does not apply. */
    void check() {
        BadUsage.unless(
                Stream.of(jars, folders, pgbench)
                                .filter(given -> !given.isEmpty())
                                .count()
                        <= 1,
                "--jmh, --queries and --pgbench each choose what is run. Keep one.");
        BadUsage.unless(
                jars.isEmpty() || arguments.isEmpty(),
                "--jmh runs the jars, and no command. Put every jar straight after it.");
        BadUsage.unless(
                areCommands()
                        || (setups.isEmpty()
                                && befores.isEmpty()
                                && cleanup.isEmpty()
                                && shell.equals("default")
                                && !noShell
                                && input.equals("null")
                                && !ignoreFailure),
                "--setup, --prepare, --cleanup, --shell, --input and --ignore-failure are for commands. To load a database, use --data.");
        BadUsage.unless(
                needServer() || (settings.isEmpty() && data.isEmpty()),
                "--set and --data are for PostgreSQL. Add --pgbench or --queries.");
        BadUsage.unless(jvm.isEmpty() || !jars.isEmpty(), "--jvm is for --jmh. A command takes its options itself.");
        BadUsage.unless(
                filter.isEmpty() || !jars.isEmpty() || !folders.isEmpty(),
                "--filter is for --jmh and --queries. Leave it out.");
        BadUsage.unless(
                !revisions.isEmpty() || (builds.isEmpty() && patches.isEmpty() && repository.equals(".")),
                "--build, --patch and --repo go with --git. Name the revisions, such as --git main HEAD.");
        BadUsage.unless(
                patches.isEmpty() || revisions.size() == 1,
                "--patch compares one revision with itself plus the patches. Give --git one revision.");
        BadUsage.unless(
                revisions.isEmpty() || cleanup.isEmpty(),
                "Under --git the commands run in checkouts of their own, which need no --cleanup. Leave it out.");
        BadUsage.unless(
                revisions.isEmpty() || !needServer() || arguments.isEmpty(),
                "--git and a bin folder both choose the PostgreSQL. Keep one.");
    }
}

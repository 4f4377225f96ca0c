package dev.benchbook.workload;

import dev.benchbook.failure.Require;
import dev.benchbook.model.workload.DataSpec;
import dev.benchbook.model.workload.ProgramSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Any command, timed from start to exit. Its metrics are {@code time} and {@code cpu} in seconds and {@code max_rss} in MB, children included.
 * A short command is repeated to fill the trial. With a {@code Service}, it is told {@code {port}}, {@code {socket}} and {@code {dir}}. With PostgreSQL, it finds the connection in {@code PGHOST}, {@code PGPORT},
 * {@code PGUSER}, {@code PGPASSWORD} and {@code PGDATABASE}.
 */
public final class Program extends Workload {
    private final ProgramSpec program;

    private Program(ProgramSpec program) {
        super(program);
        this.program = program;
    }

    /** A program with its arguments, which no shell interprets, such as {@code Program.of("sort", "big.txt")}. */
    public static Program of(String... argv) {
        return new Program(ProgramSpec.of(List.of(argv), false));
    }

    /** A script for {@code sh}, such as {@code Program.shell("sort big.txt | uniq")}. */
    public static Program shell(String script) {
        return new Program(ProgramSpec.of(List.of(script), true));
    }

    private Program with(ProgramSpec.Input input, ProgramSpec.Steps steps, ProgramSpec.Output output) {
        return new Program(
                new ProgramSpec(program.command(), program.shell(), program.parameters(), input, steps, output));
    }

    private Program with(ProgramSpec.Input input) {
        return with(input, program.steps(), program.output());
    }

    private Program with(ProgramSpec.Steps steps) {
        return with(program.input(), steps, program.output());
    }

    private Program with(ProgramSpec.Output output) {
        return with(program.input(), program.steps(), output);
    }

    /** The directory that it runs in. The notebook's unless set. */
    public Program directory(Path directory) {
        return with(new ProgramSpec.Input(
                directory.toString(), program.input().file(), program.input().text()));
    }

    /** A file for its standard input, which is otherwise empty. A relative path starts in its {@link #directory}. */
    public Program input(Path file) {
        return with(new ProgramSpec.Input(program.input().directory(), file.toString(), ""));
    }

    /** Text for its standard input. */
    public Program input(String text) {
        return with(new ProgramSpec.Input(program.input().directory(), "", text));
    }

    /** A shell command that runs once, before anything is measured, or before each trial if the variants' would overwrite each other's files. With PostgreSQL, it builds the dataset that every trial starts from. With a service, it runs after each start. */
    public Program prepare(String script) {
        return with(new ProgramSpec.Steps(
                script,
                program.steps().before(),
                program.steps().data(),
                program.steps().warmupRuns()));
    }

    /** A shell command that runs, untimed, before each run of the program. The variants then run as whole trials, unless {@code slices(length)} is set. */
    public Program before(String script) {
        return with(new ProgramSpec.Steps(
                program.steps().prepare(),
                script,
                program.steps().data(),
                program.steps().warmupRuns()));
    }

    /** So many untimed runs before the first trial, for a program that fills a cache of its own over several. Each trial begins with one anyway. */
    public Program warmupRuns(int count) {
        Require.atLeast(0, count, "warmupRuns");
        ProgramSpec.Steps steps = program.steps();
        return with(new ProgramSpec.Steps(steps.prepare(), steps.before(), steps.data(), count));
    }

    /** With PostgreSQL: SQL that psql runs once, when the dataset is built, before any {@link #prepare}. */
    public Program setup(String sql) {
        return with(program.steps().dataOrNone().withSql(sql));
    }

    /** With PostgreSQL: a psql script or a dump of pg_dump that the dataset is built from. Set-ups run in the order of the calls, but dumps first. */
    public Program setup(Path file) {
        return with(program.steps().dataOrNone().withFile(file));
    }

    private Program with(DataSpec data) {
        return with(new ProgramSpec.Steps(
                program.steps().prepare(),
                program.steps().before(),
                data,
                program.steps().warmupRuns()));
    }

    /** A parameter that {@code sweep} can vary. Its value replaces {@code {name}} in the commands and paths, and is in the environment under that name. */
    public Program param(String name, Object value) {
        return new Program(program.withParameter(name, value));
    }

    /** Exit statuses that are normal for it besides 0, such as 1 for grep and diff. Any other fails the trial. */
    public Program allowExit(int... statuses) {
        ProgramSpec.Output output = program.output();
        return with(new ProgramSpec.Output(
                output.mayDiffer(),
                output.metrics(),
                Stream.concat(output.statuses().stream(), IntStream.of(statuses).boxed())
                        .distinct()
                        .toList()));
    }

    /** Says that the variants need not print the same. Otherwise a difference in their standard output is a warning. */
    public Program outputMayDiffer() {
        return with(new ProgramSpec.Output(
                true, program.output().metrics(), program.output().statuses()));
    }

    /**
     * A figure that the program prints, for which higher is better. The first metric becomes the headline. The variants then run as whole
     * trials, as the program's own clock would run on while it is frozen.
     *
     * @param pattern a regular expression with one group, such as {@code "tps = ([0-9.]+)"}; its last match counts
     */
    public Program metric(String name, String unit, String pattern) {
        return with(new ProgramSpec.Output(
                true,
                Stream.concat(
                                program.output().metrics().stream(),
                                Stream.of(new ProgramSpec.Metric(name, unit, pattern, true)))
                        .toList(),
                program.output().statuses()));
    }

    /** Says that lower is better for the {@link #metric} that was added last. */
    public Program lowerIsBetter() {
        List<ProgramSpec.Metric> metrics = new ArrayList<>(program.output().metrics());
        Require.that(!metrics.isEmpty(), "lowerIsBetter() follows metric(...). For time, lower is better already.");
        ProgramSpec.Metric last = metrics.removeLast();
        metrics.add(new ProgramSpec.Metric(last.name(), last.unit(), last.pattern(), false));
        return with(new ProgramSpec.Output(true, metrics, program.output().statuses()));
    }
}

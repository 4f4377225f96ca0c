package dev.benchbook.system.program;

import static java.util.stream.Collectors.joining;

import dev.benchbook.engine.slice.Clock;
import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.failure.Require;
import dev.benchbook.host.CCompiler;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.process.Affinity;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.LineChannel;
import dev.benchbook.process.Pid;
import dev.benchbook.process.ProcessGroup;
import dev.benchbook.process.Watchdog;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Resources;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Internal. The worker's handle on runner.c, which starts a program a number of times. */
public final class ProgramRunner implements AutoCloseable {
    private static final String SOURCE = Resources.text(ProgramRunner.class, "runner.c");
    private static final List<String> OPTIONS = List.of("-O2", "-Wall", "-Wextra");
    private static final long SHORTEST_PAUSE_NANOS = 1_000_000;
    private static final long LONGEST_PAUSE_NANOS = 20_000_000;
    private static final int NOT_EXECUTABLE = 126;
    private static final int SIGNALLED = 128;

    private static final int ENOEXEC = 8;
    private static final int LONGEST_QUOTE = 1500;

    public final ProcessGroup group;
    private final ProgramSpec spec;
    private final Journal.Scratch scratch;
    private final LineChannel channel;
    private final Duration timeout;
    private long loggedBytes;
    private long progressedAt;
    private boolean preparing;

    public enum Request {
        TIMED,
        HASHED,
        STOPPED,
        EMPTY
    }

    /** How the program is started, apart from its spec. Only the {@code secrets} stay out of the runner's argv. */
    public record Launch(
            Affinity affinity, Map<String, String> variables, Map<String, String> secrets, Duration timeout) {}

    private ProgramRunner(
            ProgramSpec spec, Duration timeout, Journal.Scratch scratch, ProcessGroup group, LineChannel channel) {
        this.spec = spec;
        this.timeout = timeout;
        this.scratch = scratch;
        this.group = group;
        this.channel = channel;
    }

    /** Starts the runner, which then waits for a request. */
    public static ProgramRunner start(ProgramSpec spec, Launch launch, Journal journal) {
        Path directory = ProgramFiles.directory(spec);
        Require.that(
                Files.isDirectory(directory),
                "The program's directory, " + directory + ", does not exist. Correct it.");
        Path runner = CCompiler.compile(
                "runner-", "runner.c", SOURCE, OPTIONS, "Benchbook's runner for programs does not compile.", journal);
        Map<String, String> variables = new TreeMap<>(spec.parameters());
        variables.putAll(launch.variables());

        Journal.Scratch scratch = journal.scratch(Directories.scratch());
        try {
            ChildProcess child = Command.of(
                            runner,
                            scratch.path(),
                            input(spec, directory, scratch),
                            spec.fill(spec.steps().before()),
                            spec.output().statuses().stream()
                                    .map(status -> " " + status + " ")
                                    .collect(joining()),
                            variables.size(),
                            variables.entrySet().stream()
                                    .map(variable -> variable.getKey() + "=" + variable.getValue())
                                    .toList(),
                            spec.argv())
                    .withOwnEnvironment()
                    .environment(launch.secrets())
                    .in(directory)
                    .withAffinity(launch.affinity())
                    .startWithPipe(journal);
            return new ProgramRunner(
                    spec,
                    launch.timeout(),
                    scratch,
                    new ProcessGroup(child, journal),
                    LineChannel.of(
                            child,
                            "runner: ",
                            printed -> new BenchbookException("The program could not be run. " + printed)));
        } catch (IOException e) {
            scratch.close();
            throw new BenchbookException(
                    "Cannot start the program (" + e + "). Make room in " + Directories.scratch() + ".", e);
        }
    }

    private static Path input(ProgramSpec spec, Path directory, Journal.Scratch scratch) throws IOException {
        return spec.input().file().isEmpty()
                ? Files.writeString(
                        scratch.path().resolve("stdin"), spec.input().text())
                : directory.resolve(spec.fill(spec.input().file()));
    }

    public void start(Request request, long count, VariantClock clock) {
        progressedAt = clock.nanoTime();
        channel.send(request.name().toLowerCase(Locale.ROOT).charAt(0) + " " + count);
    }

    /** Starts the program once, to run for as long as it likes. */
    public void launch() {
        channel.send("l 1");
    }

    /** That of a launched program, if it ends within so many nanoseconds. It is given once. */
    public Optional<Integer> exitStatus(long nanos) {
        return channel.answer(nanos)
                .map(answer ->
                        answer.equals("done") ? 0 : Integer.parseInt(StringUtils.substringAfterLast(answer, ' ')));
    }

    /** The environ file of a launched program before it ran. Empty where ptrace is not allowed. */
    public String environAtStart() {
        return file("environ");
    }

    /** The environment that every run is started with, in the form of an environ file. */
    String environGiven() {
        return file("given");
    }

    /** Whether the runs have ended, although {@link #await} has not yet said so. */
    public boolean hasEnded() {
        return channel.hasAnswer();
    }

    /** The runs, if they end within so many nanoseconds. {@code inspect} is called whenever the runner has stopped a run. */
    public Optional<List<ProgramRun>> await(long nanos, VariantClock clock, Runnable inspect) {
        String answer = channel.answer(nanos).orElse("");
        if (answer.equals("done")) {
            List<ProgramRun> runs = file("runs")
                    .lines()
                    .filter(line -> !line.isEmpty())
                    .map(line -> ProgramRun.parse(line, clock))
                    .toList();
            Require.that(runs.stream().allMatch(run -> run.nanos() <= timeout.toNanos()), overdue());
            return Optional.of(runs);
        }
        if (answer.startsWith("failed")) {
            throw failure(answer.contains("before"), Integer.parseInt(StringUtils.substringAfterLast(answer, ' ')));
        }
        if (answer.equals("stopped")) {
            inspect.run();
            channel.send("");
        }
        requireProgress(clock.nanoTime());
        return Optional.empty();
    }

    /** Runs them without slices, and waits. */
    public List<ProgramRun> run(Request request, long count, Runnable inspect) {
        VariantClock clock = new VariantClock(Clock.SYSTEM);
        clock.start();
        start(request, count, clock);
        return Stream.generate(() -> await(Window.SECOND / 4, clock, inspect))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow();
    }

    /** One run, whose output is hashed. {@code inspect} is called at growing intervals while the program runs on. */
    public ProgramRun watch(Runnable inspect) {
        VariantClock clock = new VariantClock(Clock.SYSTEM);
        clock.start();
        start(Request.HASHED, 1, clock);
        for (long pause = SHORTEST_PAUSE_NANOS; ; ) {
            Optional<List<ProgramRun>> ended = await(pause, clock, () -> {});
            if (ended.isPresent()) {
                return ended.get().getFirst();
            }
            if (spec.steps().before().isEmpty() || loggedBytes > 0) {
                inspect.run();
                pause = Math.min(LONGEST_PAUSE_NANOS, pause + pause / 4);
            }
        }
    }

    private void requireProgress(long now) {
        long bytes = scratch.path().resolve("runs").toFile().length();
        progressedAt = bytes == loggedBytes ? progressedAt : now;
        loggedBytes = bytes;
        if (now - progressedAt > timeout.toNanos()) {
            killProgram();
            channel.answer(Window.SECOND);
            throw new BenchbookException(overdue() + endOf("stderr"));
        }
    }

    private String overdue() {
        return "The program did not end within " + Units.time(timeout)
                + ". If it needs longer, say so with timeout(...).";
    }

    private BenchbookException failure(boolean before, int status) {
        String program = spec.argv().getFirst();
        if (status < 0) {
            return new BenchbookException("Cannot start \"" + program + "\": " + Libc.error(status) + ". "
                    + (status == -ENOEXEC
                            ? "A script needs a first line such as #!/bin/sh, and a binary must be built for this machine."
                            : program.contains(" ")
                                    ? "Give each argument as a string of its own, or use Program.shell."
                                    : "Install it, or give its path; one in its directory begins with ./"));
        }
        return new BenchbookException(
                (before ? "The command of before(...)" : "The program") + " ended with exit status " + status
                        + (status > SIGNALLED && status <= SIGNALLED + 64
                                ? ", which stands for signal " + (status - SIGNALLED)
                                : "")
                        + "."
                        + (before || preparing || status >= NOT_EXECUTABLE
                                ? ""
                                : " If that is normal for it, say allowExit(" + status + ").")
                        + endOf(file("stderr").isEmpty() ? "stdout" : "stderr"));
    }

    private String file(String name) {
        return QuietFiles.read(scratch.path().resolve(name)).orElse("");
    }

    /** A sentence that quotes the end of the last run's "stdout" or "stderr"; empty if that is. */
    public String endOf(String stream) {
        String end = StringUtils.right(new Command.Finished(0, file(stream)).lastLines(), LONGEST_QUOTE)
                .replaceAll("[\\p{Cc}&&[^\\n\\t]]", " ");
        return end.isEmpty() ? "" : " The end of its " + stream + ":\n" + end;
    }

    /** The end of the last run's standard error, and then that of its standard output. */
    public String output() {
        return file("stderr") + "\n" + file("stdout");
    }

    @Override
    public void close() {
        try (scratch) {
            group.close();
        }
    }

    /** Runs the command of {@code prepare}, as a program of its own. */
    public static void prepare(ProgramSpec spec, Map<String, String> environment, Journal journal) {
        ProgramSpec script = new ProgramSpec(
                List.of(spec.steps().prepare()),
                true,
                spec.parameters(),
                new ProgramSpec.Input(spec.input().directory(), "", ""),
                ProgramSpec.Steps.NONE,
                ProgramSpec.Output.PLAIN);
        try (ProgramRunner runner = ProgramRunner.start(
                script, new ProgramRunner.Launch(Affinity.ANYWHERE, Map.of(), environment, Watchdog.BULK), journal)) {
            runner.preparing = true;
            runner.run(ProgramRunner.Request.TIMED, 1, () -> {});
        } catch (BenchbookException e) {
            throw new BenchbookException("The command of prepare(...) failed. " + e.getMessage(), e);
        }
    }

    /** Makes the runner save the end of the output, and answer. Returns whether a process was there. Any thread may call this. */
    public boolean killProgram() {
        List<Pid> all = Pid.of(group.leader()).map(Pid::descendants).orElse(List.of());
        all.forEach(pid -> pid.signal(Libc.SIGKILL));
        return !all.isEmpty();
    }
}

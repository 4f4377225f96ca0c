package dev.benchbook.probe;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.host.Directories;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.LoadTotals;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Require;
import dev.benchbook.model.Unavailable;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.process.ProcessOwner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A probe that has another program watch a variant's own processes while they are measured. They do nothing in
 * the other variants' slices, so all that it sees is that variant's.
 */
abstract class ToolProbe implements Probe {
    static final String ALLOW_PERF = "An administrator can allow it with: sudo sysctl kernel.perf_event_paranoid=1";

    private static final Duration PATIENCE = ofSeconds(60);

    final Journal journal;
    private final String name;
    private final Supplier<List<Long>> processes;
    private final Deque<ProcessOwner.Lease> held = new ArrayDeque<>();
    private @Nullable Path folder;
    private @Nullable ChildProcess tool;
    private @Nullable String obstacle;

    ToolProbe(String name, Journal journal, Supplier<List<Long>> processes) {
        this.name = name;
        this.journal = journal;
        this.processes = processes;
    }

    /** The program to run in the scratch folder. It is ended by SIGINT. */
    abstract Command command(Path folder, List<Long> pids) throws IOException;

    /** Adds what the program found, which printed this. */
    abstract void read(Path folder, String output, Readings.Builder readings, double transactions, double seconds)
            throws IOException;

    /** What to do if the program cannot watch. */
    String remedy() {
        return ALLOW_PERF;
    }

    /** Whether it is watching yet. Perf is once it has opened its events. */
    boolean isReady(Pid pid, String output) throws IOException {
        try (Stream<Path> files = Files.list(Path.of("/proc/" + pid.number() + "/fd"))) {
            for (Path file : files.toList()) {
                if (Files.readSymbolicLink(file).toString().contains("perf_event")) {
                    LockSupport.parkNanos(ofMillis(300).toNanos()); // it opens the others and enables them all
                    return true;
                }
            }
        } catch (NoSuchFileException e) {
            return false; // it has closed that file, or ended
        }
        return false;
    }

    final List<Long> processes() {
        return processes.get();
    }

    static void requireProgram(String program, String remedy) {
        if (Command.of(program, "--version").attempt().status() != 0) {
            throw new Unavailable(program + " is not installed. " + remedy);
        }
    }

    static void requirePerf() {
        requireProgram("perf", "Install linux-perf (Debian) or perf (Red Hat).");
        if (Libc.userId() != 0
                && Host.LOCAL.number("/proc/sys/kernel/perf_event_paranoid").orElse(0L) > 2) {
            throw new Unavailable("This account may not use perf. " + ALLOW_PERF);
        }
    }

    static void warnOfUserSpace(Readings.Builder readings, String probe) {
        readings.warn(
                probe + "-user-space",
                "The " + probe + " probe saw user space only, so system calls and page faults are left out. "
                        + ALLOW_PERF);
    }

    static String commas(List<?> items) {
        return items.stream().map(String::valueOf).collect(joining(","));
    }

    @Override
    public final void beginMeasuring() {
        try {
            Journal.Scratch scratch = journal.scratch(Directories.scratch());
            held.push(scratch.lease());
            folder = Files.createDirectory(
                    scratch.path().resolve(name),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            tool = command(folder, processes())
                    .in(folder)
                    .logTo(folder.resolve("output"))
                    .start(journal);
            held.push(tool.lease());
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            while (tool.pid().alive() && !isReady(tool.pid(), output()) && System.nanoTime() - deadline < 0) {
                LockSupport.parkNanos(ofMillis(10).toNanos());
            }
            if (!tool.pid().alive() || System.nanoTime() - deadline >= 0) {
                obstacle = "Its program did not start watching: "
                        + output().lines()
                                .map(String::strip)
                                .filter(line -> !line.isEmpty())
                                .limit(3)
                                .collect(joining(" "))
                        + " " + remedy();
            }
        } catch (Unavailable | IOException e) {
            obstacle = String.valueOf(e.getMessage());
        }
    }

    private String output() {
        return Host.LOCAL
                .read(requireNonNull(folder).resolve("output").toString())
                .orElse("");
    }

    @Override
    public final Readings end(Readings soFar, LoadTotals load) {
        Readings.Builder readings = new Readings.Builder(name);
        if (obstacle != null) {
            return readings.unavailable(obstacle).build();
        }
        Pid pid = requireNonNull(tool).pid();
        pid.signal(Libc.SIGINT);
        try {
            Require.that(Pid.awaitGone(List.of(pid), PATIENCE), "Its program did not finish.");
            read(requireNonNull(folder), output(), readings, load.transactions(), load.seconds());
            return readings.build();
        } catch (BenchbookException | IOException e) {
            return new Readings.Builder(name)
                    .unavailable(e.getMessage() + " " + remedy())
                    .build();
        }
    }

    @Override
    public final void close() {
        held.forEach(ProcessOwner.Lease::close);
    }
}

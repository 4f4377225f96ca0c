package dev.benchbook.probe;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.text.QuietFiles;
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
 * A probe that attaches an external tool to a variant's processes while they are measured. They are idle in the other
 * variants' slices, so everything that the tool records belongs to this variant.
 */
abstract class ToolProbe implements Probe {
    static final String ALLOW_PERF = "An administrator can allow it with: sudo sysctl kernel.perf_event_paranoid=1";

    private static final Duration TIMEOUT = ofSeconds(60);

    final Journal journal;
    private final String name;
    private final Supplier<List<Long>> processes;
    private final Deque<ProcessOwner.Lease> leases = new ArrayDeque<>();
    private @Nullable Path directory;
    private @Nullable ChildProcess tool;
    private @Nullable String failure;

    ToolProbe(String name, Journal journal, Supplier<List<Long>> processes) {
        this.name = name;
        this.journal = journal;
        this.processes = processes;
    }

    /** The tool's command. It runs in the scratch directory and is stopped with SIGINT. */
    abstract Command command(Path directory, List<Long> pids) throws IOException;

    /** Adds the tool's results to {@code readings}. {@code output} is what the tool printed. */
    abstract void read(Path directory, String output, Readings.Builder readings, double transactions, double seconds)
            throws IOException;

    /** Advice for the user if the tool fails. */
    String remedy() {
        return ALLOW_PERF;
    }

    /** Whether the tool has started recording. perf has once it has opened its events. */
    boolean isReady(Pid pid, String output) throws IOException {
        try (Stream<Path> files = Files.list(Path.of("/proc/" + pid.number() + "/fd"))) {
            for (Path file : files.toList()) {
                if (Files.readSymbolicLink(file).toString().contains("perf_event")) {
                    LockSupport.parkNanos(ofMillis(300).toNanos()); // time to open the rest and enable them
                    return true;
                }
            }
        } catch (NoSuchFileException e) {
            return false; // it has closed that descriptor, or exited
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

    static void requirePerf(Host host) {
        requireProgram("perf", "Install linux-perf (Debian) or perf (Red Hat).");
        if (Libc.userId() != 0
                && host.number("/proc/sys/kernel/perf_event_paranoid").orElse(0L) > 2) {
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
            leases.push(scratch.lease());
            directory = Files.createDirectory(
                    scratch.path().resolve(name),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            tool = command(directory, processes())
                    .in(directory)
                    .logTo(directory.resolve("output"))
                    .start(journal);
            leases.push(tool.lease());
            long deadline = System.nanoTime() + TIMEOUT.toNanos();
            while (tool.pid().alive() && !isReady(tool.pid(), output()) && System.nanoTime() - deadline < 0) {
                LockSupport.parkNanos(ofMillis(10).toNanos());
            }
            if (!tool.pid().alive() || System.nanoTime() - deadline >= 0) {
                failure = "Its program did not start watching: "
                        + output().lines()
                                .map(String::strip)
                                .filter(line -> !line.isEmpty())
                                .limit(3)
                                .collect(joining(" "))
                        + " " + remedy();
            }
        } catch (Unavailable | IOException e) {
            failure = String.valueOf(e.getMessage());
        }
    }

    private String output() {
        return QuietFiles.read(requireNonNull(directory).resolve("output")).orElse("");
    }

    @Override
    public final Readings end(Readings soFar, LoadTotals load) {
        Readings.Builder readings = new Readings.Builder(name);
        if (failure != null) {
            return readings.unavailable(failure).build();
        }
        Pid pid = requireNonNull(tool).pid();
        pid.signal(Libc.SIGINT);
        try {
            Require.that(Pid.awaitGone(List.of(pid), TIMEOUT), "Its program did not finish.");
            read(requireNonNull(directory), output(), readings, load.transactions(), load.seconds());
            return readings.build();
        } catch (BenchbookException | IOException e) {
            return new Readings.Builder(name)
                    .unavailable(e.getMessage() + " " + remedy())
                    .build();
        }
    }

    @Override
    public final void close() {
        leases.forEach(ProcessOwner.Lease::close);
    }
}

package dev.benchbook.probe;

import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.failure.Require;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.model.run.Readings;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.system.Instance;
import dev.benchbook.system.NativeOptions;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.postgres.SqlServer;
import dev.benchbook.text.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Traces every lock wait with the server's static trace probes. They fire in all servers of a build, so waits are
 * filtered by PID.
 */
final class LockProbe extends ToolProbe {
    private static final Pattern LINE = Pattern.compile("(?m)^@(?:heavy_)?(waits|nanos)\\[(\\d+)(?:, (.*))?]: (\\d+)$");

    private static final String INITIAL_NAMESPACE = "pid:[4026531836]";

    private final Path server;
    private final Set<Long> serverPids = new HashSet<>();

    LockProbe(Journal journal, Path server, Supplier<List<Long>> processes) {
        super("locks", journal, processes);
        this.server = server;
    }

    static void check(Path server) {
        if (Command.of("grep", "-qF", "lwlock__wait__start", server).attempt().status() != 0) {
            throw new Unavailable(
                    "This server has no static trace probes. Use one built with --enable-dtrace, such as Debian's, or use Probes.WAITS.");
        }
        requireProgram("bpftrace", "Install it, or use Probes.WAITS.");
        if (Libc.userId() != 0) {
            throw new Unavailable("bpftrace needs root. Run as root, or use Probes.WAITS.");
        }
        try {
            checkNamespace(
                    Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString(),
                    Command.of("bpftrace", "--version").attempt().output());
        } catch (IOException e) {
            // A kernel without PID namespaces needs no check.
        }
    }

    /**
     * Before 0.23, bpftrace reports PIDs of the initial namespace, so in another namespace none would match the
     * server's.
     */
    static void checkNamespace(String namespace, String version) {
        if (!namespace.equals(INITIAL_NAMESPACE) && version.matches("(?s).*v0\\.(1?\\d|2[0-2])\\..*")) {
            throw new Unavailable("In a container, " + version.strip()
                    + " cannot tell one process from another. Use 0.23 or newer, or Probes.WAITS.");
        }
    }

    @Override
    Command command(Path directory, List<Long> pids) throws IOException {
        serverPids.addAll(pids);
        Files.createSymbolicLink(directory.resolve("server"), server); // so that no path is put into the program's text
        return Command.of("bpftrace", "-B", "line", "-e", Resources.text(LockProbe.class, "lock-waits.bt"));
    }

    @Override
    boolean isReady(Pid pid, String output) {
        return output.lines().anyMatch("ready"::equals);
    }

    @Override
    String remedy() {
        return "bpftrace needs root and a kernel with BPF; Probes.WAITS needs neither.";
    }

    /** Collects PIDs during the run, because pgbench's backends start after the probe and exit before it ends. */
    @Override
    public void record(int second) {
        if (!serverPids.isEmpty()) {
            serverPids.addAll(processes());
        }
    }

    @Override
    void read(Path directory, String output, Readings.Builder readings, double transactions, double seconds) {
        Require.that(output.contains("@ready"), "bpftrace printed no totals.");
        Map<String, Long> nanos = new TreeMap<>();
        long waits = 0;
        for (MatchResult line : LINE.matcher(output)
                .results()
                .filter(found -> serverPids.contains(Long.valueOf(found.group(2))))
                .toList()) {
            if (line.group(1).equals("waits")) {
                waits += Long.parseLong(line.group(4));
            } else {
                nanos.merge(
                        line.group(3) == null ? "Lock" : "LWLock:" + line.group(3),
                        Long.valueOf(line.group(4)),
                        Long::sum);
            }
        }
        readings.cost("traced_waits", "per transaction", waits / transactions)
                .cost(
                        "traced_wait_time",
                        "µs per transaction",
                        nanos.values().stream().mapToLong(Long::longValue).sum() / 1e3 / transactions);
        nanos.forEach((lock, time) -> readings.tally(lock, time / 1e3 / transactions));
    }

    static final class Kind implements ProbeKind {
        @Override
        public void check(SystemUnderTest system) {
            if (NativeOptions.in(system.plan()).hugeCode()) {
                throw new Unavailable("Code that was moved to huge pages cannot be traced. Use Probes.WAITS.");
            }
            LockProbe.check(ProbeKind.postgres(system).installation().program("postgres"));
        }

        @Override
        public Optional<String> againstFreezing() {
            return Optional.of("the locks probe times waits by the wall clock, which freezing does not stop");
        }

        @Override
        public Probe attach(Instance instance, Host host, Journal journal, VariantClock clock) {
            return new LockProbe(
                    journal,
                    instance.capabilities()
                            .get(SqlServer.class)
                            .cluster()
                            .installation()
                            .program("postgres"),
                    instance::processes);
        }
    }
}

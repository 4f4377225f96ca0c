package dev.benchbook.system.service;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.benchbook.engine.slice.Window;
import dev.benchbook.failure.Require;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.host.Mapping;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import dev.benchbook.process.Pid;
import dev.benchbook.process.ProcessGroup;
import dev.benchbook.source.SourceBuild;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.ClientAccess;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.RunningServer;
import dev.benchbook.system.program.MemoryInspector;
import dev.benchbook.system.program.ProgramStart;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One start of a service. Its evidence is read from the process that has the most memory. */
final class ServiceInstance implements Instance, RunningServer, ClientAccess {

    /** A client may notice an exit before the server's parent does. */
    private static final Duration EXIT_DELAY = ofMillis(200);

    private final ServiceSpec spec;
    private final Map<String, String> given;
    private final ProgramStart start;
    private final long seed;
    private final LaunchPlan plan;
    private final Duration startLimit;
    private final Journal journal;
    private final boolean missedInRehearsal;
    private @Nullable Address address;
    private @Nullable ServiceProcess process;
    private String filesBefore = "";
    private Activity before = Activity.NONE;

    ServiceInstance(
            ServiceSpec spec,
            Map<String, String> given,
            ProgramStart start,
            long seed,
            Duration startLimit,
            Journal journal,
            boolean missedInRehearsal) {
        this.missedInRehearsal = missedInRehearsal;
        this.spec = spec;
        this.given = given;
        this.start = start;
        this.seed = seed;
        plan = start.plan();
        this.startLimit = startLimit;
        this.journal = journal;
    }

    private Address address() {
        return requireNonNull(address);
    }

    private ServiceProcess process() {
        return requireNonNull(process);
    }

    private ProcessGroup group() {
        return process().runner.group;
    }

    @Override
    public void start() {
        filesBefore = spec.files(given);
        address = Address.fresh(journal);
        Map<String, String> parameters = new TreeMap<>(given);
        parameters.putAll(parameters());
        process = ServiceProcess.start(
                start.runner(spec.serverIn(address.directory(), parameters), seed, Window.UNLIMITED, journal), journal);
        process.awaitReady(spec.check(parameters), startLimit);
    }

    @Override
    public Capabilities capabilities() {
        return Capabilities.NONE.with(RunningServer.class, this).with(ClientAccess.class, this);
    }

    @Override
    public LaunchPlan plan() {
        return plan;
    }

    @Override
    public Map<String, String> parameters() {
        return address().parameters();
    }

    @Override
    public boolean startsEmpty() {
        return true;
    }

    @Override
    public boolean hasExited() {
        return process().hasExited();
    }

    MemoryInspector inspector() {
        return new MemoryInspector(plan.host(), group(), 0);
    }

    private String read(long pid, String name) {
        return plan.host().read("/proc/" + pid + "/" + name).orElse("");
    }

    private long amount(long pid, String file, String name) {
        return Host.amountOf(read(pid, file), name).orElse(0L);
    }

    /** To files on a disk. */
    long bytesWritten() {
        return processes().stream()
                .mapToLong(pid -> amount(pid, "io", "write_bytes"))
                .sum();
    }

    private long largest() {
        return liveProcesses().stream()
                .max(Comparator.comparingLong(pid -> amount(pid, "status", "RssAnon")
                        + amount(pid, "status", "RssShmem")
                        + amount(pid, "status", "HugetlbPages")))
                .orElseThrow(() -> new BenchbookException("The service has exited."));
    }

    @Override
    public String procFile(String name) {
        return read(largest(), name) + (name.equals("maps") ? "\n" : "");
    }

    /** A server that sets its title fills that file with NULs. What it had when it was executed then counts. */
    @Override
    public String environ() {
        String now = procFile("environ");
        return now.contains("\0\0") ? process().runner.environAtStart() : now;
    }

    @Override
    public List<Mapping> mappings() {
        return Mapping.all(procFile("smaps")).stream()
                .filter(Mapping::anonymous)
                .toList();
    }

    @Override
    public Mapping memory() {
        return mappings().stream()
                .max(Comparator.comparingLong(Mapping::resident))
                .orElseThrow(() -> new BenchbookException("The service has exited."));
    }

    @Override
    public boolean hasItsMemory(Moment moment) {
        return moment == Moment.AFTER;
    }

    @Override
    public List<Evidence> evidence(Moment moment) {
        Require.that(!hasExited(), "The service has exited.");
        List<Evidence> evidence = new ArrayList<>();
        Optional.ofNullable(plan.source()).map(this::evidence).ifPresent(evidence::add);
        if (moment == Moment.BEFORE) {
            before = activity();
        } else {
            boolean same = spec.files(given).equals(filesBefore);
            evidence.add(Evidence.of(
                    "the service's files",
                    "the same in every trial",
                    same
                            ? "no change"
                            : "a change in a file or folder that its command names. Have it write only in {dir}",
                    same));
        }
        return evidence;
    }

    private Evidence evidence(SourceBuild build) {
        boolean uses = processes().stream()
                .anyMatch(pid -> (read(pid, "maps") + read(pid, "cmdline")).contains(build.prefix() + "/"));
        return build.evidence(
                uses
                        ? "the service runs it"
                        : "that the service uses nothing in $PREFIX. Install into $PREFIX/bin, and name the program without a path",
                uses);
    }

    /** A client that was not told where the service is may have loaded another server, and succeeded. */
    @Override
    public List<Evidence> evidence(double clientSeconds) {
        boolean reached = !missedInRehearsal && activity().showsClientSince(before, clientSeconds);
        return List.of(Evidence.of(
                "the client",
                "load on the service",
                reached ? "that load" : "the service idle. Give the client {port} or {socket}",
                reached));
    }

    Activity activity() {
        return Activity.of(plan.host(), servingThreads(), processes(), address().peers(plan.host()));
    }

    @Override
    public long pause(Set<Long> exempt) {
        return group().freeze();
    }

    @Override
    public void resume(Runnable beforeWorkers) {
        group().place();
        beforeWorkers.run();
        group().thaw();
    }

    @Override
    public List<Long> processes() {
        return process().processes();
    }

    @Override
    public List<Long> liveProcesses() {
        return processes().stream()
                .filter(pid -> Pid.of(pid).filter(Pid::alive).isPresent())
                .toList();
    }

    @Override
    public List<String> servingThreads() {
        return group().threads().stream()
                .filter(thread -> !thread.startsWith("/proc/" + group().leader() + "/"))
                .toList();
    }

    @Override
    public Report report() {
        Map<String, String> drawn = new TreeMap<>(ProgramStart.drawn(seed));
        if (address != null) {
            drawn.put("port", Integer.toString(address.port()));
        }
        return new Report(drawn, Map.of(), Readings.NONE);
    }

    @Override
    public Optional<String> diagnose() {
        return process == null ? Optional.empty() : process.ending(EXIT_DELAY);
    }

    @Override
    public void stop(boolean keepData) {
        try {
            if (process != null) {
                process.close();
            }
        } finally {
            if (address != null) {
                address.close();
            }
        }
    }
}

package dev.benchbook.system.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.engine.slice.Phase;
import dev.benchbook.failure.Require;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.host.Mapping;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.Command;
import dev.benchbook.process.LineChannel;
import dev.benchbook.process.ProcessGroup;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The worker's handle on ForkMain, the JVM of one trial. */
final class JmhProcess implements Instance, JavaProcess, BenchmarkFork {
    private static final int FIRST_WITH_COMPILER_BLACKHOLES = 17;
    private static final Pattern HEAP = Pattern.compile("Heap: .*base=0x(\\p{XDigit}+).* size=(\\d+[KMG])");

    /** Flags that the JVM changes by itself, in answer to other options or to the CPUs that it has. */
    private static final List<String> ERGONOMIC = List.of("UseCompressedOops", JvmOption.HEAP);

    final JmhSystem system;
    final boolean pilot;
    private final Journal journal;
    private final Map<String, String> settings = new TreeMap<>();
    private Journal.@Nullable Scratch scratch;
    private @Nullable ProcessGroup group;
    private @Nullable LineChannel channel;
    private Totals totals = new Totals(0, 0, 0, 0, 0);

    JmhProcess(JmhSystem system, Journal journal, boolean pilot) {
        this.pilot = pilot;
        this.system = system;
        this.journal = journal;
    }

    ProcessGroup group() {
        return requireNonNull(group);
    }

    @Override
    public LineChannel channel() {
        return requireNonNull(channel);
    }

    private Path file(String name) {
        return requireNonNull(scratch).path().resolve(name);
    }

    @Override
    public void start() {
        scratch = journal.scratch(Directories.scratch());
        LaunchPlan.ProcessOptions process = system.plan().process();
        try {
            ChildProcess child = Command.of(
                            system.jdk.java(),
                            ownOptions(),
                            JvmOptions.in(system.plan()).options(),
                            "-cp",
                            CompiledBenchmarks.join(system.compiled.classPath()),
                            BenchmarkCompiler.FORK_PACKAGE + ".ForkMain",
                            system.jmhArguments(pilot))
                    .withOwnEnvironment()
                    .withVariables(process.environment())
                    .in(Path.of("").toAbsolutePath())
                    .withAffinity(process.affinity())
                    .startWithPipe(journal);
            group = new ProcessGroup(child, journal);
            channel = LineChannel.of(child, "benchbook-fork: ", this::ended);
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot start the JVM (" + e + "). Make room in " + Directories.scratch() + ".", e);
        }
        answer();
        ERGONOMIC.forEach(flag -> settings.put(flag, lookUp("flag", flag)));
        settings.put(
                JvmOption.COLLECTOR,
                JvmOption.COLLECTORS.stream()
                        .filter(flag -> lookUp("flag", flag).equals("true"))
                        .findFirst()
                        .orElse("unknown"));
    }

    /** Those that JMH gives a fork of its own, and those that the evidence and the probes need. */
    private List<String> ownOptions() {
        boolean blackholes = system.jdk.feature() >= FIRST_WITH_COMPILER_BLACKHOLES;
        String blackhole = "org/openjdk/jmh/infra/Blackhole.consume";
        // A JVM reads only one file of these, which may be the user's.
        Stream<String> hints = Stream.concat(
                        Stream.of(
                                "quiet",
                                "inline," + blackhole,
                                "dontinline," + blackhole + "CPU",
                                "dontinline," + blackhole + "Full",
                                blackholes ? "blackhole," + blackhole + "Compiler" : ""),
                        system.compiled.compilerHints())
                .filter(hint -> !hint.isBlank())
                .map("-XX:CompileCommand="::concat);
        Stream<String> others = Stream.of(
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+UnlockExperimentalVMOptions",
                "-DcompilerBlackholesEnabled=" + blackholes,
                "-Djmh.ignoreLock=true",
                "-Djava.io.tmpdir=" + file(""),
                "-XX:-UsePerfData",
                "-XX:ErrorFile=" + file("crash"),
                "-Xlog:pagesize:file=" + file("pages"),
                "-XX:" + (system.has(JvmOptions.Instrument.DEBUG_INFORMATION) ? "+" : "-") + "DebugNonSafepoints");
        return Stream.concat(others, hints).toList();
    }

    private BenchbookException ended(String printed) {
        String end = printed.lines()
                .filter(line -> !line.startsWith("WARNING: "))
                .collect(joining("\n"))
                .replace("(cell.java:", "(line ");
        return settings.isEmpty()
                ? new Unavailable("The JVM did not start. Correct its options. It says:\n" + end)
                : new BenchbookException(
                        "The benchmark failed: " + (end.isBlank() ? "its JVM exited, or was killed." : end)
                                + (end.contains("Java heap space")
                                        ? "\nRaise the heap's limit, as with everywhere(Jvm.options(\"-Xmx8g\"))."
                                        : ""));
    }

    @Override
    public String answer() {
        Duration limit = system.schedule.transactionLimit();
        return channel()
                .answer(limit.toNanos())
                .orElseThrow(() -> new BenchbookException("The benchmark's set-up or method did not return within "
                        + Units.time(limit) + ". If it needs longer, say so with timeout(...)."));
    }

    private String lookUp(String kind, String name) {
        channel().send(kind + " " + name);
        return new String(Base64.getDecoder().decode(answer()), UTF_8);
    }

    @Override
    public List<Evidence> evidence(Moment moment) {
        List<Evidence> evidence = new ArrayList<>();
        JvmOption.effective(JvmOptions.in(system.plan()).options())
                .values()
                .forEach(option -> evidence.add(option.evidence(found(option))));
        String version = lookUp("property", "java.vm.version");
        evidence.add(Evidence.of(
                "JDK",
                Integer.toString(system.jdk.feature()),
                version,
                isSameFile(system.jdk.java(), Path.of("/proc/" + group().leader() + "/exe"))));
        return evidence;
    }

    /** The launcher keeps some arguments to itself and rewrites others, but does not start with one that nothing takes. */
    private String found(JvmOption option) {
        if (option.kind() == JvmOption.Kind.ARGUMENT) {
            return List.of(procFile("cmdline").split("\0")).contains(option.name()) ? "given" : "not given";
        }
        return lookUp(option.kind().name().toLowerCase(Locale.ROOT), option.name());
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public String procFile(String name) {
        return system.plan()
                        .host()
                        .read("/proc/" + group().leader() + "/" + name)
                        .orElse("")
                + (name.equals("maps") ? "\n" : "");
    }

    @Override
    public String environ() {
        return procFile("environ");
    }

    /** The JVM logs where its heap is, but for ZGC, whose heap is a file in memory. */
    @Override
    public List<Mapping> mappings() {
        Matcher logged = HEAP.matcher(QuietFiles.read(file("pages")).orElse(""));
        boolean found = logged.find();
        long start = found ? Long.parseUnsignedLong(logged.group(1), 16) : 0;
        long end = found ? start + Units.parseSize(logged.group(2)) : 0;
        List<Mapping> heap = Mapping.all(procFile("smaps")).stream()
                .filter(mapping -> mapping.name().contains("java_heap")
                        || (mapping.anonymous() && mapping.start() < end && mapping.start() + mapping.bytes() > start))
                .toList();
        if (heap.isEmpty() && "UseEpsilonGC".equals(settings.get(JvmOption.COLLECTOR))) {
            // It logs nothing, and its heap is the only mapping of about that size.
            long size = Long.parseLong(requireNonNull(settings.get(JvmOption.HEAP)));
            return Mapping.all(procFile("smaps")).stream()
                    .filter(mapping -> mapping.anonymous() && mapping.resident() > 0)
                    .min(Comparator.comparingLong(mapping -> Math.abs(mapping.bytes() - size)))
                    .stream()
                    .toList();
        }
        Require.that(
                !heap.isEmpty(),
                "The JVM's heap cannot be found among its mappings. Use a HotSpot JVM, without -Xlog:disable.");
        return heap;
    }

    @Override
    public Mapping memory() {
        return Collections.max(mappings(), Comparator.comparingLong(Mapping::resident));
    }

    @Override
    public void add(Totals more) {
        totals = new Totals(
                totals.operations() + more.operations(),
                totals.allocatedBytes() + more.allocatedBytes(),
                totals.collections() + more.collections(),
                totals.collectingSeconds() + more.collectingSeconds(),
                totals.wallSeconds() + more.wallSeconds());
    }

    @Override
    public Totals totals() {
        return totals;
    }

    @Override
    public String profiler(String command) {
        return lookUp("profiler", command);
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
        return group().processes();
    }

    @Override
    public Report report() {
        return new Report(Map.of(), settings, Readings.NONE);
    }

    @Override
    public void stop(boolean keepData) {
        if (group != null) {
            group.close();
        }
        if (scratch != null) {
            scratch.close();
        }
    }

    @Override
    public Capabilities capabilities() {
        return Capabilities.NONE.with(JavaProcess.class, this).with(BenchmarkFork.class, this);
    }

    @Override
    public Scoring scoring() {
        return system.scoring;
    }

    @Override
    public int iterations(Phase phase) {
        return system.iterations(phase);
    }

    @Override
    public List<String> threads() {
        return group().threads();
    }
}

package dev.benchbook.system.jvm;

import dev.benchbook.engine.slice.Phase;
import dev.benchbook.failure.Require;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.host.Journal;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.PageKind;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.options.TimeValue;

/** One benchmark with the JDK and the options that its JVMs get. */
final class JmhSystem implements SystemUnderTest {
    /** The code cache and the collector's tables, which take huge pages too. */
    private static final long BESIDE_HEAP = 320 * Units.MB;

    private static final int WARM_UP_ITERATIONS = 5;

    /** More than any pilot uses. */
    private static final int PILOT_ITERATIONS = 10_000;

    private static final String NEVER = "3650day";

    final Jdk jdk;
    final CompiledBenchmarks compiled;
    final BenchmarkListEntry entry;
    final Scoring scoring;
    final Schedule schedule;
    private final LaunchPlan plan;
    private final Map<String, String> parameters;

    private final String libraries;

    JmhSystem(
            JmhSpec spec,
            LaunchPlan treated,
            Definition definition,
            Jdk jdk,
            CompiledBenchmarks compiled,
            Scoring scoring,
            GivenFlags flags) {
        this.jdk = jdk;
        this.compiled = compiled;
        this.scoring = scoring;
        entry = compiled.entry(spec);
        parameters = compiled.parameters(spec);

        schedule = definition.schedule();

        libraries = BenchmarkCompiler.fingerprint(BenchmarkCompiler.libraries(spec));
        List<String> given = options(entry, treated);

        List<String> options = HeapOptions.fixed(HeapOptions.limited(given, flags, treated.host()), flags, definition);
        LaunchPlan complete = withPages(JvmOptions.withOnly(treated, options));
        plan = jdk.obstacle().map(complete::withObstacle).orElse(complete);
    }

    /** The benchmark's own options, and then those of the treatments. */
    static List<String> options(BenchmarkListEntry entry, LaunchPlan treated) {
        List<String> given = Stream.concat(
                        Stream.of(entry.getJvmArgsPrepend(), entry.getJvmArgs(), entry.getJvmArgsAppend())
                                .flatMap(some -> some.orElse(List.of()).stream()),
                        JvmOptions.in(treated).options().stream())
                .toList();
        Require.that(
                given.stream().noneMatch(option -> option.matches("-cp|-classpath|--class-path(=.*)?")),
                "An option of the JVM sets its class path, which holds the benchmark. Add those libraries with %classpath or %maven.");
        return given;
    }

    /** Makes the pages and the JVM's flags agree, whichever of them was asked for. */
    private static LaunchPlan withPages(LaunchPlan plan) {
        Map<String, JvmOption> options = JvmOption.effective(JvmOptions.in(plan).options());
        Predicate<String> on =
                flag -> options.containsKey(flag) && options.get(flag).value().equals("true");
        PageKind pages = plan.memory().pages();
        if (pages != null) {
            Require.that(
                    !on.test("UseTransparentHugePages") && !on.test("UseLargePages"),
                    "HugePages and an option of the JVM both decide the pages. Keep one.");
            return JvmOptions.withMore(
                    plan,
                    switch (pages.mode()) {
                        case OFF -> List.of();
                        case TRANSPARENT -> List.of("-XX:+UseTransparentHugePages");
                        case EXPLICIT ->
                            List.of("-XX:+UseLargePages", "-XX:LargePageSizeInBytes=" + pages.bytes() / Units.MB + "m");
                    });
        }
        if (on.test("UseTransparentHugePages")) {
            return plan.withPages(new PageKind(PageKind.Mode.TRANSPARENT, 0));
        }
        JvmOption size = options.get("LargePageSizeInBytes");
        return on.test("UseLargePages")
                ? plan.withPages(new PageKind(
                        PageKind.Mode.EXPLICIT,
                        size == null ? HugePagePool.defaultSize(plan.host()) : (long) size.number()))
                : plan;
    }

    @Override
    public LaunchPlan plan() {
        return plan;
    }

    @Override
    public Footprint footprint() {
        long heap = (long) HeapOptions.limit(JvmOptions.in(plan).options()).number();
        long mapped = heap + heap / 16 + BESIDE_HEAP;
        return new Footprint(mapped, mapped, "the heap, with Jvm.options(\"-Xmx...\")", 0, Map.of());
    }

    @Override
    public List<Object> inputs() {
        return List.of(jdk.fingerprint(), libraries);
    }

    @Override
    public Instance restore(Journal journal, long seed) {
        return new JmhProcess(this, journal, false);
    }

    @Override
    public Instance restoreForPilot(Journal journal, long seed) {
        return new JmhProcess(this, journal, true);
    }

    @Override
    public Optional<String> againstSlices() {
        if (singleShot() || compiled.timesEachCall(entry)) {
            return Optional.of("JMH times each call by the wall clock, which freezing does not stop");
        }
        return Optional.of("-Xms is below -Xmx, and freezing would make the collector grow the heap")
                .filter(_ -> HeapOptions.canGrow(JvmOptions.in(plan).options()));
    }

    boolean singleShot() {
        return scoring.mode() == Mode.SingleShotTime;
    }

    /**
     * The JIT compiles JMH's loop again once it has first been left, so the warm-up has several. Measured ones last about a second. Single
     * shots are counted as JMH counts them, since their number decides what is measured.
     */
    int iterations(Phase phase) {
        if (singleShot()) {
            return phase == Phase.WARM_UP
                    ? entry.getWarmupIterations().orElse(0)
                    : Math.max(1, entry.getMeasurementIterations().orElse(1));
        }
        if (phase == Phase.WARM_UP) {
            return schedule.warmup().isZero() ? 0 : WARM_UP_ITERATIONS;
        }
        return (int) Math.max(1, schedule.measure().toSeconds());
    }

    boolean has(JvmOptions.Instrument instrument) {
        return JvmOptions.in(plan).instruments().contains(instrument);
    }

    /** JMH's command line. To JMH every iteration is a measured one. */
    List<String> jmhArguments(boolean pilot) {
        List<String> arguments = new ArrayList<>(List.of(
                "^" + Pattern.quote(entry.getUsername()) + "$",
                "-f",
                "0",
                "-foe",
                "true",
                "-v",
                "SILENT",
                "-wi",
                "0",
                "-i",
                Integer.toString(pilot ? PILOT_ITERATIONS : iterations(Phase.WARM_UP) + iterations(Phase.MEASUREMENT)),
                "-r",
                NEVER,
                "-to",
                NEVER,
                "-bm",
                scoring.mode().shortLabel(),
                "-tu",
                TimeValue.tuToString(scoring.unit()).replace("min", "m"),
                "-prof",
                BenchmarkCompiler.FORK_PACKAGE + ".ForkMain"));
        if (has(JvmOptions.Instrument.GC_PROFILER)) {
            arguments.addAll(List.of("-prof", "gc"));
        }
        arguments.add("--");
        parameters.forEach((name, value) -> arguments.addAll(List.of(name, value)));
        return arguments;
    }
}

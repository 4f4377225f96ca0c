package dev.benchbook.system.program;

import static java.time.Duration.ofNanos;

import dev.benchbook.failure.Require;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.PageKind;
import dev.benchbook.system.PlannedPages;
import dev.benchbook.system.Preparation;
import dev.benchbook.system.SystemContext;
import dev.benchbook.system.SystemUnderTest;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Internal. A program without a server, which is itself the system under test. */
public final class ProgramSystem implements SystemUnderTest {
    private static final String TUNABLES = "GLIBC_TUNABLES";
    private static final Pattern HUGETLB = Pattern.compile("glibc\\.malloc\\.hugetlb=(\\d{1,12})");

    final ProgramSpec spec;

    private final LaunchPlan plan;
    private final Map<String, String> ownVariables;
    private final SystemContext context;
    private @Nullable FirstRun dryRun;

    /** What the variants of an experiment do only once if it is the same for them. */
    private static final class Preparations {
        final Set<List<Object>> prepared = new HashSet<>();
        final Map<List<Object>, Optional<FirstRun>> dryRuns = new HashMap<>();
    }

    public ProgramSystem(ProgramSpec spec, LaunchPlan treated, SystemContext context) {
        this.spec = spec;

        this.context = context;
        LaunchPlan onPath = treated;
        if (treated.source() != null) {
            for (Map.Entry<String, String> variable : treated.source()
                    .environment(treated.process().environment())
                    .entrySet()) {
                onPath = onPath.withVariable(variable.getKey(), variable.getValue());
            }
        }
        ownVariables = onPath.process().environment();
        plan = withTunable(onPath);
    }

    /** Makes the pages and glibc's tunable agree, whichever of them was asked for. It is 1 for madvise, 2 for the default page size, or a size. */
    private static LaunchPlan withTunable(LaunchPlan plan) {
        String tunables = plan.process().environment().getOrDefault(TUNABLES, "");
        Matcher own = HUGETLB.matcher(tunables);
        PageKind pages = plan.memory().pages();
        if (own.find()) {
            Require.that(pages == null, "HugePages and glibc.malloc.hugetlb both decide the pages. Keep one.");
            long value = Long.parseLong(own.group(1));
            return value == 0
                    ? plan
                    : plan.withPages(
                            value == 1
                                    ? new PageKind(PageKind.Mode.TRANSPARENT, 0)
                                    : new PageKind(
                                            PageKind.Mode.EXPLICIT,
                                            value == 2 ? HugePagePool.defaultSize(plan.host()) : value));
        }
        return pages == null || pages.mode() == PageKind.Mode.OFF
                ? plan
                : plan.withVariable(
                        TUNABLES,
                        (tunables.isEmpty() ? "" : tunables + ":") + "glibc.malloc.hugetlb="
                                + (pages.mode() == PageKind.Mode.TRANSPARENT ? 1 : pages.bytes()));
    }

    @Override
    public LaunchPlan plan() {
        return plan;
    }

    @Override
    public Footprint footprint() {
        long inUse = dryRun == null
                ? 0
                : Math.max(dryRun.memory().peakInUse(), dryRun.run().peakBytes());
        long pageSize = new PlannedPages(plan).expected().bytes();
        long mapped = pageSize == 0
                ? inUse
                : dryRun == null ? 2 * pageSize : dryRun.memory().poolBytes(pageSize);
        return new Footprint(mapped, mapped, "the size of the program's input", 0, Map.of());
    }

    @Override
    public List<Object> inputs() {
        return List.of();
    }

    ProgramRunner runner(Map<String, String> variables, Journal journal) {
        return new ProgramRunner(
                spec,
                new ProgramRunner.Launch(
                        plan.process().affinity(),
                        variables,
                        Map.of(),
                        context.definition().schedule().transactionLimit()),
                journal);
    }

    /** A dry run tells how much memory the program takes, and so how many huge pages and whether the variants fit together. */
    @Override
    public void prepare(Preparation preparation) {
        Preparations shared = context.shared(Preparations.class, Preparations::new);
        String prepare = spec.fill(spec.steps().prepare());
        if (!prepare.isEmpty()
                && shared.prepared.add(List.of(prepare, ProgramFiles.directory(spec), spec.parameters()))) {
            preparation.progress().accept("Preparing the program");
            ProgramRunner.prepare(
                    spec,
                    plan.source() == null ? Map.of() : plan.source().environment(Map.of()),
                    preparation.journal());
        }
        dryRun = shared.dryRuns
                .computeIfAbsent(List.of(spec, ownVariables), _ -> {
                    preparation.progress().accept("Running " + spec.describe() + " once, to see what it needs");
                    try (ProgramRunner runner = runner(ownVariables, preparation.journal())) {
                        return Optional.of(FirstRun.of(runner, spec));
                    } catch (BenchbookException e) {
                        return Optional
                                .empty(); // it may need a treatment; if not, its trials will fail with the reason
                    }
                })
                .orElse(null);
    }

    @Override
    public Instance restore(Journal journal, long seed) {
        return new ProgramInstance(this, journal);
    }

    @Override
    public boolean startsAfresh() {
        return true;
    }

    @Override
    public Duration operationTime() {
        return ofNanos(dryRun == null ? 0 : dryRun.usualNanos());
    }
}

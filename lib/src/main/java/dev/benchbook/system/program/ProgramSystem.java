package dev.benchbook.system.program;

import static java.time.Duration.ofNanos;

import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NativeOptions;
import dev.benchbook.system.Preparation;
import dev.benchbook.system.SystemUnderTest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A program without a server, which is itself the system under test. */
final class ProgramSystem implements SystemUnderTest {

    final ProgramSpec spec;
    final Recipe recipe;
    private final String block;

    private final LaunchPlan withoutPages;
    private final LaunchPlan plan;
    private final Duration timeout;
    private final ProgramKind shared;
    private @Nullable FirstRun dryRun;
    private ProgramStart start;

    ProgramSystem(ProgramSpec spec, LaunchPlan treated, String block, Duration timeout, ProgramKind shared) {
        this.spec = spec;
        this.timeout = timeout;
        this.shared = shared;
        withoutPages = MallocPlan.withPath(treated);
        plan = MallocPlan.withTunable(withoutPages);
        start = ProgramStart.withoutPages(plan);
        this.block = block;
        recipe = Recipe.of(spec, withoutPages.process().environment(), plan.source());
    }

    @Override
    public LaunchPlan plan() {
        return start.plan();
    }

    @Override
    public Footprint footprint() {
        long inUse = dryRun == null
                ? 0
                : Math.max(dryRun.memory().peakInUse(), dryRun.run().peakBytes());
        long mapped = MallocPlan.mappedBytes(plan, inUse, dryRun == null ? null : dryRun.memory());
        return new Footprint(mapped, mapped, "the size of the program's input", 0, Map.of());
    }

    @Override
    public List<Object> inputs() {
        return List.of();
    }

    ProgramRunner runner(long seed, Journal journal) {
        return start.runner(spec, seed, timeout, journal);
    }

    /** A dry run tells how much memory the program takes, and so how many huge pages and whether the variants fit together. */
    @Override
    public void prepare(Preparation preparation) {

        ensurePrepared(preparation.journal(), preparation.progress());
        dryRun = shared.dryRuns
                .computeIfAbsent(List.of(spec, withoutPages.process().environment(), NativeOptions.in(plan)), _ -> {
                    preparation.progress().accept("Running " + spec.describe() + " once, to see what it needs");
                    try (ProgramRunner runner =
                            ProgramStart.withoutPages(withoutPages).runner(spec, 0, timeout, preparation.journal())) {
                        if (spec.steps().warmupRuns() > 0) {
                            runner.run(ProgramRunner.Request.TIMED, spec.steps().warmupRuns(), () -> {});
                        }
                        return Optional.of(FirstRun.of(plan.host(), runner, spec));
                    } catch (BenchbookException e) {
                        return Optional
                                .empty(); // it may need a treatment; if not, its trials will fail with the reason
                    }
                })
                .orElse(null);
        start = MallocPlan.forAllocator(plan, dryRun == null ? null : dryRun.memory());
    }

    private void ensurePrepared(Journal journal, Consumer<String> progress) {
        shared.preparations.ensure(recipe, () -> {
            progress.accept("Preparing the program");
            Map<String, String> variables = new TreeMap<>(recipe.variables());
            Optional.ofNullable(plan.source())
                    .ifPresent(source -> variables.putAll(source.environment(recipe.variables())));
            ProgramRunner.prepare(spec, variables, journal);
        });
    }

    @Override
    public Optional<String> againstSlices() {
        return Optional.of("one variant's prepare(...) overwrites another's files, so it runs before each trial")
                .filter(_ -> shared.preparations.clashIn(block));
    }

    @Override
    public Instance restore(Journal journal, long seed) {
        ensurePrepared(journal, _ -> {});
        return new ProgramInstance(this, journal, seed);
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

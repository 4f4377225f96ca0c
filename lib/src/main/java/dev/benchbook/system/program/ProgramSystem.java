package dev.benchbook.system.program;

import static java.time.Duration.ofNanos;

import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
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

    private final LaunchPlan plan;
    private final Map<String, String> ownVariables;
    private final Duration timeout;
    private final ProgramKind shared;
    private @Nullable FirstRun dryRun;

    ProgramSystem(ProgramSpec spec, LaunchPlan treated, String block, Duration timeout, ProgramKind shared) {
        this.spec = spec;
        this.timeout = timeout;
        this.shared = shared;
        LaunchPlan onPath = MallocPlan.withPath(treated);
        ownVariables = onPath.process().environment();
        plan = MallocPlan.withTunable(onPath);
        this.block = block;
        recipe = Recipe.of(spec, ownVariables, plan.source());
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
        long mapped = MallocPlan.mappedBytes(plan, inUse, dryRun == null ? null : dryRun.memory());
        return new Footprint(mapped, mapped, "the size of the program's input", 0, Map.of());
    }

    @Override
    public List<Object> inputs() {
        return List.of();
    }

    ProgramRunner runner(Map<String, String> variables, Journal journal) {
        return ProgramRunner.start(
                spec, new ProgramRunner.Launch(plan.process().affinity(), variables, Map.of(), timeout), journal);
    }

    /** A dry run tells how much memory the program takes, and so how many huge pages and whether the variants fit together. */
    @Override
    public void prepare(Preparation preparation) {

        ensurePrepared(preparation.journal(), preparation.progress());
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

package dev.benchbook.engine;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.analysis.Results;
import dev.benchbook.engine.slice.Clock;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.store.Store;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.SystemKind;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.registry.Systems;
import dev.benchbook.workload.Memory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Assertions;

/** Runs the real worker on made-up systems and a clock that only their loads move. */
final class FakeMachine implements Clock, SystemKind<WorkloadSpec> {
    /** How fast the machine is at each second of wall time. */
    DoubleUnaryOperator speed = _ -> 1;

    /** The run is interrupted when so many instances have been started. */
    int interruptAtStart = Integer.MAX_VALUE;

    final List<FakeTrial> trials = new ArrayList<>();
    Schedule schedule = Schedule.of(ofSeconds(1), ofSeconds(2), 2);
    String headline;
    long now;

    /** The time for which any load has run. */
    long worked;

    private final Path results;
    private final List<Variant> variants = new ArrayList<>();
    private final Map<WorkloadSpec, FakeSystem> systems = new HashMap<>();

    FakeMachine(Path results) {
        this.results = results;
    }

    @Override
    public long nanoTime() {
        return now;
    }

    @Override
    public Class<WorkloadSpec> record() {
        return WorkloadSpec.class;
    }

    @Override
    public Capabilities options(WorkloadSpec spec) {
        return Capabilities.NONE;
    }

    @Override
    public LaunchPlan.MemoryKind memory(WorkloadSpec spec) {
        return LaunchPlan.MemoryKind.PRIVATE;
    }

    @Override
    public SystemUnderTest resolve(WorkloadSpec spec, LaunchPlan plan, Variant variant, Definition definition) {
        return systems.get(spec).system(plan);
    }

    /** Adds a variant; the first is the baseline. */
    FakeSystem variant(String name) {
        return variant(
                name,
                variants.isEmpty() ? null : variants.getFirst().name(),
                List.of(new Variant.Level("variant", name)));
    }

    FakeSystem variant(String name, String baseline, List<Variant.Level> levels) {
        WorkloadSpec key = Memory.pointerChase((variants.size() + 1) + "MB").spec();
        variants.add(new Variant(name, baseline, levels, List.of(), key));
        systems.put(key, new FakeSystem(this, name));
        return systems.get(key);
    }

    void rounds(Schedule.Rounds rounds) {
        schedule =
                new Schedule(schedule.warmup(), schedule.measure(), rounds, schedule.slicing(), schedule.data(), null);
    }

    void slicing(Schedule.Slices slicing) {
        schedule =
                new Schedule(schedule.warmup(), schedule.measure(), schedule.order(), slicing, schedule.data(), null);
    }

    /** Takes all variants away, so that others can be run on the same clock and store. */
    void clearVariants() {
        variants.clear();
    }

    Results runOrLoad() throws InterruptedException {
        Optional<String> finished = new StoredRuns(Store.current(), resolve()).finished();
        return finished.isPresent() ? Results.load("fake", finished.get()) : run();
    }

    private ResolvedExperiment resolve() {
        return ResolvedExperiment.of(
                new Definition("fake", null, variants, schedule, 0.01, List.of(), headline, List.of()),
                new WorkerContext(
                        Host.LOCAL,
                        this,
                        () -> new Systems(List.of(this)),
                        systems::get,
                        _ -> {},
                        Assertions::fail,
                        true));
    }

    Event.Planned plan() {
        return Worker.plan(
                new Request(Request.Mode.PLAN, 0, resolve().definition, 1, results.toString(), List.of(), false, null),
                resolve());
    }

    Results run() throws InterruptedException {
        return perform(Request.Mode.RUN, 0);
    }

    Results extend(int moreRounds) throws InterruptedException {
        return perform(Request.Mode.EXTEND, moreRounds);
    }

    private Results perform(Request.Mode mode, int moreRounds) throws InterruptedException {
        ResolvedExperiment experiment = resolve();
        Request request =
                new Request(mode, moreRounds, experiment.definition, 1, results.toString(), List.of(), false, null);
        try (Journal journal = Journal.open()) {
            return Results.load(
                    "fake",
                    RoundRunner.prepare(StoredRuns.of(request, experiment), journal, request)
                            .run()
                            .id());
        } finally {
            assertThat(trials).as("every instance is stopped").allMatch(trial -> trial.stopped);
        }
    }

    List<String> startOrder() {
        return measured().stream().map(trial -> trial.system.name).toList();
    }

    /** The trials of rounds, without those of pilots. */
    List<FakeTrial> measured() {
        return trials.stream().filter(trial -> !trial.pilot).toList();
    }
}

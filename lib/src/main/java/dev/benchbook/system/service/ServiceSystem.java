package dev.benchbook.system.service;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NativeOptions;
import dev.benchbook.system.Preparation;
import dev.benchbook.system.Rehearsal;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.program.MallocPlan;
import dev.benchbook.system.program.MemoryInspector;
import dev.benchbook.system.program.ProgramStart;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** A service with one variant's parameters and treatments. */
final class ServiceSystem implements SystemUnderTest, Rehearsal {
    private static final Duration LONGEST_START = ofSeconds(30);

    /** Less is a log line or a file with a PID. */
    private static final long FEW_BYTES = 64 * Units.KB;

    private final ServiceSpec spec;
    private final WorkloadSpec workload;
    private final LaunchPlan withoutPages;
    private final LaunchPlan plan;
    private final Duration startLimit;
    private final Map<List<Object>, Optional<Needs>> rehearsals;
    private Optional<Needs> needs = Optional.empty();
    private ProgramStart start;

    /** What a rehearsal has shown. Only there can the client's load on the server be told from that of its {@code before} step. */
    record Needs(MemoryInspector memory, boolean writes, boolean missed) {}

    ServiceSystem(
            ServiceSpec spec,
            WorkloadSpec workload,
            LaunchPlan treated,
            Schedule schedule,
            Map<List<Object>, Optional<Needs>> rehearsals) {
        this.spec = spec;
        this.workload = workload;
        this.rehearsals = rehearsals;
        withoutPages = MallocPlan.withPath(treated);
        plan = MallocPlan.withTunable(withoutPages);
        start = ProgramStart.withoutPages(plan);
        startLimit = requireNonNullElse(schedule.timeout(), LONGEST_START);
    }

    @Override
    public LaunchPlan plan() {
        return start.plan();
    }

    @Override
    public Capabilities capabilities() {
        return Capabilities.NONE.with(Rehearsal.class, this);
    }

    @Override
    public Footprint footprint() {
        Optional<MemoryInspector> memory = needs.map(Needs::memory);
        long mapped = MallocPlan.mappedBytes(
                plan, memory.map(MemoryInspector::peakInUse).orElse(0L), memory.orElse(null));
        return new Footprint(mapped, mapped, "the size of the service's data", 0, Map.of());
    }

    @Override
    public List<Object> inputs() {
        return List.of(spec.files(workload.parameters()));
    }

    @Override
    public Optional<String> againstSlices() {
        if (!spec.listensWhereTold()) {
            return Optional.of(
                    "the service's command has no {port} or {socket}, so two of it may not be able to run at once");
        }
        return needs.filter(Needs::writes)
                .map(_ -> "the service writes files, and the disk would work for it during the other's slices");
    }

    @Override
    public void rehearse(Preparation preparation, Performer load) {
        needs = rehearsals.computeIfAbsent(
                List.of(workload, withoutPages.process().environment(), NativeOptions.in(plan)), _ -> {
                    preparation.progress().accept("Running the service and its client once, to see what they need");
                    ServiceInstance instance =
                            instance(ProgramStart.withoutPages(withoutPages), 0, preparation.journal());
                    try {
                        instance.start();
                        MemoryInspector memory = instance.inspector();
                        AtomicReference<Activity> before = new AtomicReference<>();
                        double seconds =
                                load.run(instance.capabilities(), () -> before.set(instance.activity()), memory::look);
                        boolean reached = instance.activity().showsClientSince(requireNonNull(before.get()), seconds);
                        memory.look();
                        return Optional.of(new Needs(memory, instance.bytesWritten() > FEW_BYTES, !reached));
                    } catch (BenchbookException e) {
                        return Optional
                                .empty(); // it may need a treatment; if not, its trials will fail with the reason
                    } finally {
                        instance.stop(false);
                    }
                });
        start = MallocPlan.forAllocator(plan, needs.map(Needs::memory).orElse(null));
    }

    private ServiceInstance instance(ProgramStart chosen, long seed, Journal journal) {
        return new ServiceInstance(
                spec,
                workload.parameters(),
                chosen,
                seed,
                startLimit,
                journal,
                needs.filter(Needs::missed).isPresent());
    }

    @Override
    public Instance restore(Journal journal, long seed) {
        return instance(start, seed, journal);
    }
}

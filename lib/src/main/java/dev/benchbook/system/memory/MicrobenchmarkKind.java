package dev.benchbook.system.memory;

import dev.benchbook.host.Journal;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.PlannedPages;
import dev.benchbook.system.SystemKind;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.Map;

/** Internal. A fresh process for each trial, in which a microbenchmark runs. */
public final class MicrobenchmarkKind implements SystemKind<WorkloadSpec.InProcess> {
    private static final long BYTES_PER_JVM = 128 * Units.MB;

    @Override
    public Class<WorkloadSpec.InProcess> record() {
        return WorkloadSpec.InProcess.class;
    }

    @Override
    public Capabilities options(WorkloadSpec.InProcess workload) {
        return Capabilities.NONE;
    }

    @Override
    public LaunchPlan.MemoryKind memory(WorkloadSpec.InProcess workload) {
        return workload instanceof WorkloadSpec.Segment segment
                ? segment.sysv() ? LaunchPlan.MemoryKind.SHMGET : LaunchPlan.MemoryKind.SHARED
                : LaunchPlan.MemoryKind.PRIVATE;
    }

    @Override
    public SystemUnderTest resolve(
            WorkloadSpec.InProcess workload, LaunchPlan plan, Variant variant, Definition definition) {
        List<Integer> pinned = plan.process().affinity().cpus();
        int cpus = (pinned.isEmpty() ? plan.host().cpus() : pinned).size();
        return new Jvm(
                workload instanceof WorkloadSpec.Records records && records.threads() > cpus
                        ? plan.withObstacle("It needs a CPU for each of " + records.threads() + " threads, and has "
                                + cpus + ". Use fewer threads, or a bigger machine.")
                        : plan,
                workload,
                definition.schedule());
    }

    private record Jvm(LaunchPlan plan, WorkloadSpec.InProcess workload, Schedule schedule) implements SystemUnderTest {
        @Override
        public Footprint footprint() {
            return new Footprint(workload.bytes(), workload.bytes() + BYTES_PER_JVM, "the size", 0, Map.of());
        }

        @Override
        public List<Object> inputs() {
            return List.of();
        }

        @Override
        public Instance restore(Journal journal, long seed) {
            return new MicrobenchmarkProcess(
                    plan,
                    new MicrobenchmarkMain.Job(workload, new PlannedPages(plan).expected(), seed),
                    journal,
                    schedule.transactionLimit());
        }
    }

    /**
     * Loads the classes that a microbenchmark's process starts with, for the installation's class data sharing archive.
     */
    public static void train() {
        for (Class<?> type : List.of(MicrobenchmarkMain.Job.class, MicrobenchmarkMain.Report.class)) {
            Json.MAPPER.readerFor(type);
            Json.MAPPER.writerFor(type);
        }
    }
}

package dev.benchbook.load.memory;

import dev.benchbook.failure.Require;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.ServerSpec;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.PlannedPages;
import dev.benchbook.system.SystemContext;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.memory.MicrobenchmarkMain;
import dev.benchbook.system.memory.MicrobenchmarkProcess;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Internal. Runs a microbenchmark. Each trial is a fresh process, which is both the system and the load. */
public record MicrobenchmarkDriver(WorkloadSpec.InProcess workload) implements WorkloadDriver {
    private static final long BYTES_PER_JVM = 128 * Units.MB;

    @Override
    public LaunchPlan plan(Host host, @Nullable ServerSpec server) {
        Require.that(server == null, "A Memory workload runs without a server. Write Experiment.of(name).");
        return LaunchPlan.of(
                host,
                workload instanceof WorkloadSpec.Segment segment
                        ? segment.sysv() ? LaunchPlan.MemoryKind.SHMGET : LaunchPlan.MemoryKind.SHARED
                        : LaunchPlan.MemoryKind.PRIVATE,
                null);
    }

    @Override
    public SystemUnderTest system(LaunchPlan plan, SystemContext context) {
        List<Integer> pinned = plan.process().affinity().cpus();
        int cpus = (pinned.isEmpty() ? plan.host().cpus() : pinned).size();
        return new Jvm(
                workload instanceof WorkloadSpec.Records records && records.threads() > cpus
                        ? plan.withObstacle("It needs a CPU for each of " + records.threads() + " threads, and has "
                                + cpus + ". Use fewer threads, or a bigger machine.")
                        : plan,
                workload,
                context.definition().schedule());
    }

    @Override
    public Load attach(Instance instance, LoadContext context) {
        return new MicrobenchmarkLoad((MicrobenchmarkProcess) instance, context);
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

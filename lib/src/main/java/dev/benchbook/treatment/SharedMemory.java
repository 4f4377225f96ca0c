package dev.benchbook.treatment;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.failure.Require;
import dev.benchbook.host.Host;
import dev.benchbook.postgres.KnownSettings;
import dev.benchbook.process.Libc;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.PlannedPages;
import dev.benchbook.system.postgres.PostgresOptions;
import java.util.List;
import java.util.Optional;

/** The system call that a server gets its shared memory from. */
public final class SharedMemory {
    private static final String GROUP = "/proc/sys/vm/hugetlb_shm_group";
    private static final String NO_GROUP = "65533";

    private SharedMemory() {}

    /** An anonymous mapping, PostgreSQL's default. */
    public static Treatment mmap() {
        return Setting.of(KnownSettings.SHARED_MEMORY_TYPE, "mmap");
    }

    /** A System V segment. PostgreSQL offers explicit huge pages only with mmap; transparent ones work with both. */
    public static Treatment sysv() {
        return Setting.of(KnownSettings.SHARED_MEMORY_TYPE, "sysv");
    }

    /**
     * Each backend maps the shared buffers that are in use before it is measured, as those of a long run have. That is the default, so this
     * only names it.
     */
    public static Treatment premapped() {
        return new Treatment(new Premapped());
    }

    /**
     * Runs {@code Memory.shmget} outside the group that may use SHM_HUGETLB, to show Linux refusing it. By default
     * Benchbook ensures that the process is in the group.
     */
    public static Treatment outsideHugePageGroup() {
        return new Treatment(new OutsideGroup());
    }

    /** The plan, changed if need be so that this process's children may use SHM_HUGETLB. */
    static LaunchPlan insideHugePageGroup(LaunchPlan plan) {
        return isInGroup(plan.host())
                ? plan
                : plan.withHostSettings(settings -> settings.put(GROUP, ownGroup(plan.host())));
    }

    private static String ownGroup(Host host) {
        return host.field("/proc/self/status", "Gid").orElse("0").split("\\s")[0];
    }

    private static boolean isInGroup(Host host) {
        String allowed = host.setting(GROUP).orElse("");
        return ownGroup(host).equals(allowed)
                || List.of(host.field("/proc/self/status", "Groups").orElse("").split("\\s+"))
                        .contains(allowed);
    }

    @JsonTypeName("OutsideGroup")
    record OutsideGroup() implements TreatmentKind {
        @Override
        public String call() {
            return "SharedMemory.outsideHugePageGroup()";
        }

        @Override
        public String subject() {
            return "hugetlb_shm_group";
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            Require.that(
                    plan.memory().kind() == LaunchPlan.MemoryKind.SHMGET,
                    "hugetlb_shm_group matters only to Memory.shmget. Leave the treatment out.");
            LaunchPlan outside = plan.withHostSettings(settings -> {
                settings.remove(GROUP);
                if (new PlannedPages(plan).requiresExplicit() && isInGroup(plan.host())) {
                    settings.put(GROUP, NO_GROUP);
                }
            });
            // Root may use SHM_HUGETLB from outside the group unless it drops CAP_IPC_LOCK.
            return Libc.userId() == 0
                    ? outside.withArgvPrefix(List.of("setpriv", "--bounding-set=-ipc_lock", "--"))
                    : outside;
        }

        /** Late, to undo the change by which {@link HugePages} puts the process in the group. */
        @Override
        public Stage stage() {
            return Stage.LATE;
        }
    }

    @JsonTypeName("Premapped")
    record Premapped() implements TreatmentKind {
        @Override
        public String call() {
            return "SharedMemory.premapped()";
        }

        @Override
        public String subject() {
            return "benchbook.premap";
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return plan;
        }

        @Override
        public Optional<Capabilities.Need> needs() {
            return Optional.of(PostgresOptions.NEED);
        }
    }
}

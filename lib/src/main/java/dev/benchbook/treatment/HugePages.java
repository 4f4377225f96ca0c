package dev.benchbook.treatment;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.run.Trial;
import dev.benchbook.postgres.KnownSettings;
import dev.benchbook.process.Affinity;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.PageKind;
import dev.benchbook.system.PlannedPages;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The pages that back a server's shared memory, what a program gets from glibc's malloc, or a JVM's heap. Each choice is verified from the running process's mappings. */
public final class HugePages {
    private HugePages() {}

    /** Ordinary pages only: no explicit huge pages, and no transparent ones either, whatever the machine's setting. */
    public static Treatment off() {
        return new Treatment(new Pages(PageKind.Mode.OFF, 0));
    }

    /** Explicit huge pages of a size such as {@code "2MB"} or {@code "1GB"}. What the pool lacks is added for each trial. Private memory is treated as in the baseline. */
    public static Treatment of(String size) {
        return new Treatment(new Pages(PageKind.Mode.EXPLICIT, Units.parseSize(size)));
    }

    /** Transparent huge pages. For a server, the machine's {@code shmem_enabled} is set to {@code always} meanwhile. */
    public static Treatment transparent() {
        return new Treatment(new Pages(PageKind.Mode.TRANSPARENT, 0));
    }

    /**
     * Ensures that this many pages of this size are free, until the reservation is released or the notebook kernel
     * exits. An experiment does this by itself; this is for servers and mappings that you create from a cell.
     */
    public static Reservation reserve(String size, long pages) {
        return Reservation.of(Units.parseSize(size), pages);
    }

    @JsonTypeName("Pages")
    record Pages(PageKind.Mode mode, long bytes) implements TreatmentKind {
        @Override
        public String call() {
            return switch (mode) {
                case OFF -> "HugePages.off()";
                case TRANSPARENT -> "HugePages.transparent()";
                case EXPLICIT ->
                    TreatmentSpec.call("HugePages.of", Units.size(bytes).replace(" ", ""));
            };
        }

        @Override
        public String subject() {
            return "huge pages";
        }

        @Override
        public List<String> settings() {
            return mode == PageKind.Mode.EXPLICIT
                    ? KnownSettings.PAGES
                    : Stream.concat(KnownSettings.PAGES.stream(), Stream.of(Trial.TRANSPARENT_PAGES))
                            .toList();
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            LaunchPlan paged = plan.withPages(new PageKind(mode, bytes));
            return switch (mode) {
                case OFF -> paged.withAffinity(Affinity::withoutTransparentPages);
                case TRANSPARENT -> allowTransparent(paged);
                case EXPLICIT ->
                    plan.memory().kind() == LaunchPlan.MemoryKind.SHMGET
                            ? SharedMemory.insideHugePageGroup(paged)
                            : paged;
            };
        }

        /** A server does not request transparent huge pages with madvise, as the others do. */
        private static LaunchPlan allowTransparent(LaunchPlan plan) {
            boolean shared =
                    switch (plan.memory().kind()) {
                        case SHARED, SHMGET -> true;
                        case PRIVATE, MALLOC, JAVA_HEAP -> false;
                    };
            String path = PlannedPages.TRANSPARENT_SETTINGS + (shared ? "shmem_enabled" : "enabled");
            Optional<String> now = plan.host().setting(path);
            if (now.isEmpty()) {
                return plan.withObstacle("This kernel was built without transparent huge pages. Choose explicit ones.");
            }
            return Set.of("always", "force", "within_size", "madvise").contains(now.get())
                    ? plan
                    : plan.withHostSettings(settings -> settings.put(path, shared ? "always" : "madvise"));
        }
    }
}

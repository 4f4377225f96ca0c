package dev.benchbook.treatment;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.failure.Require;
import dev.benchbook.host.TransparentPages;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.run.Trial;
import dev.benchbook.postgres.KnownSettings;
import dev.benchbook.process.Affinity;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NativeOptions;
import dev.benchbook.system.PageKind;
import dev.benchbook.system.PlannedPages;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The pages that back a server's shared memory, what a program gets from its allocator, or a JVM's heap. Each choice is verified from the running process's mappings. */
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
     * Transparent huge pages of one size, such as {@code "64kB"}, and of no other. Linux has these from 6.8, and for a server's shared memory from
     * 6.11. The machine's controls are set meanwhile.
     */
    public static Treatment transparent(String size) {
        long bytes = Units.parseSize(size);
        Require.that(
                bytes > 4 * Units.KB && Long.bitCount(bytes) == 1,
                "No huge page has " + size
                        + ". Give a power of two, such as \"64kB\" or \"2MB\"; for ordinary pages, use HugePages.off().");
        return new Treatment(new Pages(PageKind.Mode.TRANSPARENT, bytes));
    }

    /**
     * The code of an unmodified program, and of its large libraries, on transparent huge pages. Each process copies it there as it starts. It can be
     * combined with any pages for the data.
     */
    public static Treatment code() {
        return new Treatment(new Code());
    }

    @JsonTypeName("Code")
    record Code() implements TreatmentKind {
        @Override
        public String call() {
            return "HugePages.code()";
        }

        @Override
        public String subject() {
            return "the code's pages";
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return plan.host().setting(TransparentPages.control(false)).isEmpty()
                    ? plan.withObstacle(
                            "This kernel was built without transparent huge pages. Leave out HugePages.code().")
                    : plan.change(NativeOptions.class, NativeOptions::withHugeCode);
        }

        @Override
        public Optional<Capabilities.Need> needs() {
            return Optional.of(NativeOptions.NEED);
        }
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
                case TRANSPARENT ->
                    bytes == 0
                            ? "HugePages.transparent()"
                            : TreatmentSpec.call(
                                    "HugePages.transparent", Units.size(bytes).replace(" ", ""));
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
        private LaunchPlan allowTransparent(LaunchPlan plan) {
            boolean shared = new PlannedPages(plan).areShared();
            TransparentPages pages = new TransparentPages(plan.host());
            String path = TransparentPages.control(shared);
            Optional<String> now = plan.host().setting(path);
            if (now.isEmpty()) {
                return plan.withObstacle("This kernel was built without transparent huge pages. Choose explicit ones.");
            }
            List<Long> sizes = pages.sizes(shared);
            if (sizes.contains(bytes)) {
                return plan.withHostSettings(settings -> settings.putAll(pages.only(bytes, shared)));
            }
            if (bytes != 0 && bytes != pages.largest()) {
                return plan.withObstacle("This kernel has no transparent huge pages of " + Units.size(bytes) + " for "
                        + (shared ? "shared" : "private") + " memory. "
                        + (sizes.isEmpty()
                                ? "Use Linux " + (shared ? "6.11" : "6.8") + " or newer, or HugePages.transparent()."
                                : "Choose one of "
                                        + sizes.stream().map(Units::size).collect(Collectors.joining(", ")) + "."));
            }
            return Set.of("always", "force", "within_size", "madvise").contains(now.get())
                    ? plan
                    : plan.withHostSettings(settings -> settings.put(path, shared ? "always" : "madvise"));
        }
    }
}

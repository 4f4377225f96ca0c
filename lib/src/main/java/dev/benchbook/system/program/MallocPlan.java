package dev.benchbook.system.program;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.failure.Require;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.host.TransparentPages;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NativeOptions;
import dev.benchbook.system.PageKind;
import dev.benchbook.system.PlannedPages;
import dev.benchbook.system.preload.AllocatorKind;
import dev.benchbook.system.preload.Preload;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Internal. The plan of an unmodified program, which gets its build through its path and its pages through its allocator's own switches. */
public final class MallocPlan {
    private static final String TUNABLES = "GLIBC_TUNABLES";
    private static final Pattern HUGETLB = Pattern.compile("glibc\\.malloc\\.hugetlb=(\\d{1,12})");

    /** The variable has the prefix that jemalloc was built with: none, that of Redis and Valkey, or Rust's. */
    private static final List<String> JEMALLOC_OPTIONS = List.of("MALLOC_CONF", "JE_MALLOC_CONF", "_RJEM_MALLOC_CONF");

    private MallocPlan() {}

    /** With the variables by which it finds what a source has installed. */
    public static LaunchPlan withPath(LaunchPlan treated) {
        LaunchPlan plan = treated;
        if (treated.source() != null) {
            for (Map.Entry<String, String> variable : treated.source()
                    .environment(treated.process().environment())
                    .entrySet()) {
                plan = plan.withVariable(variable.getKey(), variable.getValue());
            }
        }
        return plan;
    }

    /** Makes the pages and glibc's tunable agree, whichever of them was asked for. It is 1 for madvise, 2 for the default page size, or a size. */
    public static LaunchPlan withTunable(LaunchPlan plan) {
        String tunables = variable(plan, TUNABLES);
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

    /** The bytes that it maps, given what a dry run had {@code inUse}, and what that one saw if there has been one. */
    public static long mappedBytes(LaunchPlan plan, long inUse, @Nullable MemoryInspector seen) {
        PageKind pages = new PlannedPages(plan).expected();
        return pages.mode() != PageKind.Mode.EXPLICIT
                ? inUse
                : seen == null ? 2 * pages.bytes() : seen.poolBytes(pages.bytes());
    }

    /** The plan with its pages asked of the allocator that a dry run has shown, and the libraries that it then needs. */
    public static ProgramStart forAllocator(LaunchPlan plan, @Nullable MemoryInspector seen) {
        PageKind pages = new PlannedPages(plan).expected();
        if (pages.mode() == PageKind.Mode.OFF) {
            return new ProgramStart(plan, Preload.forProgram(plan, false));
        }
        Optional<AllocatorKind> kind = Optional.ofNullable(seen)
                .flatMap(MemoryInspector::snapshot)
                .flatMap(process -> AllocatorKind.inProcess(process.procFile("maps")));
        LaunchPlan asking = kind.map(
                        found -> ask(found, plan, pages, requireNonNull(seen).peakInUse()))
                .orElse(plan);
        return new ProgramStart(
                asking,
                Preload.forProgram(
                        asking,
                        kind.isEmpty()
                                && NativeOptions.in(plan).allocator() == null
                                && pages.mode() == PageKind.Mode.TRANSPARENT));
    }

    private static LaunchPlan ask(AllocatorKind kind, LaunchPlan plan, PageKind pages, long inUse) {
        boolean transparent = pages.mode() == PageKind.Mode.TRANSPARENT;
        if (!transparent && kind != AllocatorKind.MIMALLOC) {
            return plan.withObstacle("It gets its memory from " + kind.title
                    + ", which has no switch for explicit huge pages. Choose HugePages.transparent().");
        }
        return switch (kind) {
            // These two ask for nothing, and take what the machine gives to all.
            case GO, TCMALLOC ->
                plan.withHostSettings(
                        settings -> settings.putAll(new TransparentPages(plan.host()).unasked(pages.bytes())));
            case JEMALLOC -> {
                LaunchPlan asking = plan;
                for (String name : JEMALLOC_OPTIONS) {
                    asking = asking.withVariable(name, StringUtils.stripEnd("thp:always," + variable(plan, name), ","));
                }
                yield asking;
            }
            // The option was renamed in 2.1. Newer versions take 2 to mean transparent pages only.
            case MIMALLOC ->
                pages.bytes() == Units.GB
                        ? unlessSet(
                                plan,
                                "MIMALLOC_RESERVE_HUGE_OS_PAGES",
                                Long.toString(Math.ceilDiv(inUse + inUse / 4, Units.GB)))
                        : unlessSet(
                                unlessSet(plan, "MIMALLOC_LARGE_OS_PAGES", "1"),
                                "MIMALLOC_ALLOW_LARGE_OS_PAGES",
                                transparent ? "2" : "1");
        };
    }

    private static LaunchPlan unlessSet(LaunchPlan plan, String name, String value) {
        return variable(plan, name).isEmpty() ? plan.withVariable(name, value) : plan;
    }

    private static String variable(LaunchPlan plan, String name) {
        return plan.process().environment().getOrDefault(name, requireNonNullElse(System.getenv(name), ""));
    }
}

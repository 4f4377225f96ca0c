package dev.benchbook.system.program;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.failure.Require;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.PageKind;
import dev.benchbook.system.PlannedPages;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Internal. The plan of an unmodified program, which gets its build through its path and its pages through glibc's malloc. */
public final class MallocPlan {
    private static final String TUNABLES = "GLIBC_TUNABLES";
    private static final Pattern HUGETLB = Pattern.compile("glibc\\.malloc\\.hugetlb=(\\d{1,12})");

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
        String tunables =
                plan.process().environment().getOrDefault(TUNABLES, requireNonNullElse(System.getenv(TUNABLES), ""));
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
        long pageSize = new PlannedPages(plan).expected().bytes();
        return pageSize == 0 ? inUse : seen == null ? 2 * pageSize : seen.poolBytes(pageSize);
    }
}

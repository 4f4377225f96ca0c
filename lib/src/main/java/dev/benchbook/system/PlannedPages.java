package dev.benchbook.system;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.HugePagePool;
import dev.benchbook.host.Mapping;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.process.Affinity;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.Optional;

/** Internal. The pages that a plan comes to, whether a treatment or the system's own configuration asked for them. */
public record PlannedPages(LaunchPlan plan) {
    public static final String TRANSPARENT_SETTINGS = "/sys/kernel/mm/transparent_hugepage/";

    private boolean treatedAs(PageKind.Mode mode) {
        return plan.memory().pages() != null && plan.memory().pages().mode() == mode;
    }

    /** Whether the system cannot start without explicit huge pages. */
    public boolean requiresExplicit() {
        return expected().mode() == PageKind.Mode.EXPLICIT
                && (plan.memory().pages() != null || !plan.memory().optional());
    }

    /** The pages that the evidence looks for. */
    public PageKind expected() {
        return requireNonNullElse(plan.memory().pages(), plan.memory().own());
    }

    /** The pool to take pages from. A server that merely tries for huge pages gets none reserved, as it would not elsewhere. */
    public Optional<HugePagePool> pool() {
        List<Integer> nodes = plan.process().affinity().nodes();
        return requiresExplicit()
                ? Optional.of(new HugePagePool(
                        plan.host(),
                        expected().bytes(),
                        nodes.size() == 1 && plan.host().nodes().size() > 1 ? nodes.getFirst() : null))
                : Optional.empty();
    }

    /** Whether a machine-wide setting makes no difference to it, since its treatment rules transparent pages out. */
    boolean ignores(String hostSetting) {
        return hostSetting.startsWith(TRANSPARENT_SETTINGS)
                && (treatedAs(PageKind.Mode.OFF) || treatedAs(PageKind.Mode.EXPLICIT));
    }

    /**
     * Explicit huge pages serve the workload's memory alone. So that nothing else differs, the rest of the process gets transparent
     * ones unless it is compared with a variant that rules them out.
     *
     * @param block the plans of its baseline, and then of the variants that are compared with that
     */
    public LaunchPlan alignedWith(List<LaunchPlan> block) {
        List<LaunchPlan> compared =
                new PlannedPages(block.getFirst()).treatedAs(PageKind.Mode.EXPLICIT) ? block : block.subList(0, 1);
        return treatedAs(PageKind.Mode.EXPLICIT)
                        && compared.stream().anyMatch(other -> new PlannedPages(other).treatedAs(PageKind.Mode.OFF))
                ? plan.withAffinity(Affinity::withoutTransparentPages)
                : plan;
    }

    /** Every variant has this evidence, the untreated ones too. */
    public Evidence evidence(ProcessView process) {
        return switch (plan.memory().kind()) {
            case MALLOC ->
                evidence(process.mappings(), 50); // stacks, static data and small allocations stay on small pages
            case JAVA_HEAP -> evidence(process.mappings(), 80);
            case PRIVATE, SHARED, SHMGET -> evidence(process.memory());
        };
    }

    private Evidence evidence(List<Mapping> mappings, int leastPercent) {
        PageKind asked = expected();
        List<Mapping> explicit = mappings.stream().filter(Mapping::hugetlb).toList();
        long inUse = Math.max(1, mappings.stream().mapToLong(Mapping::resident).sum());
        long transparent = mappings.stream().mapToLong(Mapping::transparent).sum();
        long pageSize = explicit.stream().mapToLong(Mapping::pageSize).max().orElse(0);
        long percent = 100
                * (explicit.isEmpty()
                        ? transparent
                        : explicit.stream().mapToLong(Mapping::resident).sum())
                / inUse;
        String found = Units.size(inUse) + " in use, "
                + (!explicit.isEmpty()
                        ? percent + "% on pages of " + Units.size(pageSize)
                        : transparent > 0 ? percent + "% on transparent huge pages" : "none on huge pages");
        String share = ", for " + leastPercent + "% or more";
        return switch (asked.mode()) {
            case EXPLICIT ->
                Evidence.of(
                        "pages",
                        "pages of " + Units.size(asked.bytes()) + share,
                        found,
                        pageSize == asked.bytes() && percent >= leastPercent);
            case TRANSPARENT ->
                Evidence.of(
                        "pages",
                        "transparent huge pages" + share,
                        found,
                        explicit.isEmpty() && percent >= leastPercent);
            case OFF -> withoutHugePages(found, !explicit.isEmpty(), transparent > 0);
        };
    }

    private Evidence withoutHugePages(String found, boolean explicit, boolean transparent) {
        boolean treated = plan.memory().pages() != null;
        return Evidence.of(
                "pages",
                treated ? "no huge pages" : "no explicit huge pages",
                found,
                !explicit && !(treated && transparent));
    }

    private Evidence evidence(Mapping memory) {
        PageKind asked = expected();
        boolean explicit = memory.hugetlb();
        long percent = 100 * memory.transparent() / Math.max(1, memory.resident());
        String found = Units.size(memory.bytes()) + " on "
                + (memory.transparent() == 0
                        ? "pages of " + Units.size(memory.pageSize())
                        : "transparent huge pages, for " + percent + "% of what is in use");
        return switch (asked.mode()) {
            case EXPLICIT ->
                Evidence.of(
                        "pages",
                        "pages of " + Units.size(asked.bytes()),
                        found,
                        explicit && memory.pageSize() == asked.bytes());
            case TRANSPARENT ->
                Evidence.of("pages", "transparent huge pages, for 80% or more", found, !explicit && percent >= 80);
            case OFF -> withoutHugePages(found, explicit, memory.transparent() > 0);
        };
    }
}

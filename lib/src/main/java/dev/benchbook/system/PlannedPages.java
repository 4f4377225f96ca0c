package dev.benchbook.system;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.HugePagePool;
import dev.benchbook.host.TransparentPages;
import dev.benchbook.process.Affinity;
import java.util.List;
import java.util.Optional;

/** Internal. The pages that a plan comes to, whether a treatment or the system's own configuration asked for them. */
public record PlannedPages(LaunchPlan plan) {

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
        return hostSetting.startsWith(TransparentPages.DIRECTORY)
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

    public boolean areShared() {
        return switch (plan.memory().kind()) {
            case SHARED, SHMGET -> true;
            case PRIVATE, MALLOC, JAVA_HEAP -> false;
        };
    }

    /** Whether they are transparent ones of a size that smaps does not show. */
    public boolean areSmallTransparent() {
        return expected().mode() == PageKind.Mode.TRANSPARENT
                && expected().bytes() > 0
                && expected().bytes() < new TransparentPages(plan.host()).largest();
    }
}

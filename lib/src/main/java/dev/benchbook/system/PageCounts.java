package dev.benchbook.system;

import dev.benchbook.host.TransparentPages;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.text.Units;
import java.util.Optional;

/** Internal. Linux's count of a trial's transparent huge pages, for the sizes that smaps does not show. It is of the whole machine. */
public record PageCounts(LaunchPlan plan, TransparentPages.Counts before) {
    private static final double MOST_REFUSED = 0.2;

    /** Empty unless the plan has such pages, and the kernel counts them. */
    public static Optional<PageCounts> begin(LaunchPlan plan) {
        return new PlannedPages(plan).areSmallTransparent()
                ? read(plan).map(counts -> new PageCounts(plan, counts))
                : Optional.empty();
    }

    private static Optional<TransparentPages.Counts> read(LaunchPlan plan) {
        PlannedPages pages = new PlannedPages(plan);
        return new TransparentPages(plan.host()).counts(pages.expected().bytes(), pages.areShared());
    }

    public Evidence evidence() {
        TransparentPages.Counts now = read(plan).orElse(before);
        long given = now.given() - before.given();
        long refused = now.refused() - before.refused();
        return Evidence.of(
                "Linux's count",
                "pages of " + Units.size(new PlannedPages(plan).expected().bytes()) + " given out, and few refused",
                given + " given out and " + refused + " refused",
                given > 0 && refused <= MOST_REFUSED * (given + refused));
    }
}

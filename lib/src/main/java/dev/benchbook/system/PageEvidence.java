package dev.benchbook.system;

import dev.benchbook.host.Mapping;
import dev.benchbook.host.PageSample;
import dev.benchbook.host.TransparentPages;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Internal. Whether a process has the pages that its plan comes to. Every variant has this evidence, the untreated ones too. */
public final class PageEvidence {
    private static final String SUBJECT = "pages";

    private final LaunchPlan plan;
    private final ProcessView process;
    private final PageKind asked;
    private final List<Mapping> mappings;

    /** Whether the memory is all in one mapping, which the system has made for the purpose. */
    private final boolean segment;

    private PageEvidence(LaunchPlan plan, ProcessView process, boolean segment) {
        this.plan = plan;
        this.process = process;
        this.segment = segment;
        asked = new PlannedPages(plan).expected();
        mappings = segment ? List.of(process.memory()) : process.mappings();
    }

    public static Evidence of(LaunchPlan plan, ProcessView process) {
        boolean segment =
                switch (plan.memory().kind()) {
                    case MALLOC, JAVA_HEAP -> false;
                    case PRIVATE, SHARED, SHMGET -> true;
                };
        return new PageEvidence(plan, process, segment).evidence();
    }

    /** A program's stacks, static data and small allocations stay on small pages. */
    private int leastPercent() {
        return plan.memory().kind() == LaunchPlan.MemoryKind.MALLOC ? 50 : 80;
    }

    private long sum(ToLongFunction<Mapping> bytes) {
        return mappings.stream().mapToLong(bytes).sum();
    }

    private long percent(long bytes) {
        return 100 * bytes / Math.max(1, sum(Mapping::resident));
    }

    private long explicitSize() {
        return mappings.stream()
                .filter(Mapping::hugetlb)
                .mapToLong(Mapping::pageSize)
                .max()
                .orElse(0);
    }

    private long explicitBytes() {
        return sum(mapping -> mapping.hugetlb() ? mapping.resident() : 0);
    }

    private Evidence evidence() {
        String share = ", for " + leastPercent() + "% or more";
        long transparent = sum(Mapping::transparent);
        return switch (asked.mode()) {
            case EXPLICIT ->
                Evidence.of(
                        SUBJECT,
                        "pages of " + Units.size(asked.bytes()) + (segment ? "" : share),
                        found(transparent, ""),
                        explicitSize() == asked.bytes() && (segment || percent(explicitBytes()) >= leastPercent()));
            case TRANSPARENT -> {
                String size = asked.bytes() == 0 ? "" : " of " + Units.size(asked.bytes());
                yield new PlannedPages(plan).areSmallTransparent()
                        ? process.samplePages(plan.host(), mappings)
                                .map(sample -> transparent(size + share, sample.onPagesOf(asked.bytes()), size))
                                .orElseGet(() -> eligible(size + share))
                        : transparent(size + share, transparent, size);
            }
            case OFF -> withoutHugePages();
        };
    }

    private Evidence transparent(String wanted, long bytes, String size) {
        return Evidence.of(
                SUBJECT,
                "transparent huge pages" + wanted,
                found(bytes, size),
                explicitSize() == 0 && percent(bytes) >= leastPercent());
    }

    /** What an account can tell that may not see page frames. {@link PageCounts} shows that Linux had such pages to give. */
    private Evidence eligible(String wanted) {
        long percent = percent(sum(mapping -> mapping.eligible() ? mapping.resident() : 0));
        boolean counted = new TransparentPages(plan.host())
                .counts(asked.bytes(), new PlannedPages(plan).areShared())
                .isPresent();
        return Evidence.of(
                SUBJECT,
                "transparent huge pages" + wanted,
                Units.size(sum(Mapping::resident)) + " in use, " + percent + "% in mappings that take them"
                        + (counted ? "" : ", but this kernel does not count them. Run as root, who can see them"),
                counted && sum(Mapping::transparent) == 0 && percent >= leastPercent());
    }

    private Evidence withoutHugePages() {
        boolean treated = plan.memory().pages() != null;
        Optional<PageSample> sample = new TransparentPages(plan.host()).hasSmaller()
                ? process.samplePages(plan.host(), mappings)
                : Optional.empty();
        long transparent = Math.max(
                sum(Mapping::transparent), sample.map(PageSample::onHugePages).orElse(0L));
        return Evidence.of(
                SUBJECT,
                treated ? "no huge pages" : "no explicit huge pages",
                found(transparent, ""),
                explicitSize() == 0
                        && !(treated && (transparent > 0 || mappings.stream().anyMatch(Mapping::eligible))));
    }

    private String found(long transparent, String size) {
        if (segment) {
            return Units.size(sum(Mapping::bytes)) + " on "
                    + (transparent == 0
                            ? "pages of " + Units.size(mappings.getFirst().pageSize())
                            : "transparent huge pages" + size + ", for " + percent(transparent)
                                    + "% of what is in use");
        }
        return Units.size(Math.max(1, sum(Mapping::resident))) + " in use, "
                + (explicitSize() > 0
                        ? percent(explicitBytes()) + "% on pages of " + Units.size(explicitSize())
                        : transparent > 0
                                ? percent(transparent) + "% on transparent huge pages" + size
                                : "none on huge pages" + size);
    }
}

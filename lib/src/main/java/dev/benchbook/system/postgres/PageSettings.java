package dev.benchbook.system.postgres;

import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.PageKind;
import dev.benchbook.text.Units;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Internal. The server's settings for huge pages. */
public final class PageSettings {
    private PageSettings() {}

    /** Makes the plan's pages and those settings agree, whichever of them was asked for. */
    public static LaunchPlan agreeing(LaunchPlan plan) {
        PageKind treated = plan.memory().pages();
        if (treated != null) {
            return PostgresOptions.withSettings(plan, settings -> configure(settings, treated, plan.host()));
        }
        Map<String, String> settings = PostgresOptions.in(plan).settings();
        String asked = settings.getOrDefault("huge_pages", "off").toLowerCase(Locale.ROOT);
        if (!Set.of("on", "true", "yes", "1", "try").contains(asked)) {
            return plan;
        }
        String size = settings.getOrDefault("huge_page_size", "0");
        long bytes = size.equals("0")
                ? HugePagePool.defaultSize(plan.host())
                : Units.parseSize(size.matches("\\d+") ? size + "kB" : size);
        return plan.withOwnPages(new PageKind(PageKind.Mode.EXPLICIT, bytes), asked.equals("try"));
    }

    private static void configure(Map<String, String> settings, PageKind pages, Host host) {
        boolean explicit = pages.mode() == PageKind.Mode.EXPLICIT;
        settings.put("huge_pages", explicit ? "on" : "off");
        settings.remove("huge_page_size");
        // The default size is left out, as not every build takes the setting.
        if (explicit
                && HugePagePool.sizes(host).contains(pages.bytes())
                && pages.bytes() != HugePagePool.defaultSize(host)) {
            settings.put("huge_page_size", pages.bytes() / Units.KB + "kB");
        }
    }
}

package dev.benchbook.treatment;

import dev.benchbook.model.TreatmentSpec.Pages;
import dev.benchbook.model.Units;

/** The pages that back shared memory. Each choice is proved from the running process's own mappings. */
public final class HugePages {
    private HugePages() {}

    /** Ordinary pages only: no explicit huge pages, and no transparent ones either, whatever the machine's setting. */
    public static Treatment off() {
        return new Treatment(new Pages(Pages.Mode.OFF, 0));
    }

    /** Explicit huge pages of a size such as {@code "2MB"} or {@code "1GB"}. What the pool lacks is added for each trial. Private memory is treated as in the baseline. */
    public static Treatment of(String size) {
        return new Treatment(new Pages(Pages.Mode.EXPLICIT, Units.parseSize(size)));
    }

    /** Transparent huge pages. For a server, the machine's {@code shmem_enabled} is set to {@code always} meanwhile. */
    public static Treatment transparent() {
        return new Treatment(new Pages(Pages.Mode.TRANSPARENT, 0));
    }

    /**
     * Makes sure that so many pages of this size are free, until the reservation is released or the kernel ends. An
     * experiment does this by itself; this is for servers and mappings that you make from a cell.
     */
    public static Reservation reserve(String size, long pages) {
        return Reservation.of(Units.parseSize(size), pages);
    }
}

package dev.benchbook.load;

import dev.benchbook.model.Schedule;
import dev.benchbook.slice.VariantClock;
import dev.benchbook.system.SystemContext;

/**
 * Internal. What a trial gives its load.
 *
 * @param seed the same for all variants of a round, so that they get the same requests
 * @param anyPinned whether this variant or one that it shares slices with chooses its CPUs
 */
public record LoadContext(SystemContext experiment, VariantClock clock, long seed, boolean anyPinned) {
    public Schedule schedule() {
        return experiment.definition().schedule();
    }
}

package dev.benchbook.load;

import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;

/**
 * Internal. What a trial gives its load.
 *
 * @param schedule the experiment's, with the warm-up that this trial gets
 * @param seed the same for all variants of a round, so that they get the same requests
 * @param anyPinned whether this variant or one that it shares slices with chooses its CPUs
 * @param pilot whether it is measured again and again, each time from 0 and for about as long as its windows, whatever the workload says
 */
public record LoadContext(
        Definition definition,
        Host host,
        Journal journal,
        Schedule schedule,
        VariantClock clock,
        long seed,
        boolean anyPinned,
        boolean pilot) {}

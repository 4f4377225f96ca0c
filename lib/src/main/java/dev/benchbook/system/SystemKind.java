package dev.benchbook.system;

import dev.benchbook.model.Definition;
import dev.benchbook.model.Variant;

/**
 * Internal. A kind of system. An experiment has one object of each kind, which keeps what its variants share.
 *
 * @param <S> the stored record that names such a system: a {@code SystemSpec}, or the workload whose own process it is
 */
public interface SystemKind<S> {
    Class<S> record();

    /** The options in its plan before any treatment. They depend on no machine, and finding them runs nothing. */
    Capabilities options(S spec);

    LaunchPlan.MemoryKind memory(S spec);

    /** The system for a plan that has the variant's treatments and its load's demands. This starts nothing and builds nothing. */
    SystemUnderTest resolve(S spec, LaunchPlan plan, Variant variant, Definition definition);
}

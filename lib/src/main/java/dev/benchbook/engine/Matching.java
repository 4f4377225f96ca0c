package dev.benchbook.engine;

import dev.benchbook.host.Host;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.model.Definition;
import dev.benchbook.model.SystemSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.probe.ProbeKind;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NamedSystem;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.registry.Systems;
import dev.benchbook.treatment.VariantTreatments;
import org.jspecify.annotations.Nullable;

/** Internal. Puts a variant's system, load and treatments together, as far as that needs no machine. */
public record Matching(NamedSystem<?> system, WorkloadDriver driver, Variant variant) {
    /** Throws if the load or a treatment needs a capability that the system lacks. */
    public static Matching of(@Nullable SystemSpec named, Variant variant, Systems systems, WorkloadDriver driver) {
        Capabilities options = systems.options(named, variant.workload());
        driver.check(options);
        new VariantTreatments(variant.treatments()).check(options);
        return new Matching(systems.find(named, variant.workload()).orElseThrow(), driver, variant);
    }

    /** The plan with the treatments in it. */
    public LaunchPlan plan(Host host) {
        return new VariantTreatments(variant.treatments()).addTo(system.plan(host));
    }

    /** The system for that plan, with what the load and the probes need of it. */
    public SystemUnderTest resolve(LaunchPlan treated, Definition definition) {
        new VariantTreatments(variant.treatments()).check(definition, variant.workload());
        LaunchPlan plan = driver.addTo(treated, definition);
        for (String probe : definition.probes()) {
            plan = ProbeKind.named(probe).addTo(plan);
        }
        return system.resolve(plan, variant, definition);
    }
}

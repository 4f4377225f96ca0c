package dev.benchbook.system.service;

import dev.benchbook.failure.Require;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Variant;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.ClientOptions;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NativeOptions;
import dev.benchbook.system.SystemKind;
import dev.benchbook.system.SystemUnderTest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Internal. A service. Variants that start the same server under the same load share a rehearsal. */
public final class ServiceKind implements SystemKind<ServiceSpec> {
    private final Map<List<Object>, Optional<ServiceSystem.Needs>> rehearsals = new HashMap<>();

    @Override
    public Class<ServiceSpec> record() {
        return ServiceSpec.class;
    }

    @Override
    public Capabilities options(ServiceSpec spec) {
        return Capabilities.NONE
                .with(ClientOptions.class, ClientOptions.ANYWHERE)
                .with(NativeOptions.class, NativeOptions.NONE);
    }

    @Override
    public LaunchPlan.MemoryKind memory(ServiceSpec spec) {
        return LaunchPlan.MemoryKind.MALLOC;
    }

    @Override
    public SystemUnderTest resolve(ServiceSpec spec, LaunchPlan plan, Variant variant, Definition definition) {
        Map<String, String> parameters = variant.workload().parameters();
        ServiceSpec.OWN_PARAMETERS.forEach(name -> Require.that(
                !parameters.containsKey(name),
                "Benchbook chooses {" + name + "} for each trial of a service. Give your parameter another name."));
        spec.requireValues(parameters.keySet());
        Require.that(
                definition.schedule().data().resetEvery() == 1,
                "A service gets a fresh directory for each trial. Leave out resetEvery() and neverReset().");
        return new ServiceSystem(spec, variant.workload(), plan, definition.schedule(), rehearsals);
    }
}

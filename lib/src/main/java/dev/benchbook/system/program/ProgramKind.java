package dev.benchbook.system.program;

import dev.benchbook.model.Definition;
import dev.benchbook.model.Variant;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.source.SourceBuild;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NativeOptions;
import dev.benchbook.system.SystemKind;
import dev.benchbook.system.SystemUnderTest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Internal. A program that is itself the system under test. What is the same for several variants is done once. */
public final class ProgramKind implements SystemKind<ProgramSpec> {
    final Preparations preparations = new Preparations();
    final Map<List<Object>, Optional<FirstRun>> dryRuns = new HashMap<>();

    @Override
    public Class<ProgramSpec> record() {
        return ProgramSpec.class;
    }

    @Override
    public Capabilities options(ProgramSpec spec) {
        return Capabilities.NONE.with(NativeOptions.class, NativeOptions.NONE);
    }

    @Override
    public LaunchPlan.MemoryKind memory(ProgramSpec spec) {
        return LaunchPlan.MemoryKind.MALLOC;
    }

    @Override
    public SystemUnderTest resolve(ProgramSpec spec, LaunchPlan plan, Variant variant, Definition definition) {
        ProgramSpec placed = Optional.ofNullable(plan.source())
                .flatMap(SourceBuild::workingDirectory)
                .map(spec::below)
                .orElse(spec);
        ProgramSystem system = new ProgramSystem(
                placed, plan, variant.block(), definition.schedule().transactionLimit(), this);
        preparations.add(variant.block(), system.recipe, placed);
        return system;
    }
}

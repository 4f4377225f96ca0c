package dev.benchbook.system.postgres;

import dev.benchbook.failure.Require;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Variant;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.postgres.Configuration;
import dev.benchbook.postgres.Installation;
import dev.benchbook.postgres.KnownSettings;
import dev.benchbook.postgres.PostgresSpec;
import dev.benchbook.source.SourceBuild;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.ClientOptions;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NativeOptions;
import dev.benchbook.system.PlannedPages;
import dev.benchbook.system.SystemKind;
import dev.benchbook.system.SystemUnderTest;
import java.util.List;

/** Internal. PostgreSQL. The variants of an experiment share what is known of each build, and the clusters whose trial is over. */
public final class PostgresKind implements SystemKind<PostgresSpec> {
    private final PostgresBuilds builds = new PostgresBuilds();
    private final SpareClusters spares = new SpareClusters();

    @Override
    public Class<PostgresSpec> record() {
        return PostgresSpec.class;
    }

    @Override
    public Capabilities options(PostgresSpec spec) {
        return Capabilities.NONE
                .with(ClientOptions.class, ClientOptions.ANYWHERE)
                .with(NativeOptions.class, NativeOptions.NONE)
                .with(
                        PostgresOptions.class,
                        new PostgresOptions(
                                spec.binaries(),
                                spec.settings(),
                                PostgresOptions.RamDriveUse.NONE,
                                PostgresOptions.Demand.NONE,
                                List.of()));
    }

    @Override
    public LaunchPlan.MemoryKind memory(PostgresSpec spec) {
        return LaunchPlan.MemoryKind.SHARED;
    }

    @Override
    public SystemUnderTest resolve(PostgresSpec spec, LaunchPlan treated, Variant variant, Definition definition) {
        LaunchPlan plan = PageSettings.agreeing(treated);
        Installation installation = builds.installation(plan);
        PostgresSystem system = new PostgresSystem(spec, plan, definition, installation, builds, spares);
        Require.that(
                !(new PlannedPages(plan).requiresExplicit()
                        && "sysv".equalsIgnoreCase(system.settings().get(KnownSettings.SHARED_MEMORY_TYPE))),
                "PostgreSQL has explicit huge pages only with mmap. With SysV shared memory, choose HugePages.transparent() or off().");
        SourceBuild source = plan.source();
        Require.that(
                source == null
                        || !source.isBuilt()
                        || source.server().isPresent()
                        || definition.variants().stream().anyMatch(other -> other.workload() instanceof ProgramSpec),
                "The build command installed neither a server, as $PREFIX/bin/postgres, nor an extension. Make it end with make install.");
        // Until its source is built, the experiment's own server stands in for it.
        if (source == null || source.isBuilt()) {
            Configuration.checkNames(installation, spec.withoutCustom(system.settings()));
        }
        builds.add(system);
        return system;
    }
}

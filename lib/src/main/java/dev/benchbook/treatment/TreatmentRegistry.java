package dev.benchbook.treatment;

import dev.benchbook.text.Json;
import java.util.List;

/** Internal. Every kind of treatment. */
public final class TreatmentRegistry implements Json.Kinds {
    @Override
    public List<Class<?>> records() {
        return List.of(
                Alignment.Blocks.class,
                Alignment.Descriptors.class,
                Allocator.Library.class,
                Build.Binaries.class,
                Build.FromSource.class,
                Cpus.Pinning.class,
                Custom.Commands.class,
                Env.Variable.class,
                HugePages.Code.class,
                HugePages.Pages.class,
                Jvm.Home.class,
                Jvm.Options.class,
                Meanwhile.Idle.class,
                Meanwhile.Second.class,
                Meanwhile.Statement.class,
                Numa.Placement.class,
                Quiet.QuietHost.class,
                RamDrive.InMemory.class,
                Setting.ServerSetting.class,
                SharedMemory.OutsideGroup.class,
                SharedMemory.Premapped.class,
                Standby.Replica.class);
    }
}

package dev.benchbook.load.memory;

import dev.benchbook.failure.Require;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.ClientOptions;
import dev.benchbook.system.memory.MicrobenchmarkControl;

/** Internal. Runs a microbenchmark. Each trial is a fresh process, which is both the system and the load. */
public final class MicrobenchmarkDriver implements WorkloadDriver {

    @Override
    public void check(Capabilities options) {
        Require.that(
                !options.has(ClientOptions.class),
                "A Memory workload runs without a server. Write Experiment.of(name).");
    }

    @Override
    public Load attach(Capabilities instance, LoadContext context) {
        return new MicrobenchmarkLoad(instance.get(MicrobenchmarkControl.class), context);
    }
}

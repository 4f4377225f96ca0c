package dev.benchbook.treatment;

import dev.benchbook.model.Require;
import dev.benchbook.model.TreatmentSpec;
import java.util.Arrays;

/** Pins the server or the clients to CPUs, which are numbered from 0. */
public final class Cpus {
    private Cpus() {}

    /** All of the server's processes run on these CPUs. Without a server, the workload's process does. */
    public static Treatment server(int... cpus) {
        return pinning(false, cpus);
    }

    /** The threads that generate the load run on these CPUs. */
    public static Treatment client(int... cpus) {
        return pinning(true, cpus);
    }

    private static Treatment pinning(boolean client, int... cpus) {
        Require.that(
                cpus.length > 0 && Arrays.stream(cpus).allMatch(cpu -> cpu >= 0),
                "Name one or more CPUs by their numbers, from 0.");
        return new Treatment(new TreatmentSpec.Pinning(
                client, Arrays.stream(cpus).sorted().distinct().boxed().toList()));
    }
}

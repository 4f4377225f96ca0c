package dev.benchbook.treatment;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.failure.Require;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.ClientOptions;
import dev.benchbook.system.LaunchPlan;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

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
        return new Treatment(new Pinning(
                client, Arrays.stream(cpus).sorted().distinct().boxed().toList()));
    }

    @JsonTypeName("Pinning")
    record Pinning(boolean client, List<Integer> cpus) implements TreatmentKind {
        @Override
        public String call() {
            return cpus.stream()
                    .map(String::valueOf)
                    .collect(joining(", ", client ? "Cpus.client(" : "Cpus.server(", ")"));
        }

        @Override
        public String subject() {
            return client ? "the client's CPUs" : "the server's CPUs";
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            if (!plan.host().cpus().containsAll(cpus)) {
                return plan.withObstacle("It asks for CPUs " + cpus + ", and this process may use "
                        + plan.host().cpus() + ". Choose among those.");
            }
            return client
                    ? plan.change(ClientOptions.class, _ -> new ClientOptions(cpus))
                    : plan.withAffinity(affinity -> affinity.withCpus(cpus));
        }

        @Override
        public Optional<Capabilities.Need> needs() {
            return Optional.of(ClientOptions.NEED).filter(_ -> client);
        }

        /** Early, because NUMA placement picks the node of the pinned CPUs. */
        @Override
        public Stage stage() {
            return Stage.EARLY;
        }
    }
}

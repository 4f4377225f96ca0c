package dev.benchbook.system.service;

import dev.benchbook.failure.Require;
import dev.benchbook.model.SystemSpec;
import java.util.List;

/**
 * Any server, as a command that stays in the foreground and a check of whether it is ready. A {@code Program} is its client. Immutable,
 * and starts nothing by itself.
 *
 * <pre>{@code
 * Experiment.of("cache", Service.of("valkey-server", "--port", "{port}").readyWhen("valkey-cli -p {port} ping"))
 *     .workload(Program.shell("valkey-benchmark -p {port} -t get -q"))
 * }</pre>
 *
 * Each trial has a fresh {@code {port}}, {@code {socket}} and {@code {dir}}. Like the client's parameters, those can stand in the server's
 * command, the check and the client, and are in their environments.
 */
public final class Service implements SystemSpec.Owner {
    private final ServiceSpec spec;

    private Service(ServiceSpec spec) {
        this.spec = spec;
    }

    /**
     * A program with its arguments, which no shell interprets. It runs in {@code {dir}}, so an argument that names a file in the notebook's
     * folder is given as its full path.
     */
    public static Service of(String... argv) {
        return new Service(new ServiceSpec(List.of(argv), ""));
    }

    /** A shell command that succeeds once the server takes requests. It is tried for 30 seconds, or for the experiment's {@code timeout}. */
    public Service readyWhen(String script) {
        return new Service(new ServiceSpec(spec.command(), script));
    }

    /** Internal. */
    @Override
    public SystemSpec spec() {
        Require.that(
                !spec.ready().isBlank(),
                "The service has no check of when it is ready. Add one, such as .readyWhen(\"valkey-cli -p {port} ping\").");
        return spec;
    }

    @Override
    public String toString() {
        return "The service " + spec.describe().orElseThrow();
    }
}

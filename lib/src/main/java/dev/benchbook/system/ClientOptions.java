package dev.benchbook.system;

import java.util.List;

/**
 * Internal. In the plan of a server, whose load comes from outside it. Its instances offer {@link RunningServer} and {@link ClientAccess}.
 *
 * @param cpus those of the threads that generate the load; none for any
 */
public record ClientOptions(List<Integer> cpus) {
    public static final ClientOptions ANYWHERE = new ClientOptions(List.of());
    public static final Capabilities.Need NEED =
            new Capabilities.Need(ClientOptions.class, "The experiment has no server");
}

package dev.benchbook.launch;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Internal. How a worker is reached: locally or over SSH, and optionally through a Slurm queue. */
public record Route(@Nullable Login login, @Nullable Queue queue) {
    public static final Route HERE = new Route(null, null);

    /** An SSH destination. {@code config}, if not null, replaces the user's ssh configuration file. */
    public record Login(String host, @Nullable String config) {}

    /** A Slurm partition; {@code options} are sbatch's, by their long names. */
    public record Queue(int nodes, Map<String, String> options) {}

    public static Route to(Place place) {
        return switch (place) {
            case Ssh ssh -> new Route(ssh.login, null);
            case Slurm slurm -> new Route(null, slurm.queue);
        };
    }

    String describe() {
        return login != null ? "over SSH" : queue != null ? "on Slurm" : "here";
    }
}

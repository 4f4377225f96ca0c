package dev.benchbook.launch;

import static java.time.Duration.ofMinutes;

import dev.benchbook.process.Command;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Polls squeue for the state of the jobs with a given name. */
final class SlurmQueue {
    /** Begins each job's line, since squeue also prints warnings and the names of clusters. */
    private static final String MARK = "benchbook-job ";

    private static final Duration UNREACHABLE_TIMEOUT = ofMinutes(10);

    private final String name;
    private long answeredAt = System.nanoTime();

    SlurmQueue(String name) {
        this.name = name;
    }

    /** The clusters that sbatch's environment sends jobs to. squeue and scancel run without that environment. */
    static @Nullable String clusters() {
        return Stream.of("SBATCH_CLUSTERS", "SLURM_CLUSTERS")
                .flatMap(variable -> Stream.ofNullable(System.getenv(variable)))
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse(null);
    }

    /** A count of the jobs in each state, such as "2 running", or empty once all have left the queue. */
    Optional<String> poll() {
        Command.Finished answer = Command.of(
                        "squeue",
                        "--noheader",
                        "--array",
                        "--all", // hidden partitions too
                        clusters() == null ? List.of() : "--clusters=" + clusters(),
                        "--name=" + name,
                        "--format=" + MARK + "%T (%r)")
                .within(ofMinutes(2))
                .attempt();
        if (answer.status() != 0) {
            if (System.nanoTime() - answeredAt > UNREACHABLE_TIMEOUT.toNanos()) {
                answer.orFail("ask Slurm about the job for " + Units.time(UNREACHABLE_TIMEOUT));
            }
            return Optional.of("no answer");
        }
        answeredAt = System.nanoTime();
        Map<String, Long> states = answer.output()
                .lines()
                .filter(line -> line.startsWith(MARK))
                .map(line ->
                        line.substring(MARK.length()).replace(" (None)", "").toLowerCase(Locale.ROOT))
                .collect(Collectors.groupingBy(state -> state, TreeMap::new, Collectors.counting()));
        return states.entrySet().stream()
                .map(state -> state.getValue() + " " + state.getKey())
                .reduce((some, more) -> some + ", " + more);
    }
}

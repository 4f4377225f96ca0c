package dev.benchbook.system;

import dev.benchbook.model.run.Evidence;
import dev.benchbook.source.SourceBuild;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Internal. How a program becomes the client of a running server. */
public interface ClientAccess {
    /** What says where the server is, as parameters of the program. */
    default Map<String, String> parameters() {
        return Map.of();
    }

    /** The same as variables. They may be secret. */
    default Map<String, String> environment() {
        return Map.of();
    }

    /** A build whose programs the client is to find first. */
    default Optional<SourceBuild> source() {
        return Optional.empty();
    }

    /** Whether the server has no data from before it started, so that the program's preparation belongs to every trial. */
    boolean startsEmpty();

    /** Does the program's first run. Returns the variables with which the server spares its later sessions the cost of being new. */
    default Supplier<Map<String, String>> learnFrom(Runnable firstRun) {
        firstRun.run();
        return Map::of;
    }

    /** The evidence, after measuring, on what clients got that used so much CPU time. */
    List<Evidence> evidence(double clientSeconds);
}

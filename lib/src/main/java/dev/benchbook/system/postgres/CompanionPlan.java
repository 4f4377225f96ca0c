package dev.benchbook.system.postgres;

import dev.benchbook.postgres.Installation;
import dev.benchbook.system.Companion;
import java.util.Map;
import java.util.Optional;

/** Internal. A companion that each trial of a PostgreSQL server is to have. */
public interface CompanionPlan {
    /** Throws if it cannot work with these settings of the server. */
    default void check(Map<String, String> settings) {}

    /** The same, for what only the server's build can tell. */
    default void validate(Map<String, String> settings, Installation installation) {}

    /** Why it cannot be frozen with the server, as a clause that can follow "because". */
    Optional<String> againstSlices();

    /** Its own settings if it is a server too, with as much data, given those of the one that it goes with. */
    default Optional<Map<String, String>> asServer(Map<String, String> settings) {
        return Optional.empty();
    }

    /** The variants of a round get the same seed. */
    Companion start(SqlServer server, long seed);
}

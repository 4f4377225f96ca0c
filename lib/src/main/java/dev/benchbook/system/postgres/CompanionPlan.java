package dev.benchbook.system.postgres;

import dev.benchbook.system.Companion;
import java.util.Map;
import java.util.Optional;

/** Internal. A companion that each trial of a PostgreSQL server is to have. */
public interface CompanionPlan {
    /** Throws if it cannot work with these settings of the server. */
    default void check(Map<String, String> settings) {}

    /** Why it cannot be frozen with the server, as a clause that can follow "because". */
    Optional<String> againstSlices();

    /** Whether it is a server too, with as much memory and data. */
    default boolean isServer() {
        return false;
    }

    /** The variants of a round get the same seed. */
    Companion start(SqlServer server, long seed);
}

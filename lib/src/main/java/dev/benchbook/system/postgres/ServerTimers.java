package dev.benchbook.system.postgres;

import static java.time.Duration.ofSeconds;

import dev.benchbook.postgres.SessionSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a server does by the wall clock, which goes on while it is frozen. */
record ServerTimers(SessionSettings session) {
    private static final List<String> TIMEOUTS = List.of(
            "statement_timeout",
            "lock_timeout",
            "transaction_timeout",
            "idle_in_transaction_session_timeout",
            "idle_session_timeout");

    /** An integer setting of a new session, in its base unit; 0 if this version lacks it. */
    private long number(String setting) {
        return session.get(setting).map(found -> Long.valueOf(found.value())).orElse(0L);
    }

    /** The time until the next timed checkpoint or round of autovacuum. */
    Duration maintenanceInterval() {
        long checkpoint = number("checkpoint_timeout");
        return ofSeconds(session.isOff("autovacuum") ? checkpoint : Math.min(checkpoint, number("autovacuum_naptime")));
    }

    Optional<String> againstFreezing(Set<String> setBySessions) {
        return TIMEOUTS.stream()
                .filter(name -> setBySessions.contains(name) || number(name) > 0)
                .findFirst()
                .map(name -> name + " is set, and would run on while the load is frozen");
    }
}

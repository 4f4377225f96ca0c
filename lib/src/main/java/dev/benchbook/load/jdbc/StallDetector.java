package dev.benchbook.load.jdbc;

import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.sql.TransactionCounts;
import dev.benchbook.postgres.Backend;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Detects a stalled transaction in a JDBC load, and reports which client waits for what. */
final class StallDetector {
    /**
     * The server is not queried for lock waits until a transaction is this old, so that a healthy load is not
     * disturbed.
     */
    private static final Duration LOCK_CHECK_AGE = ofSeconds(5);

    private final List<JdbcClient> clients;
    private final Cluster cluster;
    private final VariantClock clock;
    private final Duration limit;
    private Duration nextCheck = LOCK_CHECK_AGE;

    StallDetector(List<JdbcClient> clients, Cluster cluster, LoadContext context) {
        this.clients = clients;
        this.cluster = cluster;
        clock = context.clock();
        limit = context.schedule().transactionLimit();
    }

    Optional<String> find() {
        JdbcClient oldest = Collections.max(clients, Comparator.comparing(JdbcClient::age));
        Duration age = oldest.age();
        boolean overdue = age.compareTo(limit) > 0;
        if (!overdue && (clients.size() == 1 || age.compareTo(nextCheck) < 0)) {
            return Optional.empty();
        }
        nextCheck = age.multipliedBy(2);
        // Read the ages before querying the server. Otherwise a client that has just released its lock and started its
        // next transaction would seem to still hold it.
        Map<JdbcClient, Duration> ages = clients.stream().collect(Collectors.toMap(client -> client, JdbcClient::age));
        List<Backend> backends = Backend.all(cluster);
        if (!overdue) {
            return backends.stream()
                    .flatMap(waiter -> leakedLock(waiter, ages).stream())
                    .findFirst();
        }
        return Optional.of("A transaction of client " + oldest.number + " did not end within " + Units.time(limit)
                + ". "
                + backends.stream()
                        .filter(backend -> backend.pid() == oldest.backend)
                        .map(backend -> "Its backend is " + backend.describe() + "."
                                + clients(backend.blockers())
                                        .map(blocker -> " Client " + blocker.number + " blocks it.")
                                        .limit(1)
                                        .collect(joining()))
                        .findFirst()
                        .orElse("The server does not answer.")
                + TransactionCounts.TIMEOUT_REMEDY);
    }

    /** Detects a leaked lock: the blocker has finished a script since the wait began and still holds the lock. */
    private Optional<String> leakedLock(Backend waiter, Map<JdbcClient, Duration> ages) {
        Duration waited = ofNanos(clock.nanoTime()
                - clock.at(System.nanoTime() - waiter.lockWait().toNanos())); // excludes frozen time
        return clients(List.of(waiter.pid()))
                .filter(_ -> waited.compareTo(LOCK_CHECK_AGE.dividedBy(2)) > 0)
                .flatMap(client -> clients(waiter.blockers())
                        .filter(blocker -> requireNonNull(ages.get(blocker)).compareTo(waited.dividedBy(2)) < 0)
                        .map(blocker -> "Client " + client.number + " is " + waiter.describe() + ", and client "
                                + blocker.number + " keeps that lock past the end of its script. Release it in the"
                                + " script, or take a lock that ends with the transaction."))
                .findFirst();
    }

    private Stream<JdbcClient> clients(List<Long> backends) {
        return clients.stream().filter(client -> backends.contains(client.backend));
    }
}

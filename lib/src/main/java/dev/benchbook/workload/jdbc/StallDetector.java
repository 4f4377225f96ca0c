package dev.benchbook.workload.jdbc;

import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.model.Units;
import dev.benchbook.postgres.Backend;
import dev.benchbook.workload.sql.TransactionCounts;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a transaction of a JDBC load that will not end, and says who waits for what. */
final class StallDetector {
    /** A wait for a lock that is shorter than this is not looked into, so that a healthy load is not disturbed. */
    private static final Duration LOCK_PATIENCE = ofSeconds(5);

    private final ClientGroup group;
    private final Duration limit;
    private Duration nextLook = LOCK_PATIENCE;

    StallDetector(ClientGroup group, Duration limit) {
        this.group = group;
        this.limit = limit;
    }

    private static Duration age(JdbcClient client) {
        return ofNanos(client.busySince().stream()
                .map(since -> System.nanoTime() - since)
                .sum());
    }

    Optional<String> find() {
        JdbcClient oldest = Collections.max(group.clients, Comparator.comparing(StallDetector::age));
        Duration age = age(oldest);
        boolean overdue = age.compareTo(limit) > 0;
        if (!overdue && (group.clients.size() == 1 || age.compareTo(nextLook) < 0)) {
            return Optional.empty();
        }
        nextLook = age.multipliedBy(2);
        // Before the server is asked, or a client that has just released its lock and gone on would seem to keep it.
        Map<JdbcClient, Duration> ages =
                group.clients.stream().collect(Collectors.toMap(client -> client, StallDetector::age));
        List<Backend> backends = Backend.all(group.target.cluster());
        if (!overdue) {
            return backends.stream()
                    .flatMap(waiter -> keptLock(waiter, ages).stream())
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

    /** A client that has finished a script since the wait began, and still blocks, never releases that lock. */
    private Optional<String> keptLock(Backend waiter, Map<JdbcClient, Duration> ages) {
        return clients(List.of(waiter.pid()))
                .filter(_ -> waiter.lockWait().compareTo(LOCK_PATIENCE.dividedBy(2)) > 0)
                .flatMap(client -> clients(waiter.blockers())
                        .filter(blocker -> requireNonNull(ages.get(blocker))
                                        .compareTo(waiter.lockWait().dividedBy(2))
                                < 0)
                        .map(blocker -> "Client " + client.number + " is " + waiter.describe() + ", and client "
                                + blocker.number + " keeps that lock past the end of its script. Release it in the"
                                + " script, or take a lock that ends with the transaction."))
                .findFirst();
    }

    private Stream<JdbcClient> clients(List<Long> backends) {
        return group.clients.stream().filter(client -> backends.contains(client.backend));
    }
}

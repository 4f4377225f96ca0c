package dev.benchbook.postgres;

import static java.time.Duration.ofMillis;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.Transport;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Internal. What a client's backend is doing.
 *
 * @param inState how long it has been running this statement, or been idle
 * @param lockWait how long it has waited for a lock; zero if it does not
 * @param blockers the backends that it waits for
 */
public record Backend(
        long pid,
        String application,
        String state,
        String waitEvent,
        String query,
        Duration inState,
        Duration lockWait,
        List<Long> blockers) {
    private static final String TIMEOUT_SECONDS = "20";

    /** The clients' backends, or an empty list if the server does not respond. */
    public static List<Backend> all(Cluster cluster) {
        try (Connection connection = cluster.endpoint(Transport.TCP)
                .connect(Map.of("loginTimeout", TIMEOUT_SECONDS, "socketTimeout", TIMEOUT_SECONDS))) {
            return Sql.rows(connection, Sql.text("activity")).stream()
                    .map(row -> new Backend(
                            Long.parseLong(row.get(0)),
                            row.get(1),
                            row.get(2),
                            row.get(3),
                            row.get(4),
                            duration(row.get(5)),
                            duration(row.get(6)),
                            Stream.of(StringUtils.split(row.get(7)))
                                    .map(Long::valueOf)
                                    .toList()))
                    .toList();
        } catch (SQLException | BenchbookException e) {
            return List.of();
        }
    }

    private static Duration duration(String seconds) {
        return ofMillis(Math.round(1000 * Double.parseDouble(seconds)));
    }

    /** Such as {@code waiting for Lock:advisory in "SELECT ..."}. */
    public String describe() {
        return (!state.equals("active")
                        ? state + " after"
                        : waitEvent.isEmpty() ? "running" : "waiting for " + waitEvent + " in")
                + " \"" + StringUtils.abbreviate(StringUtils.normalizeSpace(query), 120) + "\"";
    }
}

package dev.benchbook.system.postgres;

import dev.benchbook.engine.slice.Writes;
import dev.benchbook.host.Mapping;
import dev.benchbook.postgres.Sql;
import java.sql.Connection;
import java.util.Comparator;
import java.util.List;

/** Internal. What a connection's backend can tell of its server. */
public final class BackendView {
    private BackendView() {}

    static String procFile(Connection connection, String name) {
        return Sql.rows(connection, Sql.text("process-file"), name).getFirst().getFirst();
    }

    /** The main shared memory segment, as this connection's backend maps it. */
    public static Mapping sharedMemory(Connection connection) {
        return Mapping.all(procFile(connection, "smaps")).stream()
                .filter(Mapping::shared)
                .max(Comparator.comparingLong(Mapping::bytes))
                .orElseThrow();
    }

    public static Writes writesSince(Writes start, Connection connection) {
        List<Long> now = Sql.rows(connection, Sql.text("write-position")).getFirst().stream()
                .map(Long::valueOf)
                .toList();
        return new Writes(now.get(0) - start.transactions(), now.get(1) - start.bytes(), now.get(2) - start.records());
    }
}

package dev.benchbook.postgres;

import dev.benchbook.model.Units;
import java.sql.Connection;
import java.util.List;

/** Internal. Sees whether a server writes, which the text of a statement does not tell. */
public final class WriteWatch {
    /** An idle server logs a few hundred bytes of WAL a minute, and a page now and then as it prunes its catalog. */
    private static final long IDLE_WAL = 64 * Units.KB;

    private final Connection connection;
    private final List<Long> start;

    public WriteWatch(Connection connection) {
        this.connection = connection;
        start = position();
    }

    private List<Long> position() {
        return Sql.rows(connection, Sql.text("write-position")).getFirst().stream()
                .map(Long::valueOf)
                .toList();
    }

    /** Whether it has written since this was made. */
    public boolean sawWrites() {
        List<Long> now = position();
        return now.getFirst() > start.getFirst() || now.getLast() - start.getLast() > IDLE_WAL;
    }
}

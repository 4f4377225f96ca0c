package dev.benchbook.system.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.LoadedServer;
import dev.benchbook.postgres.Sql;
import dev.benchbook.workload.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class SessionsTest extends LeakCheckingFixture {
    /** A backend reports at most once a second, so the row would be counted later, as the load's. */
    @Test
    void aCompanionHasNoStatisticsPendingOnceItIsOpen() throws SQLException {
        try (LoadedServer server = new LoadedServer(postgres(), Jdbc.script("SELECT 1"))) {
            server.ask("CREATE TABLE t (n int)");
            Sessions.Opener inserting = () -> {
                Connection connection = server.cluster().connect();
                Sql.rows(connection, "INSERT INTO t VALUES (1)");
                return connection;
            };
            try (Sessions _ = Sessions.open(server.sql(), 1, inserting)) {
                assertThat(server.ask("SELECT n_tup_ins FROM pg_stat_user_tables WHERE relname = 't'"))
                        .isEqualTo("1");
            }
        }
    }
}

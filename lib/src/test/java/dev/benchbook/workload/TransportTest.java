package dev.benchbook.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.analysis.Results;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class TransportTest extends ExperimentFixture {
    private static final String ON_A_SOCKET = "SELECT 1 / (inet_client_addr() IS NULL)::int";
    private static final String ON_TCP = "SELECT 1 / (inet_client_addr() IS NOT NULL)::int";

    @Test
    void bothDriversUseASocketUnlessToldOtherwiseAndTheResultSaysWhich() {
        Results results = brief("transport")
                .warmup(Duration.ZERO)
                .baseline("JDBC", Jdbc.script(ON_A_SOCKET))
                .variant("JDBC, TCP", Jdbc.script(ON_TCP).transport("tcp"))
                .variant("pgbench", Pgbench.script(ON_A_SOCKET))
                .variant("pgbench, TCP", Pgbench.script(ON_TCP).transport("TCP"))
                .run();
        assertThat(statuses(results).values()).hasSize(4).containsOnly("complete");
        Stream.of("JDBC", "pgbench").forEach(driver -> {
            assertThat(found(results, driver, "transport")).containsOnly("unix");
            assertThat(found(results, driver + ", TCP", "transport")).containsOnly("tcp");
        });
        assertThat(results.toString()).contains("over a Unix socket");
        assertThat(results.differences().rowCount()).isZero();
    }

    @Test
    void anotherTransportIsRefused() {
        assertThatThrownBy(() -> Jdbc.selectOnly().transport("udp")).hasMessageContaining("Choose unix or tcp");
    }
}

package dev.benchbook.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.text.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ParametersTest extends LeakCheckingFixture {
    private static List<String> statusesOfSweep(Workload workload, String name, Object... levels) {
        return brief(Experiment.of("parameters", postgres()))
                .workload(workload)
                .baseline("A")
                .sweep(name, levels)
                .run()
                .table()
                .sortOn(name)
                .stringColumn("status")
                .asList();
    }

    @Test
    @Tag("server")
    void aParameterReachesTheScriptAndIsSwept() {
        String script = "\\set m :n - 2\nSELECT 1 / :m;";
        assertThat(statusesOfSweep(Jdbc.script(script, Map.of("n", 5)), "n", 1, 2))
                .containsExactly("complete", "failed");
        assertThat(statusesOfSweep(Pgbench.script(script).param("n", 5), "n", 1, 2))
                .containsExactly("complete", "failed");
    }

    @Test
    @Tag("server")
    void partitionsAndFillfactorShapeTheTables() {
        Jdbc onlyWithTwo = Jdbc.script(
                        "SELECT 1 / (count(*) = 2)::int FROM pg_class WHERE relname LIKE 'pgbench_accounts%' AND relkind = 'r'"
                                + " AND reloptions = '{fillfactor=80}' AND pg_get_expr(relpartbound, oid) LIKE '%modulus%'")
                .partitions(1, "hash")
                .fillfactor(80);
        assertThat(statusesOfSweep(onlyWithTwo, "partitions", 2, 3)).containsExactly("complete", "failed");
    }

    @Test
    @Tag("server")
    void tableOptionsWithoutPgbenchsTablesAreRefused() {
        assertThatThrownBy(() -> brief("own")
                        .workload(Pgbench.script("SELECT 1").fillfactor(50))
                        .baseline("A")
                        .plan())
                .hasMessageContaining("tables that pgbench makes");
    }

    @Test
    void badValuesAreRefusedAtDefinition() {
        assertThatThrownBy(() -> Jdbc.script("SELECT :rows", Map.of("row", 1)))
                .hasMessageContaining("Did you mean row?");
        assertThatThrownBy(() -> Pgbench.tpcb().param("a=b", 1)).hasMessageContaining("cannot name a parameter");
        assertThatThrownBy(() -> Pgbench.tpcb().partitions(2, "list")).hasMessageContaining("range or hash");
        assertThatThrownBy(() -> Pgbench.tpcb().fillfactor(5)).hasMessageContaining("10 to 100");
    }

    @Test
    void defaultsLeaveTheStoredDefinitionAsItWas() {
        assertThat(Json.write(
                        Pgbench.tpcb().partitions(0, "range").fillfactor(100).spec()))
                .doesNotContain("parameters", "tables");
    }
}

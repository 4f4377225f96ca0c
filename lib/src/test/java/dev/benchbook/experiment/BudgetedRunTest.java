package dev.benchbook.experiment;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.launch.OwnWorker;
import dev.benchbook.workload.Jdbc;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
@OwnWorker
class BudgetedRunTest extends ExperimentFixture {
    @Test
    void backendsBeginWithTheBuffersMappedAndTheRunCanBeExtended() {
        // It divides by zero unless the backend has mapped the 60 MB of tables, which it never reads.
        String script =
                "SELECT 1 / (substring(pg_read_file('/proc/self/status'), 'RssShmem[^0-9]*([0-9]+)')::int > 60000)::int AS pgbench_";
        Experiment experiment = brief(Experiment.of("budget", postgres().set("shared_buffers", "128MB")))
                .workload(Jdbc.script(script).scale(4).clients(2))
                .baseline("A")
                .variant("B", Jdbc.script(script).protocol("simple").scale(4).clients(2));
        Results first = experiment.within(ofMinutes(1)).run();
        assertThat(statuses(first)).isEqualTo(Map.of("A", "complete", "B", "complete"));
        Results extended = experiment.extend(1);
        assertThat(extended.id()).isEqualTo(first.id());
        assertThat(extended.figures("B", "tps")).hasSize(2).startsWith(first.figures("B", "tps"));
    }
}

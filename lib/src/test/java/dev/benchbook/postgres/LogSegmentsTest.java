package dev.benchbook.postgres;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.text.Units;
import dev.benchbook.workload.Queries;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class LogSegmentsTest extends ExperimentFixture {
    @Test
    void namesCarryIntoTheNextLog() {
        assertThat(LogSegments.following("0000000200000009000000FE", 16 * Units.MB, 2))
                .containsExactly("0000000200000009000000FF", "000000020000000A00000000");
        assertThat(LogSegments.following("00000001000000000000003F", 64 * Units.MB, 1))
                .containsExactly("000000010000000100000000");
    }

    /** The first trial has a segment for each of its seconds, and the next for twice the two segments that it filled. */
    @Test
    @Tag("server")
    void aTrialThatWritesBeginsWithEmptySegments() {
        Results results = Experiment.of("room", postgres())
                .workload(Queries.of("q", "CREATE TABLE c (); SELECT name FROM pg_ls_waldir()")
                        .before("CREATE TABLE a (); SELECT pg_switch_wal(); CREATE TABLE b (); SELECT pg_switch_wal()")
                        .outputMayDiffer())
                .baseline("A")
                .warmup(Duration.ZERO)
                .measure(ofSeconds(3))
                .rounds(2)
                .run();
        assertThat(results.figures("A", "rows")).as(results.toString()).containsExactly(1 + 3, 1 + 4);
    }
}

package dev.benchbook.analysis;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Readings;
import dev.benchbook.workload.Program;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import tech.tablesaw.api.Table;

class WhyTest extends ExperimentFixture {
    private static final List<Variant> PAIR =
            List.of(SyntheticRuns.variant("A", null), SyntheticRuns.variant("B", "A"));

    /** An operation takes 100 µs: 40 in "same" and 20 in "slow", 10 in the kernel and 30 waiting. B adds {@code more} to "slow" and {@code locked} to a lock. */
    private static Readings.Builder trial(RandomGenerator random, double more, double locked) {
        DoubleUnaryOperator noisy = value -> value * (1 + 0.01 * random.nextGaussian());
        double same = noisy.applyAsDouble(40);
        double slow = noisy.applyAsDouble(20 + more);
        double kernel = noisy.applyAsDouble(10);
        double elapsed = same + slow + kernel + noisy.applyAsDouble(30 + locked);
        return SyntheticRuns.tps(1e6 / elapsed)
                .cost("latency_mean", "ms", elapsed / 1e3)
                .cost("user_time", "µs per operation", same + slow)
                .cost("kernel_time", "µs per operation", kernel)
                .cost("page_faults", "per operation", noisy.applyAsDouble(2 + more))
                .cost("sampled_cpu", "µs per transaction", same + slow + kernel)
                .gain("profile_samples", "samples", 2000)
                .tally("functions", "main;same", same)
                .tally("functions", "main;slow", slow)
                .cost("session_time", "µs per transaction", elapsed)
                .gain("wait_samples", "samples", 1000)
                .tally("waits", "CPU", 100 - 100 * locked / elapsed)
                .tally("waits", "Lock:tuple", 100 * locked / elapsed);
    }

    private static Explanation why(long seed, int rounds, double more, double locked) {
        RandomGenerator random = new SplittableRandom(seed);
        return new Results(SyntheticRuns.run(
                        SyntheticRuns.schedule(1),
                        PAIR,
                        rounds,
                        (variant, _) ->
                                variant.reference() == null ? trial(random, 0, 0) : trial(random, more, locked)))
                .why("B");
    }

    @Test
    void thePartsAddUpAndTheCausesAreRanked() {
        Explanation why = why(1, 10, 8, 20);
        double[] differences = why.table().doubleColumn("difference").asDoubleArray();

        assertThat(why.causes()).containsExactly("Lock:tuple", "slow", "page faults");
        assertThat(differences).containsExactly(new double[] {28, 8, 0, 20, 20, 8, 8}, within(0.7));
        assertThat(differences[1] + differences[2] + differences[3]).isCloseTo(differences[0], within(1e-9));
        assertThat(why.toString()).contains("10 rounds, 40000 stack samples and 20000 wait samples", "under main");
    }

    @Test
    void identicalVariantsHaveNothingNamed() {
        assertThat(LongStream.range(0, 200)
                        .filter(seed -> !why(seed, 6, 0, 0).causes().isEmpty())
                        .count())
                .isZero();
        assertThat(why(1, 6, 0, 0).toString()).contains("Nothing moved");
    }

    @Test
    void whatCannotBeToldIsSaid() {
        assertThat(why(1, 3, 8, 0).causes()).isEmpty();
        assertThat(why(1, 3, 8, 0).toString()).contains("too few rounds");
        Results old = new Results(
                SyntheticRuns.run(SyntheticRuns.schedule(1), PAIR, 6, (_, round) -> SyntheticRuns.tps(round)));
        assertThat(old.why("B").toString()).contains("older releases did not store");
        assertThatThrownBy(() -> old.why("A")).hasMessageContaining("is a baseline");
    }

    @Test
    void aProgramsFaultsAreCountedAndOneWithAnotherOutputIsNotExplained() {
        Program touch = Program.of("dd", "if=/dev/zero", "of=/dev/null", "bs={size}", "count=1", "status=none");
        Results results = Experiment.of("why")
                .baseline("A", touch.param("size", "4M"))
                .variant("B", touch.param("size", "8M"))
                .variant("other", Program.of("echo"))
                .warmup(Duration.ZERO)
                .measure(ofMillis(20))
                .rounds(5)
                .run();

        Table table = results.why("B").table();
        assertThat(table.where(table.stringColumn("name").isEqualTo("page faults"))
                        .doubleColumn("difference")
                        .get(0))
                .isCloseTo(1024, within(10.0));
        assertThat(results.why("B").toString()).contains("Probes.PROFILE would name the functions");
        assertThat(results.why("other").toString()).contains("cannot be judged", "nothing to explain");
    }
}

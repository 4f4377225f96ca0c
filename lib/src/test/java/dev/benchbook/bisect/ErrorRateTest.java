package dev.benchbook.bisect;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.analysis.SyntheticRuns;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.source.Repository;
import dev.benchbook.text.Units;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded searches of 32 commits, whose rounds have normal noise. */
class ErrorRateTest {
    private static final int SEARCHES = 200;
    private static final List<Repository.Commit> HISTORY = IntStream.rangeClosed(0, 32)
            .mapToObj(position -> new Repository.Commit(Units.format("%010d", position), ""))
            .toList();

    private static final class Simulated implements Steps {
        private final Map<Integer, Double> changes;
        private final double noise;
        private final Random random;
        private final List<Trial> trials = new ArrayList<>();

        Simulated(Map<Integer, Double> changes, double noise, long seed) {
            this.changes = changes;
            this.noise = noise;
            random = new Random(seed);
        }

        @Override
        public Run measure(List<Repository.Commit> commits) {
            trials.clear();
            return add(commits, 6);
        }

        @Override
        public Optional<Run> extend(List<Repository.Commit> commits, int moreRounds) {
            Run run = add(commits, moreRounds);
            return Optional.of(new Run(
                    run.header(),
                    new Run.Status(
                            Map.of(),
                            Map.of(),
                            List.of(),
                            "ended",
                            List.of(),
                            null,
                            new Run.Extension(6, run.rounds())),
                    run.trials(),
                    List.of()));
        }

        private Run add(List<Repository.Commit> commits, int rounds) {
            for (int left = rounds * commits.size(); left > 0; left--) {
                Repository.Commit commit = commits.get(trials.size() % commits.size());
                double truth = changes.entrySet().stream()
                        .filter(change -> change.getKey() <= Integer.parseInt(commit.id()))
                        .mapToDouble(Map.Entry::getValue)
                        .sum();
                trials.add(new Trial(
                        1 + trials.size() / commits.size(),
                        commit.id(),
                        Instant.EPOCH,
                        TrialMethod.whole(null),
                        null,
                        Trial.Conditions.NONE,
                        SyntheticRuns.tps(Math.exp(truth + noise * random.nextGaussian()))
                                .build()));
            }
            String baseline = commits.getFirst().id();
            return SyntheticRuns.run(
                    Schedule.of(ofSeconds(1), ofSeconds(1), 6),
                    commits.stream()
                            .map(commit -> SyntheticRuns.variant(
                                    commit.id(), commit.id().equals(baseline) ? null : baseline))
                            .toList(),
                    List.copyOf(trials));
        }
    }

    /** The share of searches in which this holds of the culprits' positions. */
    private static double share(Map<Integer, Double> changes, double noise, Predicate<List<Integer>> outcome) {
        return IntStream.range(0, SEARCHES)
                        .filter(seed -> outcome.test(
                                Search.run(HISTORY, new Simulated(changes, noise, seed), 0.01).culprits().stream()
                                        .map(Integer::valueOf)
                                        .toList()))
                        .count()
                / (double) SEARCHES;
    }

    @ParameterizedTest
    @CsvSource({"0.02", "0.1"})
    void atMostOneSearchInTwentyBlamesAnInnocentCommit(double noise) {
        Map<Integer, Double> changes = Map.of(5, -0.2, 21, -0.1, 22, 0.05);
        assertThat(share(changes, noise, culprits -> !changes.keySet().containsAll(culprits)))
                .isLessThanOrEqualTo(0.05);
    }

    @Test
    void aSmallCulpritIsFoundBesideALargeOne() {
        assertThat(share(Map.of(5, -0.4, 21, -0.05), 0.01, List.of(5, 21)::equals))
                .isGreaterThan(0.95);
    }

    @Test
    void noiseThatHidesAChangeIsNotTakenForEquivalence() {
        Bisection found = Search.run(HISTORY, new Simulated(Map.of(9, -0.02), 0.3, 1), 0.01);
        assertThat(found.toString()).startsWith("Could not tell whether the two ends differ");
        assertThat(found.undecided()).hasSize(32);
    }
}

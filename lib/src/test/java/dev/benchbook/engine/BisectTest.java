package dev.benchbook.engine;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.bisect.Bisection;
import dev.benchbook.bisect.Search;
import dev.benchbook.bisect.Steps;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.failure.BuildFailure;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Run;
import dev.benchbook.source.Repository;
import dev.benchbook.store.Store;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The search, on the real worker with made-up systems. */
class BisectTest extends ExperimentFixture {
    private final List<Repository.Commit> history = IntStream.rangeClosed(0, 12)
            .mapToObj(position ->
                    new Repository.Commit(Units.format("%010d", position).repeat(4), "Change " + position))
            .toList();
    private final Map<Integer, Double> changes = new HashMap<>();
    private final Set<Integer> unbuildable = new HashSet<>();
    private final Set<Integer> crashing = new HashSet<>();
    private FakeMachine machine;

    private final Steps steps = new Steps() {
        @Override
        public Run measure(List<Repository.Commit> commits) {
            machine.clearVariants();
            for (Repository.Commit commit : commits) {
                int position = history.indexOf(commit);
                if (unbuildable.contains(position)) {
                    throw new BuildFailure(commit.shortId() + " does not build.", commit.id());
                }
                FakeSystem system = machine.variant(commit.shortId());
                changes.forEach((at, factor) -> system.rate *= at <= position ? factor : 1);
                system.failsAt = crashing.contains(position) ? Duration.ZERO : Window.UNLIMITED;
            }
            return stored(machine::runOrLoad);
        }

        @Override
        public Optional<Run> extend(List<Repository.Commit> commits, int moreRounds) {
            return Optional.of(stored(() -> machine.extend(moreRounds)));
        }
    };

    private static Run stored(Callable<Results> step) {
        try {
            return Store.current().run("fake", step.call().id()).read();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @BeforeEach
    void make() {
        machine = new FakeMachine(folder.resolve("results"));
        machine.schedule = Schedule.of(Duration.ZERO, ofSeconds(1), 6);
        machine.speed = second -> 1 + 0.02 * Math.sin(7 * second);
    }

    private List<Integer> positions(List<String> ids) {
        return ids.stream().map(id -> Integer.valueOf(id.substring(0, 10))).toList();
    }

    @Test
    void itFindsSeveralCulpritsAndPassesOverWhatCannotBeMeasured() {
        changes.putAll(Map.of(2, 0.7, 9, 0.95, 11, 1.1));
        unbuildable.add(6);
        crashing.add(5);
        Bisection found = Search.run(history, steps, 0.01);
        assertThat(positions(found.culprits())).containsExactly(2, 9, 11);
        assertThat(found.undecided()).isEmpty();
        assertThat(found.table().stringColumn("status").asList().subList(0, 7))
                .containsExactly("start", "cleared", "culprit", "cleared", "cleared", "passed over", "passed over");
        assertThat(found.table().doubleColumn("ratio").get(9)).isCloseTo(0.665, within(0.01));
        assertThat(found.toString())
                .containsPattern("0000000002 \"Change 2\" changed tps by −(29|30)")
                .contains("The load broke");
    }

    @Test
    void aCulpritBehindACommitThatDoesNotBuildIsOneOfSeveral() {
        changes.put(7, 0.8);
        unbuildable.add(6);
        Bisection found = Search.run(history, steps, 0.01);
        assertThat(found.culprits()).isEmpty();
        assertThat(positions(found.undecided())).containsExactly(6, 7);
        assertThat(found.toString()).contains("Could not tell for 0000000005..0000000007");
    }

    @Test
    void endsThatDoNotDifferAreNotSearched() {
        Bisection found = Search.run(history, steps, 0.01);
        assertThat(found.steps()).hasSize(1);
        assertThat(found.toString()).startsWith("The two ends are equivalent");
    }

    @Test
    void afterAnInterruptItGoesOnWhereItWas() {
        changes.put(4, 0.8);
        machine.interruptAtStart = 40;
        assertThatThrownBy(() -> Search.run(history, steps, 0.01)).hasCauseInstanceOf(InterruptedException.class);
        machine.interruptAtStart = Integer.MAX_VALUE;
        Bisection found = Search.run(history, steps, 0.01);
        assertThat(positions(found.culprits())).containsExactly(4);
        int stored =
                found.steps().stream().mapToInt(step -> step.table().rowCount()).sum();
        assertThat(machine.trials.size() - stored)
                .as("only the round that was cut short is run again")
                .isBetween(1, 3);
    }
}

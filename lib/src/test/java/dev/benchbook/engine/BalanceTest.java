package dev.benchbook.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.analysis.Comparison;
import dev.benchbook.analysis.Results;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Trial;
import dev.benchbook.store.Store;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BalanceTest extends FakeMachineFixture {
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 7})
    void inEachSquareEveryItemHasEveryPositionOnce(int size) {
        List<Integer> items = IntStream.range(0, size).boxed().toList();
        Set<List<List<Integer>>> squares = new HashSet<>();
        for (int square = 0; square < 20; square++) {
            List<List<Integer>> rows = IntStream.rangeClosed(square * size + 1, (square + 1) * size)
                    .mapToObj(round -> RoundOrder.balanced(items, round, 5))
                    .toList();
            rows.forEach(row -> assertThat(row).containsExactlyInAnyOrderElementsOf(items));
            items.forEach(position ->
                    assertThat(rows.stream().map(row -> row.get(position))).containsExactlyInAnyOrderElementsOf(items));
            squares.add(rows);
        }
        assertThat(squares).as("the squares are drawn").hasSizeGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aResumedRunIsBalancedAndStoresTheOrderThatItHad(boolean whole) throws InterruptedException {
        machine.variant("C");
        machine.slicing(new Schedule.Slices(whole, null));
        machine.rounds(Schedule.Rounds.of(6));
        int pilots = whole ? 0 : 3;
        machine.interruptAtStart = pilots + 5;
        assertThatThrownBy(machine::run).isInstanceOf(InterruptedException.class);
        machine.interruptAtStart = Integer.MAX_VALUE;
        machine.trials.subList(pilots + 3, machine.trials.size()).clear();
        Results results = machine.run();
        List<Trial> trials = Store.current().run("fake", results.id()).read().trials();
        assertThat(trials)
                .hasSize(18)
                .allMatch(trial -> machine.startOrder()
                        .get(3 * (trial.round() - 1) + trial.startPosition() - 1)
                        .equals(trial.variant()));
        assertThat(trials.stream()
                        .collect(Collectors.groupingBy(
                                trial -> trial.variant() + trial.startPosition(), Collectors.counting()))
                        .values())
                .hasSize(9)
                .containsOnly(2L);
    }

    @Test
    void theAdvantageOfStartingSecondIsNeitherBiasNorNoise() throws InterruptedException {
        machine.speed = second -> 1 + 0.001 * Math.sin(17 * second);
        Stream.of(a, b).forEach(system -> system.whenNotFirst = 1.1);
        b.rate = 1020;
        machine.rounds(Schedule.Rounds.of(7));
        Comparison comparison = machine.run().compare("B");
        assertThat(new double[] {comparison.low(), comparison.high()})
                .containsExactly(new double[] {1.02, 1.02}, within(0.001));
    }
}

package dev.benchbook.engine.slice;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.TrialMethod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MethodChoiceTest {
    private static final MethodChoice CHOICE = new MethodChoice(
            Schedule.of(ofSeconds(1), ofSeconds(3), 6), ofSeconds(24), Optional.empty(), false, Optional.empty(), true);

    private static LoadProfile program(String name, List<Double> slicesOverTurns, List<Double> turnsOverRuns) {
        return new LoadProfile(
                name,
                Window.UNLIMITED,
                Optional.of(new Runs(ofMillis(900), true)),
                Optional.empty(),
                new WaitStatistics(),
                new LoadProfile.Writing(Writes.NONE, 1, 0, Window.UNLIMITED),
                ofSeconds(3),
                List.of(new SliceCost(ofMillis(5), slicesOverTurns)),
                Optional.of(new SliceCost(ofMillis(100), turnsOverRuns)),
                Duration.ZERO);
    }

    private static TrialMethod choose(List<Double> slicesOverTurns, List<Double> turnsOverRuns) {
        List<Double> none = List.of(0.0, 0.0, 0.0);
        return CHOICE.choose(List.of(program("A", none, none), program("B", slicesOverTurns, turnsOverRuns)));
    }

    @Test
    void aProgramThatEndsByWaitingForADeadlineAlternatesThoughLongTurnsShowThatOnlySometimes() {
        List<Double> slicesOverTurns = List.of(0.0, -0.11, -0.06);
        assertThat(choose(slicesOverTurns, List.of(0.0, 0.11, 0.06)).frozen()).isTrue();

        TrialMethod method = choose(slicesOverTurns, List.of(-0.11, 0.0, -0.05));
        assertThat(method.alternating()).isTrue();
        assertThat(method.reason()).contains("B ran faster in slices");
    }
}

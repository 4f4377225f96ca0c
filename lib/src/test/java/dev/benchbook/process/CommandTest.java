package dev.benchbook.process;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.host.Journal;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class CommandTest {
    @Test
    void aProgramThatDoesNotEndIsKilledWithItsChildren() {
        Supplier<Command> endless =
                () -> Command.of("sh", "-c", "sleep 9999 & echo $!; wait").within(ofSeconds(1));
        try (Journal journal = Journal.open()) {
            for (Command.Finished finished :
                    List.of(endless.get().attempt(), endless.get().run(journal))) {
                assertThatThrownBy(() -> finished.orFail("wait"))
                        .hasMessageContaining("did not end within 1 s, and was killed");
                Optional<Pid> child = Pid.of(
                        Long.parseLong(finished.output().lines().findFirst().orElseThrow()));
                assertThat(Pid.awaitGone(child.stream().toList(), ofMinutes(1))).isTrue();
            }
        }
    }
}

package dev.benchbook.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.benchbook.host.Journal;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FreezerTest {
    private static Stream<String> states(List<Pid> processes) {
        return processes.stream()
                .map(process -> Pid.stat(process.number()).orElseThrow().get(3));
    }

    @Test
    void childrenInOtherSessionsAreFrozenAndThawedAndDoNotOutliveTheOwner() {
        List<Pid> members;
        try (Journal journal = Journal.open()) {
            ChildProcess parent = Command.of("sh", "-c", "setsid sh -c 'sleep 600 & wait' & wait")
                    .start(journal);
            ProcessTree tree = new ProcessTree(parent.pid());
            members = await().until(tree::members, all -> all.size() == 3);
            Freezer freezer = new Freezer(tree, journal);
            freezer.freeze(Set.of(), _ -> true);
            assertThat(states(members)).containsOnly("T");
            freezer.thaw();
            await().untilAsserted(() -> assertThat(states(members)).containsOnly("S"));
            freezer.freeze(Set.of(), _ -> true);
        }
        await().untilAsserted(() -> assertThat(members).noneMatch(Pid::alive));
    }

    @Test
    void aChildThatIsBeingForkedDoesNotEscape() throws InterruptedException {
        try (Journal journal = Journal.open()) {
            ChildProcess parent = Command.of("sh", "-c", "while :; do (sleep 0.001; :) & (:); wait; done")
                    .start(journal);
            Freezer freezer = new Freezer(new ProcessTree(parent.pid()), journal);
            for (int i = 0; i < 300; i++) {
                Thread.sleep(Duration.ofNanos(i * 10_000));
                freezer.freeze(Set.of(), _ -> true);
                // Z has exited, and D waits in vfork for a child that is stopped.
                assertThat(states(new ProcessTree(parent.pid()).members())).isSubsetOf("T", "Z", "D");
                freezer.thaw();
            }
        }
    }
}

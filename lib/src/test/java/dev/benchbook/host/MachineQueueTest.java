package dev.benchbook.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.benchbook.process.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineQueueTest {
    @TempDir
    Path lock;

    private MachineQueue join(int second) {
        return MachineQueue.join(lock, Instant.ofEpochSecond(1_800_000_000L + second));
    }

    @Test
    void placesGoByArrivalAndMayBeShared() {
        try (MachineQueue third = join(3);
                MachineQueue first = join(1);
                MachineQueue fourth = join(4)) {
            try (MachineQueue second = join(2);
                    MachineQueue step = join(2)) {
                assertThat(Stream.of(first, second, step, third, fourth).map(MachineQueue::ahead))
                        .containsExactly(0, 1, 1, 2, 3);
            }
            assertThat(fourth.ahead()).isEqualTo(2);
        }
    }

    @Test
    void aNewcomerLeavesAFreeMachineToThoseBeforeIt() throws Exception {
        List<String> lines = new CopyOnWriteArrayList<>();
        try (MachineQueue late = join(9)) {
            FutureTask<String> waiting =
                    new FutureTask<>(() -> new MachineWait(late, lines::add).until(() -> Optional.of("held")));
            try (MachineQueue _ = join(1);
                    MachineQueue _ = join(2)) {
                Thread.ofPlatform().start(waiting);
                await().until(() -> lines.size() > 1);
                assertThat(waiting).isNotDone();
            }
            assertThat(waiting.get()).isEqualTo("held");
        }
        assertThat(lines.getFirst()).contains("number 2 in the queue · has waited");
    }

    @Test
    void aKilledWaiterLeavesTheQueue() throws Exception {
        Process waiter = new ProcessBuilder(
                        Stream.concat(Command.java(MachineQueueTest.class).stream(), Stream.of(lock.toString()))
                                .toList())
                .start();
        try (MachineQueue late = join(9)) {
            assertThat(waiter.inputReader().readLine()).isEqualTo("joined");
            assertThat(late.ahead()).isOne();
            waiter.destroyForcibly().waitFor();
            assertThat(late.ahead()).isZero();
        } finally {
            waiter.destroyForcibly();
        }
    }

    public static void main(String[] arguments) throws IOException {
        MachineQueue.join(Path.of(arguments[0]), Instant.ofEpochSecond(1));
        System.out.println("joined");
        System.in.read();
    }
}

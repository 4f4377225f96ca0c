package dev.benchbook.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RandomPlacementTest {
    private static String allowed(String thread) {
        return Host.LOCAL.field(thread + "/status", "Cpus_allowed_list").orElseThrow();
    }

    @Test
    void threadsAreSpreadEvenlyInEveryOrderAndThenFreed() {
        List<Integer> cpus = Host.LOCAL.cpus();
        assumeTrue(cpus.size() >= 2, "needs two CPUs");
        try (Journal journal = Journal.open()) {
            List<String> threads = Stream.generate(() -> "/proc/"
                            + Command.of("sleep", 600).start(journal).pid().number())
                    .limit(2)
                    .toList();
            String free = allowed(threads.getFirst());
            RandomPlacement placement = new RandomPlacement(cpus, new SplittableRandom(1));
            Set<List<String>> seen = new HashSet<>();
            for (int slice = 0; slice < 20; slice++) {
                placement.pin(threads);
                seen.add(threads.stream().map(RandomPlacementTest::allowed).toList());
                placement.unpin();
                assertThat(threads.stream().map(RandomPlacementTest::allowed)).containsOnly(free);
            }
            String first = cpus.get(0).toString();
            String second = cpus.get(1).toString();
            assertThat(seen).containsExactlyInAnyOrder(List.of(first, second), List.of(second, first));
        }
    }
}

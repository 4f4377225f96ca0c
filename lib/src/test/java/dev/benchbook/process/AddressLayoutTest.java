package dev.benchbook.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class AddressLayoutTest {
    /** Where the C library is mapped, and where the stack begins. */
    private static List<String> addresses(long seed) {
        List<String> lines = Command.of(
                        new AddressLayout(seed).argvPrefix(), "cat", "/proc/self/stat", "/proc/self/maps")
                .attempt()
                .orFail("read the layout")
                .lines()
                .toList();
        return List.of(
                lines.stream()
                        .filter(line -> line.contains("/libc"))
                        .findFirst()
                        .orElseThrow()
                        .split("-")[0],
                lines.getFirst().split(" ")[27]);
    }

    @Test
    void aSeedGivesOneLayoutAndAnotherSeedAnother() {
        assumeTrue(
                Command.of("setarch", "-R", "prlimit", "--stack=unlimited:", "true")
                                .attempt()
                                .status()
                        == 0,
                "this process may not choose an address layout");
        assertThat(AddressLayout.isSupported()).isTrue();
        assertThat(addresses(1)).isEqualTo(addresses(1)).doesNotContainAnyElementsOf(addresses(2));
    }
}

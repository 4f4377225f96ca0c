package dev.benchbook.system.memory;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PointerChaseTest {
    @Test
    void aSliceLastsTenLeadInsOrHalfASecondButNeverFewerThanTwo() {
        assertThat(PointerChase.sliceFor(ofMillis(3))).isEqualTo(ofMillis(30));
        assertThat(PointerChase.sliceFor(ofMillis(80))).isEqualTo(ofMillis(500));
        assertThat(PointerChase.sliceFor(ofMillis(300))).isEqualTo(ofMillis(600));
    }
}

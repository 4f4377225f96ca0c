package dev.benchbook.system.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchTimesTest {
    private final BatchTimes times = new BatchTimes();

    private void slice(int batches, long nanos) {
        IntStream.range(0, batches).forEach(_ -> times.add(nanos));
    }

    @Test
    void aFewSpoiltBatchesChangeNothing() {
        slice(9000, 1000);
        slice(2, 30_000_000);
        slice(100, 250);
        times.endSlice();
        assertThat(times.batchesPerSecond()).isCloseTo(1e6, within(1e-3));
    }

    @Test
    void slicesCountByTheirLength() {
        slice(1, 777);
        times.reset();
        slice(3000, 1000);
        times.endSlice();
        slice(500, 2000);
        times.endSlice();
        assertThat(times.batchesPerSecond()).isEqualTo(3500 / 0.004);
    }
}

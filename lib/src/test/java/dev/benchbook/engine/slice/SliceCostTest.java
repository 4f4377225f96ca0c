package dev.benchbook.engine.slice;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SliceCostTest {
    private static final int PILOTS = 5000;

    private final Random random = new Random(1);

    /** The share of pilots that find a gain, if each repeats for as long as it may be chance. */
    private double gains(double mean, double noise) {
        return IntStream.range(0, PILOTS)
                .mapToDouble(_ -> {
                    List<Double> slowdowns = new ArrayList<>();
                    SliceCost cost;
                    do {
                        slowdowns.add(random.nextGaussian(mean, noise));
                        cost = new SliceCost(ofMillis(20), slowdowns);
                    } while (cost.mayBeChanceGain());
                    return cost.isGain() ? 1 : 0;
                })
                .average()
                .orElseThrow();
    }

    /** Two pgbench clients on two CPUs vary so much, by whether each shares a CPU with its backend. */
    @Test
    void noiseIsNotTakenForAGain() {
        assertThat(gains(0, 0.4)).isLessThan(0.003);
    }

    @Test
    void aLoadThatGoesByTheWallClockIsFound() {
        assertThat(gains(Math.log(0.5), 0.15)).isGreaterThan(0.99);
    }
}

package dev.benchbook.load.pgbench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.process.Command;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class PgbenchOutputTest {
    private long now;

    /** pgbench ran for 4 s by its own clock: a second, two seconds frozen, and a second at half the speed. */
    @Test
    void itsTimesArePutOnTheVariantsClock() {
        VariantClock clock = new VariantClock(() -> now);
        for (long start : new long[] {0, 3}) {
            now = start * Window.SECOND;
            clock.start();
            now += Window.SECOND;
            clock.stop();
        }
        PgbenchFigures figures = new PgbenchOutput(
                        new Command.Finished(
                                0,
                                "number of transactions actually processed: 1500\nlatency average = 2.666667 ms\ninitial connection time = 0.0 ms\ntps = 375.0 (without initial connection time)\n"),
                        List.of(
                                new PgbenchOutput.Progress(Window.SECOND, 1000, 1),
                                new PgbenchOutput.Progress(4 * Window.SECOND, 500 / 3.0, 6)),
                        now)
                .figures(new Window(0, 2 * Window.SECOND, false), clock);
        assertThat(figures.tps()).isEqualTo(750);
        assertThat(figures.latency()).isCloseTo(4 / 3.0, within(1e-6));
        assertThat(figures.timeline().stream()
                        .flatMapToDouble(second -> DoubleStream.of(second.tps(), second.latency()))
                        .toArray())
                .containsExactly(new double[] {1000, 1, 500, 2}, within(1e-6));
    }

    /** pgbench connected for half of its first second, and then did 1000 transactions a second. */
    @Test
    void connectingDoesNotLookLikeASlowStart() {
        VariantClock clock = new VariantClock(() -> now);
        clock.start();
        now = 3500 * 1_000_000L;
        PgbenchFigures figures = new PgbenchOutput(
                        new Command.Finished(
                                0,
                                "number of transactions actually processed: 3000\nlatency average = 1 ms\ninitial connection time = 500.0 ms\ntps = 1000.0\n"),
                        List.of(
                                new PgbenchOutput.Progress(Window.SECOND, 500, 1),
                                new PgbenchOutput.Progress(2 * Window.SECOND, 1000, 1),
                                new PgbenchOutput.Progress(3 * Window.SECOND, 1000, 1)),
                        now)
                .figures(new Window(0, 3 * Window.SECOND, false), clock);

        assertThat(figures.timeline().stream()
                        .mapToDouble(PgbenchFigures.Second::tps)
                        .toArray())
                .containsExactly(new double[] {1000, 1000, 1000}, within(1e-6));
    }
}

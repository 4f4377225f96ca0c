package dev.benchbook.system.jvm;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.options.TimeValue;

/** Internal. The mode that a benchmark runs in, and the unit and direction of its score. */
public record Scoring(Mode mode, TimeUnit unit, boolean asThroughput) {
    /** The same mode, with a score that can be set beside the other's. */
    Scoring reportedLike(Scoring other) {
        return new Scoring(mode, other.unit, other.asThroughput);
    }

    /** The score for what JMH gives. */
    public double score(double own) {
        return asThroughput == (mode == Mode.Throughput) ? own : 1 / own;
    }

    static Scoring of(BenchmarkListEntry entry) {
        Mode mode =
                switch (entry.getMode()) {
                    case Throughput, All -> Mode.Throughput;
                    case AverageTime, SampleTime -> Mode.AverageTime;
                    case SingleShotTime -> Mode.SingleShotTime;
                };
        return new Scoring(mode, entry.getTimeUnit().orElse(TimeUnit.SECONDS), mode == Mode.Throughput);
    }

    public String label() {
        return asThroughput ? "ops/" + TimeValue.tuToString(unit) : TimeValue.tuToString(unit) + "/op";
    }
}

package dev.benchbook.system.jvm;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.options.TimeValue;

/** Internal. The mode and unit of a score. */
public record Scoring(Mode mode, TimeUnit unit) {
    static Scoring of(BenchmarkListEntry entry) {
        Mode mode =
                switch (entry.getMode()) {
                    case Throughput, All -> Mode.Throughput;
                    case AverageTime, SampleTime -> Mode.AverageTime;
                    case SingleShotTime -> Mode.SingleShotTime;
                };
        return new Scoring(mode, entry.getTimeUnit().orElse(TimeUnit.SECONDS));
    }

    public String label() {
        return mode == Mode.Throughput ? "ops/" + TimeValue.tuToString(unit) : TimeValue.tuToString(unit) + "/op";
    }
}

package dev.benchbook.load;

import static java.time.Duration.ofSeconds;

import dev.benchbook.system.Capabilities;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Internal. Estimates of what a workload's trials need, from its definition alone.
 *
 * @param overhead the time of a trial besides its warm-up and measurement
 * @param warmup the shortest that is enough in a run with a time budget
 * @param measure the shortest measurement whose result is like that of a longer one
 */
public record TrialCosts(Duration overhead, Duration warmup, Duration measure) {
    public static final TrialCosts SMALL = new TrialCosts(ofSeconds(1), ofSeconds(1), ofSeconds(1));

    /** Enough for each of these workloads, on a system with these options. */
    public static TrialCosts of(List<WorkloadDriver> drivers, Capabilities options) {
        return drivers.stream()
                .map(driver -> driver.costs(options))
                .reduce(TrialCosts::max)
                .orElseThrow();
    }

    private TrialCosts max(TrialCosts other) {
        return new TrialCosts(
                ObjectUtils.max(overhead, other.overhead),
                ObjectUtils.max(warmup, other.warmup),
                ObjectUtils.max(measure, other.measure));
    }
}

package dev.benchbook.model;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Internal. One variant on one fresh start.
 *
 * @param round from 1
 * @param slice the length of its slices; absent for a whole trial
 * @param failure why the trial does not count; absent if it does
 * @param setup what was drawn by chance for it
 * @param settings the server's settings that are not at their defaults, as it reported them
 */
public record Trial(
        int round,
        String variant,
        Instant started,
        @Nullable Duration slice,
        @Nullable String failure,
        Map<String, String> setup,
        Map<String, String> settings,
        List<Evidence> evidence,
        Readings readings) {
    /** The value of a metric, or NaN if the trial failed or has none. */
    public double value(String metric) {
        return failure != null
                ? Double.NaN
                : readings.metric(metric).map(Readings.Metric::value).orElse(Double.NaN);
    }
}

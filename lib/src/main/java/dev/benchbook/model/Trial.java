package dev.benchbook.model;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Internal. One variant on one fresh start.
 *
 * @param round from 1
 * @param slice the length of its slices; absent for a whole trial
 * @param failure why the trial does not count; absent if it does
 * @param setup what was drawn by chance for it
 * @param settings the server's settings as it reported them; the defaults only if the run has several builds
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
    /** Among the settings: whether the process may get transparent huge pages. */
    public static final String TRANSPARENT_PAGES = "transparent huge pages";

    /** The same trial with one more entry in its set-up. */
    public Trial noting(String what, String value) {
        Map<String, String> more = new TreeMap<>(setup);
        more.put(what, value);
        return new Trial(round, variant, started, slice, failure, more, settings, evidence, readings);
    }

    /** The same trial with no more than a verdict and the warnings need. */
    public Trial abridged() {
        Readings figures = new Readings(
                Stream.concat(readings.metrics().stream().limit(1), readings.metric("wal").stream())
                        .toList(),
                readings.series("tps").stream().toList(),
                List.of(),
                null,
                Map.of(),
                readings.warnings());
        return new Trial(round, variant, started, slice, failure, Map.of(), Map.of(), List.of(), figures);
    }

    /** The value of a metric, or NaN if the trial failed or has none. */
    public double value(String metric) {
        return failure != null
                ? Double.NaN
                : readings.metric(metric).map(Readings.Metric::value).orElse(Double.NaN);
    }
}

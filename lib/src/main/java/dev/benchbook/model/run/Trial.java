package dev.benchbook.model.run;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Internal. One measurement of one variant on a freshly started system. Its method and conditions are flattened in
 * JSON.
 *
 * @param round from 1
 * @param failure why the trial does not count; absent if it does
 */
public record Trial(
        int round,
        String variant,
        Instant started,
        @JsonUnwrapped TrialMethod method,
        @Nullable String failure,
        @JsonUnwrapped Conditions conditions,
        Readings readings) {
    /** The key in the settings for whether the process may use transparent huge pages. */
    public static final String TRANSPARENT_PAGES = "transparent huge pages";

    /** The key in {@link Conditions#drawn} for the position, from 1, at which the trial started among those of its block and round. */
    public static final String START_ORDER = "start order";

    /** The key in {@link Conditions#drawn} for which of a cluster's nodes it ran on. */
    public static final String NODE = "node";

    /** The key in {@link Conditions#drawn} that is there if the load's backends mapped the shared buffers as they connected. */
    public static final String PREMAPPED = "premapped";

    /** The key in {@link Conditions#drawn} for a hash of the programs as they were relinked for the trial's round. */
    public static final String CODE_LAYOUT = "code layout";

    /** The key in {@link Conditions#drawn} for why a source's programs were not relinked, as a clause that can follow "because". */
    public static final String FIXED_LAYOUT = "code layout not drawn";

    /**
     * What the trial ran under.
     *
     * @param drawn the random choices made for it, such as its position in the start order
     * @param settings the server's settings as it reported them; the defaults only if the run has several builds
     */
    public record Conditions(
            @JsonProperty("setup") Map<String, String> drawn, Map<String, String> settings, List<Evidence> evidence) {
        public static final Conditions NONE = new Conditions(Map.of(), Map.of(), List.of());
    }

    /** A copy with one more entry in {@link Conditions#drawn}. */
    public Trial withDrawn(String what, String value) {
        Map<String, String> more = new TreeMap<>(conditions.drawn());
        more.put(what, value);
        return with(new Conditions(more, conditions.settings(), conditions.evidence()), readings);
    }

    /** A copy with only the figures that the decision to stop rests on. */
    public Trial abridged() {
        return with(new Conditions(conditions.drawn(), Map.of(), List.of()), Readings.of(readings.metrics()));
    }

    private Trial with(Conditions otherConditions, Readings otherReadings) {
        return new Trial(round, variant, started, method, failure, otherConditions, otherReadings);
    }

    public int startPosition() {
        return Integer.parseInt(conditions.drawn().getOrDefault(START_ORDER, "1"));
    }

    /** The value of a metric, or NaN if the trial failed or has none. */
    public double value(String metric) {
        return failure != null
                ? Double.NaN
                : readings.metric(metric).map(Readings.Metric::value).orElse(Double.NaN);
    }
}

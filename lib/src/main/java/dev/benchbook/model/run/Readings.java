package dev.benchbook.model.run;

import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Internal. What a workload and the probes measured in one trial.
 *
 * @param metrics the first is the workload's headline
 * @param latencies an HdrHistogram of nanoseconds, compressed, in Base64
 * @param answer absent unless the variants are meant to give the same
 * @param unavailable for each probe that could not run, the reason
 */
public record Readings(
        List<Metric> metrics,
        List<Series> timeline,
        List<Tally> tallies,
        @JsonSerialize(using = AsBinary.class) @Nullable String latencies,
        @Nullable Answer answer,
        @Nullable QueryPlan plan,
        Map<String, String> unavailable,
        List<Warning> warnings) {
    public static final Readings NONE = of(List.of());

    public static Readings of(List<Metric> metrics) {
        return new Readings(metrics, List.of(), List.of(), null, null, null, Map.of(), List.of());
    }

    /** One figure of a trial. {@code source} is "workload" or the name of a probe. */
    public record Metric(String source, String name, String unit, boolean higherIsBetter, double value) {}

    /**
     * One value for each second of the variant's own load time. Measuring starts at second 0; warm-up seconds are
     * negative.
     */
    public record Series(Kind kind, String name, String unit, int firstSecond, List<Double> values) {
        public enum Kind {
            /** The load's operations a second, which show whether it is steady. */
            THROUGHPUT,
            OTHER
        }

        public List<Double> measured() {
            return values.subList(Math.min(values.size(), Math.max(0, -firstSecond)), values.size());
        }
    }

    /** A probe's value for one label, such as a wait event or a stack. */
    public record Tally(String probe, String label, double value) {}

    public Optional<Metric> metric(String name) {
        return metrics.stream().filter(metric -> metric.name().equals(name)).findFirst();
    }

    public Optional<Series> series(String name) {
        return timeline.stream().filter(series -> series.name().equals(name)).findFirst();
    }

    public Optional<Series> throughput() {
        return timeline.stream()
                .filter(series -> series.kind() == Series.Kind.THROUGHPUT)
                .findFirst();
    }

    public Readings and(Readings more) {
        Map<String, String> missing = new TreeMap<>(unavailable);
        missing.putAll(more.unavailable);
        return new Readings(
                concat(metrics, more.metrics),
                concat(timeline, more.timeline),
                concat(tallies, more.tallies),
                latencies != null ? latencies : more.latencies,
                answer != null ? answer : more.answer,
                plan != null ? plan : more.plan,
                missing,
                concat(warnings, more.warnings));
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** Collects the readings of one source. A metric that is NaN or infinite is omitted, never stored as zero. */
    public static final class Builder {
        private final String source;
        private final List<Metric> metrics = new ArrayList<>();
        private final List<Series> timeline = new ArrayList<>();
        private final List<Tally> tallies = new ArrayList<>();
        private final Map<String, String> unavailable = new TreeMap<>();
        private final List<Warning> warnings = new ArrayList<>();
        private @Nullable String latencies;
        private @Nullable Answer answer;
        private @Nullable QueryPlan plan;

        public Builder(String source) {
            this.source = source;
        }

        /** Adds a metric where higher is better. */
        public Builder gain(String name, String unit, double value) {
            return add(new Metric(source, name, unit, true, value));
        }

        /** Adds a metric where lower is better. */
        public Builder cost(String name, String unit, double value) {
            return add(new Metric(source, name, unit, false, value));
        }

        private Builder add(Metric metric) {
            if (Double.isFinite(metric.value())) {
                metrics.add(metric);
            }
            return this;
        }

        public Builder series(String name, String unit, int firstSecond, List<Double> values) {
            return series(Series.Kind.OTHER, name, unit, firstSecond, values);
        }

        public Builder throughput(String name, String unit, int firstSecond, List<Double> values) {
            return series(Series.Kind.THROUGHPUT, name, unit, firstSecond, values);
        }

        private Builder series(Series.Kind kind, String name, String unit, int firstSecond, List<Double> values) {
            timeline.add(new Series(
                    kind,
                    name,
                    unit,
                    firstSecond,
                    values.stream()
                            .map(value -> Double.isFinite(value)
                                    ? new BigDecimal(value, new MathContext(6)).doubleValue()
                                    : Double.NaN)
                            .toList()));
            return this;
        }

        public Builder tally(String label, double value) {
            return tally(source, label, value);
        }

        /** For a probe that has a second list. */
        public Builder tally(String list, String label, double value) {
            tallies.add(new Tally(list, label, value));
            return this;
        }

        public Builder answer(Answer given) {
            answer = given;
            return this;
        }

        public Builder plan(QueryPlan used) {
            plan = used;
            return this;
        }

        public Builder latencies(String encoded) {
            latencies = encoded;
            return this;
        }

        public Builder unavailable(String reason) {
            unavailable.merge(source, reason, (first, second) -> first + " " + second);
            return this;
        }

        public Builder warn(String kind, String message) {
            warnings.add(new Warning(kind, null, message));
            return this;
        }

        /** Adds a warning whose words are found when it is shown. */
        public Builder observe(String kind, Double... figures) {
            warnings.add(new Warning(kind, null, "", List.of(figures)));
            return this;
        }

        public Readings build() {
            return new Readings(metrics, timeline, tallies, latencies, answer, plan, unavailable, warnings);
        }
    }
}

package dev.benchbook.diagnostic;

import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Trial;
import dev.benchbook.stats.Estimate;
import dev.benchbook.stats.Logarithms;
import dev.benchbook.stats.Trend;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Internal. How a variant's figures change from round to round, and within its trials. */
public record Trends(Schedule schedule, List<Trial> trials) {
    /** As a difference of logarithms. */
    static final double SMALLEST = 0.05;

    static final double ALPHA = 0.005;

    List<Diagnostic> all(String metric) {
        double[] logs = trials.stream()
                .mapToDouble(trial -> Logarithms.of(trial.value(metric)))
                .filter(Double::isFinite)
                .toArray();
        // From node to node the figures may jump, which is neither drift nor a sawtooth.
        boolean oneNode = trials.stream()
                        .map(trial -> trial.conditions().drawn().get(Trial.NODE))
                        .distinct()
                        .count()
                <= 1;
        return Stream.concat(oneNode ? Stream.of(drift(logs), sawtooth(logs)) : Stream.empty(), Stream.of(unsteady()))
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<Diagnostic> drift(double[] logs) {
        Trend line = Trend.line(logs);
        return Optional.of(Diagnostic.of(Concern.DRIFT, 100 * Math.expm1(line.size()))
                        .with(
                                schedule.order().batched()
                                        ? "In a batched order that goes straight into the comparison."
                                        : "The ratios cancel most of that; the absolute figures do not."))
                .filter(_ -> Math.abs(line.size()) > SMALLEST && line.pValue() < ALPHA);
    }

    private Optional<Diagnostic> sawtooth(double[] logs) {
        int reset = schedule.data().resetEvery();
        int period = (reset > 1 ? IntStream.of(reset) : IntStream.rangeClosed(2, 4))
                .boxed()
                .min(Comparator.comparingDouble(
                        length -> Trend.cycle(logs, length).pValue()))
                .orElseThrow();
        Trend cycle = Trend.cycle(logs, period);
        return Optional.of(
                        Diagnostic.of(Concern.SAWTOOTH, -100 * Math.expm1(-cycle.size()), period, 100 * cycle.share())
                                .with(
                                        reset == 1
                                                ? "Something on the machine may recur at that pace."
                                                : "Trials inherit something, such as bloated tables. Reset the data before each."))
                .filter(_ -> cycle.pValue() < (reset > 1 ? 0.05 : ALPHA / 3) && cycle.size() > SMALLEST);
    }

    /** The trend of the logarithm of throughput within each trial, by round. */
    Map<Integer, Trend> withinTrials() {
        Map<Integer, Trend> trends = new TreeMap<>();
        for (Trial trial : trials) {
            double[] logs = trial.readings().throughput().stream()
                    .flatMap(series -> series.measured().stream())
                    .mapToDouble(Logarithms::of)
                    .filter(Double::isFinite)
                    .toArray();
            if (trial.failure() == null && logs.length >= 3) {
                trends.put(trial.round(), Trend.line(logs));
            }
        }
        return trends;
    }

    /** Whether it is still speeding up while it is measured. */
    public boolean rises() {
        return steadyChange().filter(rise -> rise > 0).isPresent();
    }

    /** The machine's noise goes in either direction; a load with no steady state trends the same way in every trial. */
    private Optional<Double> steadyChange() {
        Collection<Trend> trends = withinTrials().values();
        Estimate rise = Estimate.of(trends.stream().mapToDouble(Trend::size).toArray());
        boolean inEach = trends.stream().allMatch(trend -> trend.pValue() < ALPHA && trend.size() * rise.mean() > 0);
        return Optional.of(rise.mean())
                .filter(mean -> Math.abs(mean) > SMALLEST && (rise.pValue() < 2 * ALPHA || inEach));
    }

    private Optional<Diagnostic> unsteady() {
        return steadyChange()
                .map(rise -> Diagnostic.of(Concern.TREND, 100 * Math.expm1(rise))
                        .with(rise > 0 ? "Warm up for longer." : "The figure depends on how long you measure."));
    }
}

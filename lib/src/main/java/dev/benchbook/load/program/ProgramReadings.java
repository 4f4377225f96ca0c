package dev.benchbook.load.program;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Answer;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Warning;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.system.program.FirstRun;
import dev.benchbook.system.program.ProgramRun;
import dev.benchbook.system.program.ProgramRunner;
import dev.benchbook.text.Units;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a trial's runs, and what they printed, into metrics. */
final class ProgramReadings {

    private final ProgramSpec spec;
    private final Map<ProgramSpec.Metric, DoubleSummaryStatistics> printed = new LinkedHashMap<>();

    ProgramReadings(ProgramSpec spec) {
        this.spec = spec;
    }

    void clearPrinted() {
        printed.clear();
    }

    /** Reads the metrics in the output of the run that has just ended. */
    void addPrinted(ProgramRunner runner) {
        for (ProgramSpec.Metric metric : spec.output().metrics()) {
            String figure = Pattern.compile(metric.pattern(), Pattern.MULTILINE)
                    .matcher(runner.output())
                    .results()
                    .map(found -> String.valueOf(found.group(1)).strip())
                    .reduce((_, last) -> last)
                    .orElseThrow(() -> new BenchbookException(
                            "The program printed nothing that matches " + metric.pattern() + ", the pattern for "
                                    + metric.name() + ". Correct the pattern." + runner.endOf("stdout")));
            Require.that(
                    figure.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?"),
                    "The pattern for " + metric.name() + " found \"" + figure
                            + "\", which is not a number like 1234.5. Correct the pattern.");
            printed.computeIfAbsent(metric, _ -> new DoubleSummaryStatistics()).accept(Double.parseDouble(figure));
        }
    }

    /**
     * The means over the runs.
     *
     * @param startupNanos what a program takes that does nothing
     */
    Readings of(List<ProgramRun> runs, @Nullable FirstRun first, long startupNanos, boolean leftRunning) {
        Readings.Builder readings = new Readings.Builder("workload");
        printed.forEach((metric, figures) -> {
            if (metric.higherIsBetter()) {
                readings.gain(metric.name(), metric.unit(), figures.getAverage());
            } else {
                readings.cost(metric.name(), metric.unit(), figures.getAverage());
            }
        });
        double nanos = ProgramRun.meanNanos(runs);
        // Linux's own peak is that of one process, and leaves explicit huge pages out.
        long peak = Math.max(
                runs.stream().mapToLong(ProgramRun::peakBytes).max().orElseThrow(),
                first == null ? 0 : first.memory().peakInUse());
        readings.cost("time", "seconds", nanos / 1e9)
                .cost("cpu", "seconds", ProgramRun.usage(runs).cpuSeconds() / runs.size())
                .cost("max_rss", "MB", (double) peak / Units.MB)
                .gain("runs", "runs", runs.size())
                .cost("startup", "seconds", startupNanos / 1e9);
        if (leftRunning) {
            readings.observe(Warning.BACKGROUND);
        }
        if (first != null && !spec.output().mayDiffer()) {
            ProgramRun hashed = first.run();
            // A server or a file can make later runs go wrong, and be the faster for it.
            readings.answer(runs.stream()
                    .flatMap(run -> run.outputUnlike(hashed).stream())
                    .findFirst()
                    .orElse(new Answer(hashed.outputHash(), null, hashed.outputBytes())));
        }
        return readings.build();
    }
}

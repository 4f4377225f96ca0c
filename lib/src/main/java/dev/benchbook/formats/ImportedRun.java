package dev.benchbook.formats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One run of another tool, with the values parsed from its output so far. */
final class ImportedRun {
    /** A gap between progress lines of more than this many times the median means that lines were omitted. */
    private static final int MAX_GAP_FACTOR = 5;

    final String tool;
    final Map<String, Double> figures = new HashMap<>();
    final List<Progress> progress = new ArrayList<>();
    final List<Statement> statements = new ArrayList<>();
    final List<Script> scripts = new ArrayList<>();
    String unit;
    String workload = "";
    String error = "";
    int errorLine;
    boolean aborted;
    boolean announced;

    record Progress(double second, double throughput, double latency) {}

    record Statement(String script, String text, double latency, double failures, double retries) {}

    record Script(String name, Map<String, Double> figures) {}

    ImportedRun(String tool) {
        this.tool = tool;
        unit = tool.equals("hammerdb") ? "tpm" : "tps";
    }

    double figure(String name) {
        return figures.getOrDefault(name, Double.NaN);
    }

    boolean hasSummary() {
        return figures.containsKey("throughput") || figures.containsKey("with_connection");
    }

    boolean hasFigure() {
        return hasSummary() || !progress.isEmpty();
    }

    double throughput() {
        if (hasSummary()) {
            return figures.getOrDefault("throughput", figure("with_connection"));
        }
        double[] gaps = IntStream.range(0, progress.size())
                .mapToDouble(i -> progress.get(i).second()
                        - (i == 0 ? 0 : progress.get(i - 1).second()))
                .toArray();
        double medianGap = Arrays.stream(gaps)
                .skip(1)
                .sorted()
                .skip(Math.max(0, gaps.length - 2) / 2)
                .findFirst()
                .orElse(1);
        double[] lengths = Arrays.stream(gaps)
                .map(gap -> gap > MAX_GAP_FACTOR * medianGap || gap <= 0 ? medianGap : gap)
                .toArray();
        return IntStream.range(0, lengths.length)
                        .mapToDouble(i -> lengths[i] * progress.get(i).throughput())
                        .sum()
                / Arrays.stream(lengths).sum();
    }

    String status() {
        double accounted =
                figure("transactions") + figures.getOrDefault("failed", 0.0) + figures.getOrDefault("skipped", 0.0);
        return aborted || accounted < figure("planned") ? "aborted" : hasSummary() ? "complete" : "partial";
    }
}

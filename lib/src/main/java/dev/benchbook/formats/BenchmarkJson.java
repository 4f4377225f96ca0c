package dev.benchbook.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import tech.tablesaw.api.Table;

/** Reads the JSON of hyperfine, JMH and pytest-benchmark, and recognises Google Benchmark's. A row is a fresh process: a run, or a fork. */
final class BenchmarkJson {
    private static final Pattern START = Pattern.compile("\\s*+(?:\\[\\s*+)*+\\{\\s*+\"");

    /** What surrounds a file that was pasted into Markdown. */
    private static final Pattern FENCE = Pattern.compile("(?m)^```\\w*$");

    private BenchmarkJson() {}

    /** One run or fork of a result. */
    private record Row(JsonNode result, int index) {}

    static boolean isJson(String text) {
        return START.matcher(FENCE.matcher(text).replaceAll("")).lookingAt();
    }

    /** The text may hold several files, one after the other. */
    static Table read(String text) {
        List<JsonNode> results = new ArrayList<>();
        try (JsonParser parser = Json.MAPPER
                .reader()
                .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .createParser(FENCE.matcher(text).replaceAll(""))) {
            while (parser.nextToken() != null) {
                JsonNode file = parser.readValueAsTree();
                (file.isArray() ? file : file.path(file.has("benchmarks") ? "benchmarks" : "results"))
                        .forEach(results::add);
            }
        } catch (IOException e) {
            throw new BenchbookException(
                    (e instanceof JsonProcessingException json && json.getLocation() != null
                                    ? "Line " + json.getLocation().getLineNr()
                                    : "The text")
                            + " is not valid JSON, or the file was cut short. Give it as the tool wrote it.",
                    e);
        }
        if (!results.isEmpty() && results.stream().allMatch(result -> result.has("command") && result.has("mean"))) {
            return hyperfine(results);
        }
        if (!results.isEmpty()
                && results.stream()
                        .allMatch(result ->
                                result.has("name") && result.path("stats").has("mean"))) {
            return pytest(results);
        }
        if (results.stream().anyMatch(result -> result.has("name") && result.has("real_time"))) {
            return GoogleBenchmarks.table(results);
        }
        Require.that(
                !results.isEmpty()
                        && results.stream().allMatch(result -> result.has("benchmark") && result.has("primaryMetric")),
                "Line 1 begins JSON that is not the output of hyperfine, JMH, Google Benchmark or pytest-benchmark. Give one of those, or a CSV file.");
        return jmh(results);
    }

    private static List<Row> rows(List<JsonNode> results, Function<JsonNode, JsonNode> samples, String name) {
        return results.stream()
                .flatMap(result -> {
                    Require.that(
                            !samples.apply(result).isEmpty(),
                            "A result has no " + name + ". Give the file as the tool wrote it.");
                    return IntStream.range(0, samples.apply(result).size()).mapToObj(index -> new Row(result, index));
                })
                .toList();
    }

    private static Table hyperfine(List<JsonNode> results) {
        TableBuilder<Row> table = TableBuilder.of("", rows(results, result -> result.path("times"), "times"))
                .text("tool", _ -> "hyperfine")
                .text("command", row -> row.result().path("command").asText())
                .whole("run", row -> row.index() + 1)
                .number("time", row -> number(row.result().path("times").path(row.index())))
                .text(
                        "status",
                        row -> !row.result().has("exit_codes")
                                        || number(row.result()
                                                        .path("exit_codes")
                                                        .path(row.index()))
                                                == 0
                                ? "complete"
                                : "aborted")
                .number("mean_user", row -> number(row.result().path("user")))
                .number("mean_system", row -> number(row.result().path("system")));
        return withParameters(table, results, "parameters").table();
    }

    /** The rounds of one test share a process, so each file gives a test one row. */
    private static Table pytest(List<JsonNode> results) {
        Map<String, Integer> runs = new HashMap<>();
        Function<Row, String> name = row ->
                row.result().path("fullname").asText(row.result().path("name").asText());
        TableBuilder<Row> table = TableBuilder.of(
                        "", results.stream().map(result -> new Row(result, 0)).toList())
                .text("tool", _ -> "pytest-benchmark")
                .text("benchmark", name)
                .whole("run", row -> runs.merge(name.apply(row), 1, Integer::sum));
        Stream.of("mean", "median", "min", "stddev", "rounds")
                .forEach(figure -> table.number(
                        figure, row -> number(row.result().path("stats").path(figure))));
        return withParameters(table, results, "params").table();
    }

    private static Table jmh(List<JsonNode> results) {
        TableBuilder<Row> table = TableBuilder.of(
                        "", rows(results, result -> forks(result.path("primaryMetric")), "rawData"))
                .text("tool", _ -> "jmh")
                .text("benchmark", row -> row.result().path("benchmark").asText())
                .text("mode", row -> row.result().path("mode").asText())
                .whole("threads", row -> row.result().path("threads").asInt(1))
                .whole("fork", row -> row.index() + 1)
                .number(
                        "score",
                        row -> mean(forks(row.result().path("primaryMetric")).path(row.index())))
                .text(
                        "unit",
                        row -> row.result()
                                .path("primaryMetric")
                                .path("scoreUnit")
                                .asText());
        withParameters(table, results, "params");
        names(results, "secondaryMetrics")
                .forEach(name -> table.number(name.replace("·", ""), row -> {
                    JsonNode forks =
                            row.result().path("secondaryMetrics").path(name).path("rawData");
                    return forks.size()
                                    == forks(row.result().path("primaryMetric")).size()
                            ? mean(forks.path(row.index()))
                            : Double.NaN;
                }));
        return table.table();
    }

    private static JsonNode forks(JsonNode metric) {
        return metric.has("rawDataHistogram") ? metric.path("rawDataHistogram") : metric.path("rawData");
    }

    /** The mean of a fork's iterations. In sample mode each is a histogram, of pairs of a value and a count. */
    private static double mean(JsonNode iterations) {
        if (!iterations.path(0).isArray()) {
            return iterations
                    .valueStream()
                    .mapToDouble(BenchmarkJson::number)
                    .average()
                    .orElse(Double.NaN);
        }
        List<JsonNode> pairs =
                iterations.valueStream().flatMap(JsonNode::valueStream).toList();
        return pairs.stream()
                        .mapToDouble(pair -> number(pair.path(0)) * number(pair.path(1)))
                        .sum()
                / pairs.stream().mapToDouble(pair -> number(pair.path(1))).sum();
    }

    private static double number(JsonNode value) {
        return value.asDouble(Double.NaN);
    }

    private static List<String> names(List<JsonNode> results, String field) {
        return results.stream()
                .flatMap(result -> result.path(field).propertyStream())
                .map(Map.Entry::getKey)
                .distinct()
                .toList();
    }

    /** A parameter is a number only if that keeps its values apart, which it would not for the versions 1.1 and 1.10. */
    private static TableBuilder<Row> withParameters(TableBuilder<Row> table, List<JsonNode> results, String field) {
        for (String name : names(results, field)) {
            Function<JsonNode, String> value =
                    result -> result.path(field).path(name).asText();
            List<String> values = results.stream()
                    .map(value)
                    .filter(text -> !text.isEmpty())
                    .distinct()
                    .toList();
            if (values.stream().allMatch(text -> text.matches("-?\\d{1,15}(\\.\\d+)?"))
                    && values.stream().map(Double::valueOf).distinct().count() == values.size()) {
                table.level(name, row -> NumberUtils.toDouble(value.apply(row.result()), Double.NaN));
            } else {
                table.text(name, row -> value.apply(row.result()));
            }
        }
        return table;
    }
}

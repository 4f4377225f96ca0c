package dev.benchbook.formats;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import tech.tablesaw.api.Table;

/** Reads Google Benchmark's JSON, CSV and console output. A row is a repetition; the library's own aggregates are left out. */
final class GoogleBenchmarks {
    private static final Map<String, Double> NANOS = Map.of("ns", 1.0, "us", 1e3, "ms", 1e6, "s", 1e9);
    private static final Pattern CSV_HEADER =
            Pattern.compile("(?m)^name,iterations,real_time,cpu_time,time_unit,.*,error_occurred");
    private static final Pattern CONSOLE_HEADER = Pattern.compile("(?m)^ *Benchmark +Time +CPU +Iterations");
    private static final Pattern CONSOLE_LINE = Pattern.compile(
            "(?m)^ *(\\S.{0,500}?) +(?:([\\d.e+]++) (ns|us|ms|s) +([\\d.e+]++) \\3 +(\\d++)|ERROR OCCURRED|SKIPPED)");
    private static final Set<String> NO_COUNTERS = Set.of(
            "family_index",
            "per_family_instance_index",
            "repetitions",
            "repetition_index",
            "threads",
            "iterations",
            "real_time",
            "cpu_time");

    private GoogleBenchmarks() {}

    /** Empty if the text is neither its CSV nor its console output. */
    static Optional<Table> read(String text) {
        Matcher csv = CSV_HEADER.matcher(text);
        if (csv.find()) {
            return Optional.of(table(fromCsv(text.substring(csv.start()))));
        }
        return CONSOLE_HEADER.matcher(text).find()
                ? Optional.of(table(CONSOLE_LINE
                        .matcher(text)
                        .results()
                        .<JsonNode>map(line -> Json.MAPPER
                                .createObjectNode()
                                .put("name", line.group(1))
                                .put("skipped", line.group(2) == null)
                                .put("real_time", line.group(2))
                                .put("time_unit", line.group(3))
                                .put("cpu_time", line.group(4))
                                .put("iterations", line.group(5)))
                        .toList()))
                : Optional.empty();
    }

    private static List<JsonNode> fromCsv(String text) {
        try (CSVParser parser = CSVParser.parse(
                text,
                CSVFormat.DEFAULT
                        .builder()
                        .setHeader()
                        .setTrim(true)
                        .setAllowMissingColumnNames(true)
                        .get())) {
            return parser.stream()
                    .filter(row -> row.isSet("error_occurred")
                            && (!row.get("iterations").isEmpty()
                                    || row.get("error_occurred").equals("true")))
                    .<JsonNode>map(row -> Json.MAPPER.valueToTree(row.toMap()))
                    .toList();
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            throw new BenchbookException(
                    "Google Benchmark's CSV has a quote that is not closed, or was cut short. Give it as the library wrote it.",
                    e);
        }
    }

    static Table table(List<JsonNode> results) {
        // Aggregates always include the deviation.
        Set<String> repeated = results.stream()
                .map(result -> result.path("name").asText())
                .filter(name -> name.endsWith("_stddev"))
                .map(name -> StringUtils.substringBeforeLast(name, "_"))
                .collect(Collectors.toSet());
        List<JsonNode> rows = results.stream()
                .filter(result -> result.has("run_type")
                        ? result.path("run_type").asText().equals("iteration")
                        : !isAggregate(result.path("name").asText(), repeated))
                .toList();
        Require.that(
                !rows.isEmpty()
                        && rows.stream()
                                .map(row -> row.path("name").asText())
                                .collect(Collectors.toSet())
                                .containsAll(repeated),
                "Google Benchmark's output lacks single repetitions. Run it without --benchmark_report_aggregates_only.");
        Map<String, Integer> runs = new HashMap<>();
        TableBuilder<JsonNode> table = TableBuilder.of("", rows)
                .text("tool", _ -> "google-benchmark")
                .text("benchmark", row -> row.path("name").asText())
                .whole("run", row -> runs.merge(row.path("name").asText(), 1, Integer::sum))
                .number("real_ns", row -> nanos(row, "real_time"))
                .number("cpu_ns", row -> nanos(row, "cpu_time"))
                .count("iterations", row -> row.path("iterations").asLong())
                .text("status", row -> hasFailed(row) ? "aborted" : "complete");
        rows.stream()
                .flatMap(JsonNode::propertyStream)
                .filter(field -> !NO_COUNTERS.contains(field.getKey())
                        && !field.getKey().matches("name|label")
                        && NumberUtils.isCreatable(field.getValue().asText()))
                .map(Map.Entry::getKey)
                .distinct()
                .forEach(counter ->
                        table.number(counter, row -> row.path(counter).asDouble(Double.NaN)));
        return table.table();
    }

    private static boolean isAggregate(String name, Set<String> repeated) {
        return name.endsWith("_BigO")
                || (!repeated.contains(name)
                        && name.contains("_")
                        && repeated.contains(StringUtils.substringBeforeLast(name, "_")));
    }

    private static boolean hasFailed(JsonNode row) {
        return row.path("error_occurred").asBoolean() || row.path("skipped").asBoolean();
    }

    private static double nanos(JsonNode row, String field) {
        Require.that(
                hasFailed(row) || NANOS.containsKey(row.path("time_unit").asText()),
                row.path("name").asText() + " has the unit "
                        + Runs.quote(row.path("time_unit").asText())
                        + ". Give ns, us, ms or s, as Google Benchmark wrote it.");
        return hasFailed(row)
                ? Double.NaN
                : row.path(field).asDouble(Double.NaN)
                        * NANOS.getOrDefault(row.path("time_unit").asText(), Double.NaN);
    }
}

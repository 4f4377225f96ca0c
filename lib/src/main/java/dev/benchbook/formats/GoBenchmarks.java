package dev.benchbook.formats;

import dev.benchbook.display.TableBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import tech.tablesaw.api.Table;

/** Reads what go test -bench prints. A row is a line of results, with a column for each unit. */
final class GoBenchmarks {
    private static final Pattern RESULT = Pattern.compile(
            "\\h*+(Benchmark(?!\\p{Ll})\\S*+)\\h++(\\d{1,18})((?:\\h++[-+]?(?:[\\d.]++(?:e[-+]?\\d++)?|NaN|Inf)\\h++[^\\s\\d]\\S*+)++)\\h*+");

    private GoBenchmarks() {}

    private record Row(String pkg, String name, int run, long iterations, Map<String, Double> figures) {}

    /** Empty if the text has no such line. */
    static Optional<Table> read(String output) {
        List<Row> rows = new ArrayList<>();
        Map<List<String>, Integer> runs = new HashMap<>();
        String pkg = "";
        String unfinished = "";
        for (String line : output.contains("Benchmark") ? output.lines().toList() : List.<String>of()) {
            pkg = line.strip().startsWith("pkg: ") ? line.strip().substring("pkg: ".length()) : pkg;
            // What a benchmark prints comes between its name and its figures.
            String text = line.replaceFirst("^[> ]+", "");
            Matcher result = RESULT.matcher(text.startsWith("Benchmark") ? text : unfinished + " " + text);
            unfinished = result.matches() ? "" : text.startsWith("Benchmark") ? text.split("\\s")[0] : unfinished;
            if (result.matches()) {
                String[] words = result.group(3).replace('\u00a0', ' ').strip().split("\\h+");
                Map<String, Double> figures = new LinkedHashMap<>();
                for (int i = 0; i < words.length; i += 2) {
                    figures.put(words[i + 1], NumberUtils.toDouble(words[i].replace("Inf", "Infinity"), Double.NaN));
                }
                rows.add(new Row(
                        pkg,
                        result.group(1),
                        runs.merge(List.of(pkg, result.group(1)), 1, Integer::sum),
                        Long.parseLong(result.group(2)),
                        figures));
            }
        }
        TableBuilder<Row> table = TableBuilder.of("", rows)
                .text("tool", _ -> "go")
                .text("pkg", Row::pkg)
                .text("benchmark", Row::name)
                .whole("run", Row::run);
        rows.stream()
                .flatMap(row -> row.figures().keySet().stream())
                .distinct()
                .forEach(unit -> table.number(unit, row -> row.figures().getOrDefault(unit, Double.NaN)));
        return Optional.of(table.count("iterations", Row::iterations).table()).filter(_ -> !rows.isEmpty());
    }
}

package dev.benchbook.formats;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.display.TableBuilder;
import dev.benchbook.model.BenchbookException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import tech.tablesaw.api.Table;

/** Reads the output of perf stat -x, whose fields are those of "CSV FORMAT" in perf-stat(1). Other lines, such as the program's own, are skipped. */
final class PerfStat {
    private static final int LONGEST_LINE = 500;
    private static final int FEWEST_SEPARATORS = 4;

    /** The arguments are the separator and a number. A group of CPUs, such as a socket, is followed by its size. */
    private static final String LINE = "\\s*(?:(?<second>\\d+\\.\\d{9}|summary)%1$s)?"
            + "(?:(?<single>CPU\\d+|[^%1$s]+-\\d+)%1$s|(?<group>[SN]\\d+(?:-[A-Z0-9]+)*)%1$s\\d+%1$s)?"
            + "(?<value>%2$s|<not (?:counted|supported)>)(?<separator>%1$s)(?<unit>[A-Za-z]*)%1$s"
            + "(?<event>[\\w.-]+/[^/]*/\\w*|[A-Za-z][\\w:.-]*)%1$s"
            + "(?:(?<spread>%2$s)%%%1$s)?\\d+%1$s(?<counted>%2$s)(?:%1$s.*)?\\s*";
    /** perf writes a decimal comma in some locales. */
    private static final String NUMBER = "\\d+(?:[.,]\\d+)?";

    private static final List<Pattern> PATTERNS = Stream.of(",", ";", "\t", "\\|", ":", " ")
            .map(separator -> Pattern.compile(LINE.formatted(separator, NUMBER)))
            .toList();
    /** A quick test for the share of the time that an event was counted, which each line has. */
    private static final Pattern PERCENT = Pattern.compile("\\d[,;\t|: ]\\d{1,3}[.,]\\d\\d(?!\\d)");

    private PerfStat() {}

    private record Count(int run, MatchResult line) {
        String text(String field) {
            return requireNonNullElse(line.group(field), "");
        }

        /** The CPU, thread or group of CPUs that was counted, or "". */
        String on() {
            return text("single") + text("group");
        }

        double number(String field) {
            return NumberUtils.toDouble(text(field).replace(',', '.'), Double.NaN);
        }
    }

    /** A row for each count. Empty for any other text. */
    static Optional<Table> read(String text) {
        List<Count> counts = new ArrayList<>();
        Set<List<String>> seen = new HashSet<>();
        int run = 1;
        for (String line : text.lines().toList()) {
            Optional<Count> count = match(line, run);
            if ((line.startsWith("# started on") && !seen.isEmpty())
                    || (count.isPresent() && seen.contains(key(count.get())))) {
                seen.clear();
                count = match(line, ++run);
            }
            count.ifPresent(counts::add);
            count.map(PerfStat::key).ifPresent(seen::add);
        }
        if (counts.isEmpty() || hasHeader(text)) {
            return Optional.empty();
        }
        requireNoDamagedLine(text, counts.getFirst().text("separator"));
        return Optional.of(table(counts));
    }

    /** A line with as many fields as a count must be one. That of a further metric begins with empty fields, and any text has spaces and colons. */
    private static void requireNoDamagedLine(String text, String separator) {
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size() && !" :".contains(separator); i++) {
            String line = lines.get(i);
            if (StringUtils.countMatches(line, separator) >= FEWEST_SEPARATORS
                    && !line.startsWith("#")
                    && !line.contains(separator.repeat(3))
                    && match(line, 0).isEmpty()) {
                throw new BenchbookException(
                        "Line " + (i + 1) + ", " + Runs.quote(line)
                                + ", is not a count as perf stat -x writes it. Correct it, or keep the program's output apart with perf stat -o FILE.");
            }
        }
    }

    /** A table of the user's own can have rows of the same shape. */
    private static boolean hasHeader(String text) {
        return text.lines()
                .filter(line -> !line.isBlank())
                .limit(1)
                .anyMatch(line -> line.matches("(?i)(?:\"?[a-z][\\w %()/-]*+\"?[,;\t]){4,40}[^\\d]*"));
    }

    private static Optional<Count> match(String line, int run) {
        return line.length() > LONGEST_LINE || !PERCENT.matcher(line).find()
                ? Optional.empty()
                : PATTERNS.stream()
                        .map(pattern -> pattern.matcher(line))
                        .filter(Matcher::matches)
                        .findFirst()
                        .map(found -> new Count(run, found.toMatchResult()));
    }

    private static List<String> key(Count count) {
        return List.of(count.text("second"), count.on(), count.text("event"));
    }

    private static Table table(List<Count> counts) {
        TableBuilder<Count> table = TableBuilder.of("", counts)
                .text("tool", _ -> "perf")
                .whole("run", Count::run)
                .text("event", count -> count.text("event"))
                .number("value", count -> count.number("value"))
                .text("unit", count -> count.text("unit"))
                .number("counted_percent", count -> count.number("counted"));
        Predicate<String> given =
                field -> counts.stream().anyMatch(count -> !count.text(field).isEmpty());
        if (given.test("second")) {
            table.number("second", count -> count.number("second"));
        }
        if (given.test("single") || given.test("group")) {
            table.text("on", Count::on);
        }
        return (given.test("spread") ? table.number("error_percent", count -> count.number("spread")) : table).table();
    }
}

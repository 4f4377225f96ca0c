package dev.benchbook.formats;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a CI log, a logger or a remote runner put before each line of a tool's output. A prefix is learnt from the lines
 * that can only be a tool's, and generalised to its shape, so that it also fits lines with other times, levels or hosts.
 */
final class LinePrefixes {
    /** How those lines begin. A comma does not end a prefix, so that a cell of a CSV file is never taken for one. */
    private static final Pattern UNMISTAKABLE =
            Pattern.compile("(?<![\\w(,])(?<!,\")(?:pgbench \\(\\d|pgbench: (?:error|fatal): "
                    + "|starting vacuum\\.\\.\\.|progress: [\\d.,]+ s, |transaction type: |scaling factor: \\d|query mode: "
                    + "|tps = [\\d.,]+(?: \\((?:in|ex|without)|$)|[Cc]lient \\d+ (?:script \\d+ )?aborted |Vuser \\d+:"
                    + "|Error in Virtual User \\d|Hammerdb Transaction Counter Log|\\d+ \\w+ tpm @|sysbench \\d+\\.\\d"
                    + "|\\[ *\\d+s *] (?:thds|threads): |transactions: +\\d+ +\\([\\d.]+ per sec|events per second: )");

    private static final Pattern PART = Pattern.compile("(\\w+)|(\\s+)|.");
    private static final int MOST_SHAPES = 20;

    private final List<Pattern> shapes;

    LinePrefixes(List<String> lines) {
        Map<String, Integer> seen = new HashMap<>();
        lines.forEach(line ->
                start(line).ifPresent(start -> seen.merge(shape(line.substring(0, start)), 1, Integer::sum)));
        // Words before one line alone are prose, which need not be a prefix of any other.
        shapes = seen.entrySet().stream()
                .filter(shape -> !shape.getKey().isEmpty() && (shape.getValue() > 1 || seen.size() == 1))
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(MOST_SHAPES)
                .map(Map.Entry::getKey)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Pattern::compile)
                .toList();
    }

    private static OptionalInt start(String line) {

        Matcher found = UNMISTAKABLE.matcher(line);
        return found.find() ? OptionalInt.of(found.start()) : OptionalInt.empty();
    }

    private static String shape(String prefix) {
        return PART.matcher(prefix.strip())
                .results()
                .map(part ->
                        part.group(1) != null ? "\\w++" : part.group(2) != null ? "\\s*+" : Pattern.quote(part.group()))
                .collect(joining("\\s*+"));
    }

    /** What the tool may have printed of this line, the likeliest first. */
    List<String> candidates(String line) {
        List<String> candidates = new ArrayList<>();
        for (Pattern shape : shapes) {
            Matcher prefix = shape.matcher(line);
            if (prefix.lookingAt()) {
                candidates.add(line.substring(prefix.end()).strip());
            }
        }
        candidates.add(line);
        start(line).ifPresent(start -> candidates.add(line.substring(start)));
        return candidates;
    }
}

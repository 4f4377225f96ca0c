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
 * The prefixes that a CI log, a logger or a remote runner added to each line of a tool's output. A prefix is inferred
 * from lines that are certainly the tool's, and generalised to a regular expression (its shape), so that it also
 * matches other timestamps, log levels and hosts.
 */
final class LinePrefixes {
    /**
     * The start of a line that is certainly a tool's. Not matched after a comma, so that CSV cells are never taken for
     * a prefix.
     */
    private static final Pattern TOOL_LINE_START =
            Pattern.compile("(?<![\\w(,])(?<!,\")(?:pgbench \\(\\d|pgbench: (?:error|fatal): "
                    + "|starting vacuum\\.\\.\\.|progress: [\\d.,]+ s, |transaction type: |scaling factor: \\d|query mode: "
                    + "|tps = [\\d.,]+(?: \\((?:in|ex|without)|$)|[Cc]lient \\d+ (?:script \\d+ )?aborted |Vuser \\d+:"
                    + "|Error in Virtual User \\d|Hammerdb Transaction Counter Log|\\d+ \\w+ tpm @|sysbench \\d+\\.\\d"
                    + "|\\[ *\\d+s *] (?:thds|threads): |transactions: +\\d+ +\\([\\d.]+ per sec|events per second: )");

    private static final Pattern PART = Pattern.compile("(\\w+)|(\\s+)|.");
    private static final int MAX_SHAPES = 20;

    private final List<Pattern> shapes;

    LinePrefixes(List<String> lines) {
        Map<String, Integer> seen = new HashMap<>();
        lines.forEach(line ->
                start(line).ifPresent(start -> seen.merge(shape(line.substring(0, start)), 1, Integer::sum)));
        // A shape seen only once, among others, is probably prose rather than a prefix.
        shapes = seen.entrySet().stream()
                .filter(shape -> !shape.getKey().isEmpty() && (shape.getValue() > 1 || seen.size() == 1))
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(MAX_SHAPES)
                .map(Map.Entry::getKey)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Pattern::compile)
                .toList();
    }

    private static OptionalInt start(String line) {

        Matcher found = TOOL_LINE_START.matcher(line);
        return found.find() ? OptionalInt.of(found.start()) : OptionalInt.empty();
    }

    private static String shape(String prefix) {
        return PART.matcher(prefix.strip())
                .results()
                .map(part ->
                        part.group(1) != null ? "\\w++" : part.group(2) != null ? "\\s*+" : Pattern.quote(part.group()))
                .collect(joining("\\s*+"));
    }

    /** The line with each possible prefix removed, most likely first. */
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

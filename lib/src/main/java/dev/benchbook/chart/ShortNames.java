package dev.benchbook.chart;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Shortens the names in one legend or one column of labels, so that different names stay different. */
final class ShortNames {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+|[^\\p{L}\\p{N}]+");

    private ShortNames() {}

    /** The text for each name. The levels and then the words that the long ones have in common are left out first. */
    static Map<String, String> of(List<String> names, int limit) {
        List<String> distinct = names.stream().distinct().toList();
        List<String> tooLong =
                distinct.stream().filter(name -> name.length() > limit).toList();
        Set<String> levels = common(tooLong, name -> List.of(name.split(", ")));
        Set<String> common = common(tooLong, ShortNames::words);
        Map<String, String> shown = new HashMap<>();
        Set<String> taken = new HashSet<>(distinct);
        for (String name : distinct) {
            String text = name;
            if (name.length() > limit) {
                String rest = without(
                        common,
                        Stream.of(name.split(", "))
                                .map(level -> levels.contains(level) ? "…" : level)
                                .collect(joining(", "))
                                .replaceAll("…(, …)+", "…"),
                        limit);
                text = StringUtils.abbreviateMiddle(rest, "…", limit);
                for (int n = 2; !taken.add(text); n++) {
                    text = StringUtils.abbreviateMiddle(rest, "…", limit - 5) + " (" + n + ")";
                }
            }
            shown.put(name, TextPainter.printable(text));
        }
        return shown;
    }

    private static Set<String> common(List<String> names, Function<String, List<String>> parts) {
        Set<String> common = new HashSet<>(names.size() > 1 ? parts.apply(names.getFirst()) : List.of());
        names.forEach(name -> common.retainAll(parts.apply(name)));
        return common;
    }

    private static List<String> words(String name) {
        return WORD.matcher(name).results().map(MatchResult::group).toList();
    }

    /** Replaces the longest common words, until the name fits. */
    private static String without(Set<String> common, String name, int limit) {
        Set<String> leftOut = new HashSet<>();
        String text = name;
        for (String word : words(name).stream()
                .filter(word -> word.length() > 2 && common.contains(word))
                .sorted((one, other) -> other.length() - one.length())
                .toList()) {
            if (text.length() > limit) {
                leftOut.add(word);
                text = words(name).stream()
                        .map(each -> leftOut.contains(each) ? "…" : each)
                        .collect(joining())
                        .replaceAll("…([_ ]*…)+", "…");
            }
        }
        return text;
    }
}

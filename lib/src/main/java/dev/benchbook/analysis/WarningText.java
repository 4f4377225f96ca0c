package dev.benchbook.analysis;

import static java.util.stream.Collectors.joining;

import dev.benchbook.model.Warning;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Merges similar warnings, so that each appears once and no variant is given another's figures. */
final class WarningText {
    private static final int MAX_NAMED_VARIANTS = 4;

    /** A figure, or a range of two. */
    private static final Pattern NUMBER =
            Pattern.compile("(?<![\\w.])[-+]?\\d+(?:\\.\\d+)?(?: to [-+]?\\d+(?:\\.\\d+)?)?");

    private static final Pattern TRIAL_COUNT = Pattern.compile(" \\(\\d+ of \\d+ trials\\)$");

    /** Warning kinds that quote an error or a setting. Their numbers are not measurements, and are never merged. */
    private static final Set<String> QUOTING = Set.of(
            "failed-trials",
            SettingDifferences.KIND,
            "some-nodes",
            "no-effect",
            "not-prewarmed",
            OutputDifferences.ANSWER);

    private static final Map<String, String> LABELS = Map.ofEntries(
            Map.entry("steal", "CPU steal"),
            Map.entry("re-implementation", "a re-implementation"),
            Map.entry("busy-kernel", "the kernel was busy"),
            Map.entry("first-touch", "first-touch page faults"),
            Map.entry("client-bound", "the client is the bottleneck"),
            Map.entry(Diagnostics.BATCHED, "batched order"),
            Map.entry(Diagnostics.NOT_RESET, "data not reset"),
            Map.entry("damaged", "damaged or missing files"),
            Map.entry("unfinished", "unfinished run"),
            Map.entry("some-nodes", "not run on every node"),
            Map.entry("no-effect", "a setting without effect"),
            Map.entry(SettingDifferences.KIND, "other settings differ too"));

    /** The kinds that make an interval invalid. */
    private static final Map<String, String> FLAWS = Map.of(
            Diagnostics.BATCHED, "the order was batched",
            Diagnostics.NOT_RESET, "the data was not reset for each trial",
            UnequalNoise.KIND, "the variants met very different noise");

    private WarningText() {}

    /** The first reason why an interval with these warnings is invalid, as a clause that can follow "because". */
    static Optional<String> flaw(List<Warning> warnings) {
        return warnings.stream()
                .flatMap(warning -> Stream.ofNullable(FLAWS.get(warning.kind())))
                .findFirst();
    }

    /** A short label for each kind of warning, shown with the comparison. Empty if there are none. */
    static String labels(List<Warning> warnings) {
        return warnings.stream()
                .map(warning ->
                        LABELS.getOrDefault(warning.kind(), warning.kind().replace('-', ' ')))
                .distinct()
                .collect(joining("; "));
    }

    /** The reverse of {@link #labels}. */
    static Stream<String> split(String labels) {
        return Stream.of(labels.split("; ")).filter(label -> !label.isEmpty());
    }

    /** One text for warnings that differ only in their variants and figures. */
    static List<String> merged(List<Warning> warnings) {
        return warnings.stream()
                .distinct()
                .collect(Collectors.groupingBy(
                        warning -> List.of(
                                warning.kind(),
                                warning.variant() == null || QUOTING.contains(warning.kind())
                                        ? body(warning)
                                        : template(body(warning))),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(WarningText::combine)
                .toList();
    }

    private static String combine(List<Warning> alike) {
        List<String> bodies = alike.stream().map(WarningText::body).toList();
        boolean same = bodies.stream().distinct().count() == 1;
        if (alike.size() == 1) {
            return alike.getFirst().text();
        }
        if (alike.size() > MAX_NAMED_VARIANTS) {
            return spanning(bodies) + " (" + alike.size() + " variants)";
        }
        if (same) {
            return alike.stream()
                            .map(warning -> warning.variant() + trialCount(warning))
                            .collect(joining("; ")) + ": " + bodies.getFirst();
        }
        return spanning(bodies)
                + alike.stream()
                        .map(warning -> warning.variant() + ": " + ownFigures(warning, bodies)
                                + trialCount(warning).replaceFirst("\\((.*)\\)", "in $1"))
                        .collect(joining("; ", " (", ")"));
    }

    /** Those of a warning's figures that the others do not all share. */
    private static String ownFigures(Warning warning, List<String> bodies) {
        String body = body(warning);
        List<MatchResult> own = NUMBER.matcher(body).results().toList();
        return IntStream.range(0, own.size())
                .filter(i -> bodies.stream()
                        .anyMatch(other -> !NUMBER.matcher(other)
                                .results()
                                .toList()
                                .get(i)
                                .group()
                                .equals(own.get(i).group())))
                .mapToObj(i ->
                        own.get(i).group() + (body.startsWith("%", own.get(i).end()) ? "%" : ""))
                .collect(joining(" and "));
    }

    private static String body(Warning warning) {
        return TRIAL_COUNT.matcher(warning.message()).replaceFirst("");
    }

    private static String trialCount(Warning warning) {
        return warning.message().substring(body(warning).length());
    }

    private static String template(String message) {
        return NUMBER.matcher(message).replaceAll("#");
    }

    /** The first message, with each number replaced by its range over the messages that have the same template. */
    static String spanning(List<String> messages) {
        List<List<String>> figures = messages.stream()
                .filter(message -> template(message).equals(template(messages.getFirst())))
                .map(message -> NUMBER.matcher(message)
                        .results()
                        .map(MatchResult::group)
                        .toList())
                .toList();
        AtomicInteger position = new AtomicInteger();
        return NUMBER.matcher(messages.getFirst()).replaceAll(_ -> {
            int at = position.getAndIncrement();
            List<String> sorted = figures.stream()
                    .flatMap(own -> Stream.of(own.get(at).split(" to ")))
                    .distinct()
                    .sorted(Comparator.comparingDouble(Double::parseDouble))
                    .toList();
            return sorted.size() == 1 ? sorted.getFirst() : sorted.getFirst() + " to " + sorted.getLast();
        });
    }
}

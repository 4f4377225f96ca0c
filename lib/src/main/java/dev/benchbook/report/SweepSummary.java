package dev.benchbook.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.display.TextTable;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.Judgement;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.MetricNames;
import dev.benchbook.model.run.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Many comparisons as one sentence and one table. */
final class SweepSummary {
    /** So many variants still get a sentence each, or a column each. */
    private static final int FEW = 3;

    private final Run run;
    private final Comparisons comparisons;
    private final Map<String, Judgement> byVariant = new LinkedHashMap<>();

    /** Whether the effects are given as factors. */
    private final boolean far;

    SweepSummary(Run run) {
        this.run = run;
        comparisons = new Comparisons(run);
        comparisons.suites().forEach(name -> byVariant.put(name, comparisons.of(name, null)));
        far = byVariant.values().stream().anyMatch(one -> ComparisonText.isFar(one.ratio()));
    }

    static boolean appliesTo(Run run) {
        int compared = new Comparisons(run).suites().size();
        List<Variant.Level> levels = run.definition().variants().getFirst().levels();
        boolean swept = levels.size() > (SuiteTables.applyTo(run) ? 2 : 1)
                || !levels.getFirst().factor().equals("variant");
        return compared > (swept ? 1 : FEW);
    }

    private String baseline() {
        return run.definition().variants().getFirst().levels().getFirst().label();
    }

    Headline headline() {
        List<Judgement> valid = byVariant.values().stream()
                .filter(one -> one.isBounded() && new ComparisonText(one).hasInterval())
                .toList();
        List<Judgement> effects = byVariant.values().stream()
                .filter(one -> Set.of(Verdict.FASTER, Verdict.SLOWER).contains(one.verdict()))
                .toList();
        Optional<Judgement> largest =
                effects.stream().max(Comparator.comparingDouble(one -> Math.abs(Math.log(one.ratio()))));
        String detail = largest.map(one -> "; at the extreme, " + new ComparisonText(one).sentence())
                .or(() -> valid.stream()
                        .filter(_ -> valid.size() == byVariant.size())
                        .map(ComparisonText::new)
                        .max(Comparator.comparingDouble(ComparisonText::largestFactor))
                        .map(widest -> ", with no effect larger than " + widest.bound()))
                .orElse("");
        List<String> colours = effects.stream().map(Headline::colour).distinct().toList();
        boolean flawed = byVariant.values().stream().anyMatch(one -> one.verdict() == Verdict.INVALID);
        return new Headline(
                "Of " + byVariant.size() + " comparisons with " + baseline() + ", " + counts() + detail + ".",
                flawed ? Headline.AMBER : colours.size() == 1 ? colours.getFirst() : Headline.GREY,
                true);
    }

    /** Such as "3 are better, 1 is worse and 8 are inconclusive". */
    private String counts() {
        List<String> words = byVariant.values().stream()
                .map(one -> new ComparisonText(one).word())
                .toList();
        List<String> parts = Stream.of(
                        "better", "worse", "equivalent", "inconclusive", "invalid", "no result", "not run")
                .filter(words::contains)
                .map(word -> count(Collections.frequency(words, word), word))
                .toList();
        return parts.size() == 1
                ? parts.getFirst()
                : String.join(", ", parts.subList(0, parts.size() - 1)) + " and " + parts.getLast();
    }

    private static String count(int count, String word) {
        String verb =
                switch (word) {
                    case "no result" -> count == 1 ? "has" : "have";
                    case "not run" -> count == 1 ? "was" : "were";
                    default -> count == 1 ? "is" : "are";
                };
        return count + " " + verb + " " + word;
    }

    /** The first factor that has few levels gives the columns. */
    TextTable table() {
        return IntStream.range(0, comparisons.compared().getFirst().levels().size())
                .boxed()
                .filter(factor -> labels(factor).size() > 1
                        && labels(factor).size() <= FEW
                        && labels(factor).size() < byVariant.size())
                .findFirst()
                .map(this::across)
                .orElseGet(this::narrowTable);
    }

    private List<String> labels(int factor) {
        return comparisons.compared().stream()
                .map(variant -> variant.levels().get(factor).label())
                .distinct()
                .toList();
    }

    private TextTable across(int factor) {
        Map<String, List<String>> rows = new LinkedHashMap<>();
        for (Variant variant : comparisons.compared()) {
            List<Variant.Level> others = new ArrayList<>(variant.levels());
            others.remove(factor);
            rows.computeIfAbsent(
                            others.stream().map(Variant.Level::label).collect(joining(", ")),
                            name -> new ArrayList<>(List.of(name)))
                    .addAll(cells(variant));
        }
        return table(labels(factor), List.copyOf(rows.values()));
    }

    /** A row for each comparison. */
    TextTable narrowTable() {
        return table(
                List.of("change"),
                comparisons.compared().stream()
                        .map(variant -> Stream.concat(Stream.of(variant.name()), cells(variant).stream())
                                .toList())
                        .toList());
    }

    private List<String> cells(Variant variant) {
        Judgement comparison = requireNonNull(byVariant.get(variant.name()));
        String word = new ComparisonText(comparison).word();
        return List.of(
                ComparisonText.cell(comparison.ratio(), comparison.low(), comparison.high(), far),
                word.equals("inconclusive") ? "" : word);
    }

    private TextTable table(List<String> columns, List<List<String>> rows) {
        List<String> header = new ArrayList<>(List.of(""));
        columns.forEach(column -> header.addAll(List.of(column, "")));
        return new TextTable(
                StringUtils.capitalize(MetricNames.of(comparisons.metric(null))) + ", with 95% intervals",
                header,
                IntStream.range(0, header.size())
                        .mapToObj(column -> column % 2 == 1)
                        .toList(),
                rows,
                "");
    }
}

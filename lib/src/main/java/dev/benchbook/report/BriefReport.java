package dev.benchbook.report;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.display.TableExport;
import dev.benchbook.display.TextTable;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.Judgement;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.MetricNames;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Internal. A run in a few lines, for a terminal or a pull request. */
public final class BriefReport {
    private BriefReport() {}

    /** Such as "B against A". */
    public static String title(Run run) {
        List<String> sides = run.definition().variants().stream()
                .map(variant -> variant.levels().getFirst().label())
                .distinct()
                .toList();
        return String.join(", ", sides.subList(1, sides.size())) + " against " + sides.getFirst();
    }

    /** Whether every comparison has a result. */
    public static boolean isComplete(Run run) {
        return new Comparisons(run).all().stream().noneMatch(one -> one.verdict() == Verdict.NOT_RUN);
    }

    public static String text(Run run) {
        return Stream.of(
                        Stream.of(RunSummary.headlines(run).stream()
                                .map(Headline::text)
                                .collect(Collectors.joining("\n"))),
                        tables(run).stream().map(TextTable::text),
                        Stream.of(Stream.concat(
                                        Stream.of(method(run)),
                                        RunSummary.caveats(run).stream().map(Caveat::line))
                                .collect(Collectors.joining("\n"))))
                .flatMap(part -> part)
                .collect(Collectors.joining("\n\n"))
                .strip();
    }

    /** {@code wording} is applied to each sentence. */
    public static String markdown(Run run, UnaryOperator<String> wording) {
        UnaryOperator<String> paragraph = text -> TableExport.markdownText(wording.apply(text)) + "\n";
        return Stream.of(
                        Stream.of("### " + TableExport.markdownText(title(run)) + "\n"),
                        RunSummary.headlines(run).stream().map(Headline::text).map(paragraph),
                        tables(run).stream().map(TableExport::markdown),
                        RunSummary.caveats(run).stream().map(Caveat::line).map(paragraph),
                        Stream.of("<details><summary>How it was measured</summary>\n"),
                        Stream.of(RunSummary.context(run)).map(paragraph),
                        Stream.of(new RunRecipe(run).markdown(), "</details>\n"))
                .flatMap(part -> part)
                .collect(Collectors.joining("\n"));
    }

    private static String method(Run run) {
        String how = new MethodText(run)
                .label(run.definition().variants().stream().map(Variant::name).toList());
        return how.isEmpty()
                ? ""
                : DesignText.rounds(run)
                        + new MethodText(run).turns().map(". "::concat).orElse(", in " + how + ".");
    }

    private static List<TextTable> tables(Run run) {
        if (SuiteTables.applyTo(run)) {
            return new SuiteTables(run).compact();
        }
        Comparisons comparisons = new Comparisons(run);
        Readings.Metric metric = comparisons.metric(null);
        List<List<String>> rows = new ArrayList<>();
        for (Variant variant : run.definition().variants()) {
            comparisons.byRound(variant.name(), metric.name()).values().stream()
                    .mapToDouble(Math::log)
                    .average()
                    .ifPresent(logarithm -> rows.add(Stream.concat(
                                    Stream.of(variant.name(), figure(Math.exp(logarithm), metric.unit())),
                                    (variant.reference() == null
                                                    ? List.of("", "", "baseline")
                                                    : change(comparisons.of(variant.name(), null)))
                                            .stream())
                            .toList()));
        }
        return rows.isEmpty()
                ? List.of()
                : List.of(new TextTable(
                        "",
                        List.of("", MetricNames.of(metric), "change", "95% interval", ""),
                        List.of(false, true, true, true, false),
                        rows,
                        ""));
    }

    private static List<String> change(Judgement comparison) {
        return Stream.concat(SuiteTables.change(comparison).stream(), Stream.of(new ComparisonText(comparison).word()))
                .toList();
    }

    private static String figure(double value, String unit) {
        return unit.equals("seconds") && value < 1
                ? Units.figure(1000 * value) + " ms"
                : Units.figure(value) + " " + unit;
    }
}

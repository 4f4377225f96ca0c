package dev.benchbook.report;

import static java.util.stream.Collectors.joining;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Template;
import dev.benchbook.display.TextTable;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.GateCheck;
import dev.benchbook.model.SystemSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.MetricNames;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.stats.Estimate;
import dev.benchbook.stats.Logarithms;
import dev.benchbook.store.EmbeddedRun;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Internal. A run as a reader wants it: the verdicts, a chart and any evidence that failed. All else is folded away. */
public final class RunSummary {
    private RunSummary() {}

    public static List<Bundle> of(Run run) {
        List<Bundle> bundles = new ArrayList<>(List.of(top(run)));
        if (run.trials().stream().anyMatch(trial -> trial.failure() == null)) {
            RunCharts charts = new RunCharts(run);
            bundles.addAll((SweepSummary.appliesTo(run) ? charts.ofSweep() : charts.overview(null, false)).render());
        }
        bundles.add(details(run));
        return bundles;
    }

    private static Bundle details(Run run) {
        EvidenceTable evidence = new EvidenceTable(run);
        TextTable machine = TextTable.of(run.header().machine());
        RunRecipe recipe = new RunRecipe(run);
        QueryPlans plans = new QueryPlans(run);
        Map<String, String> folded = new LinkedHashMap<>();
        figures(run).forEach(table -> folded.put("Each variant's figures", table.html()));
        unlessEmpty(evidence.held())
                .forEach(table -> folded.put(
                        evidence.failed().rows().isEmpty() ? "Evidence: every check held" : "Evidence that held",
                        table.html()));
        if (DesignText.briefMethod(run).isPresent()) {
            folded.put("The method, and why", methods(run).html());
        }
        if (!plans.isEmpty()) {
            folded.put("Plans", plans.html());
        }
        folded.put("The machine in full", machine.html());
        folded.put(
                "To repeat it: settings, load, builds and seed", recipe.table().html());
        return new Bundle(
                Map.of(
                        "text/html",
                        Template.fill(
                                "details",
                                Map.of(
                                        "open",
                                                unlessEmpty(evidence.failed())
                                                        .map(TextTable::html)
                                                        .toList(),
                                        "folded",
                                                folded.entrySet().stream()
                                                        .map(part -> Map.of(
                                                                "summary", part.getKey(), "html", part.getValue()))
                                                        .toList())),
                        "text/plain",
                        detailTables(run).stream().map(TextTable::text).collect(joining("\n\n")) + "\n\n"
                                + recipe.text(),
                        EmbeddedRun.MEDIA_TYPE,
                        EmbeddedRun.pack(run)),
                Map.of());
    }

    private static TextTable methods(Run run) {
        return TextTable.of("", List.of("Method"), List.of(List.of(new MethodText(run).sentences())));
    }

    /** The figures, the evidence and the machine. */
    static List<TextTable> detailTables(Run run) {
        EvidenceTable evidence = new EvidenceTable(run);
        return Stream.concat(
                        Stream.concat(
                                figures(run),
                                Stream.of(methods(run))
                                        .filter(_ -> DesignText.briefMethod(run).isPresent())),
                        Stream.of(
                                        evidence.failed(),
                                        evidence.held(),
                                        TextTable.of(run.header().machine()))
                                .flatMap(RunSummary::unlessEmpty))
                .toList();
    }

    private static Stream<TextTable> unlessEmpty(TextTable table) {
        return Stream.of(table).filter(_ -> !table.rows().isEmpty());
    }

    /** The tables that go with the headlines: none unless it is a sweep or compares queries. */
    static List<TextTable> effects(Run run, boolean narrow) {
        if (SuiteTables.applyTo(run)) {
            return new SuiteTables(run).compact();
        }
        return !SweepSummary.appliesTo(run)
                ? List.of()
                : List.of(narrow ? new SweepSummary(run).narrowTable() : new SweepSummary(run).table());
    }

    public static Bundle top(Run run) {
        return Headline.render(headlines(run), effects(run, false), context(run), caveats(run));
    }

    public static List<Headline> headlines(Run run) {
        return Stream.concat(GateCheck.of(run).map(GateText::of).stream(), verdicts(run).stream())
                .toList();
    }

    private static List<Headline> verdicts(Run run) {
        if (SweepSummary.appliesTo(run)) {
            return List.of(new SweepSummary(run).headline());
        }
        return (SuiteTables.applyTo(run) ? new SuiteTables(run).headlines() : new Comparisons(run).all())
                .stream().map(Headline::of).toList();
    }

    static String context(Run run) {
        List<String> notes = new ArrayList<>(List.of(DesignText.of(run)));
        notes.addAll(run.status().notes());
        Optional.ofNullable(run.definition().system()).flatMap(SystemSpec::note).ifPresent(notes::add);
        boolean inHeadlines =
                !SweepSummary.appliesTo(run) && !new Comparisons(run).compared().isEmpty();
        Map<String, List<String>> byReason = new LinkedHashMap<>();
        run.status()
                .notRun()
                .forEach((name, reason) ->
                        byReason.computeIfAbsent(reason, _ -> new ArrayList<>()).add(name));
        if (!inHeadlines) {
            byReason.forEach((reason, names) -> notes.add(
                    names.getFirst() + (names.size() == 1 ? " was" : " and " + (names.size() - 1) + " more were")
                            + " not run. " + reason));
        }
        notes.add(Provenance.of(List.of(run)));
        return String.join(" ", notes);
    }

    public static List<Caveat> caveats(Run run) {
        return Stream.concat(
                        Caveat.of(new Comparisons(run).diagnostics().ofRun()).stream(),
                        run.unavailableProbes().stream().map(Caveat::warning))
                .toList();
    }

    /** Queries have their times in their own table. */
    private static Stream<TextTable> figures(Run run) {
        if (SuiteTables.applyTo(run) && !new Comparisons(run).compared().isEmpty()) {
            return Stream.empty();
        }
        Comparisons comparisons = new Comparisons(run);
        Readings.Metric metric = comparisons.metric(null);
        List<List<String>> rows = new ArrayList<>();
        for (Variant variant : run.definition().variants()) {
            double[] values = Comparisons.array(comparisons.byRound(variant.name(), metric.name()));
            Estimate level =
                    Estimate.of(Arrays.stream(values).map(Logarithms::of).toArray());
            if (values.length > 0) {
                rows.add(List.of(
                        variant.name(),
                        Integer.toString(values.length),
                        Units.figure(Math.exp(level.mean())),
                        !level.hasInterval()
                                ? "unknown"
                                : Units.figure(Math.exp(level.mean() - level.radius(0.05))) + " to "
                                        + Units.figure(Math.exp(level.mean() + level.radius(0.05)))));
            }
        }
        return unlessEmpty(new TextTable(
                "",
                List.of(
                        "Variant",
                        "trials",
                        "geometric mean of " + MetricNames.withUnit(metric),
                        "95% interval of this variant alone"),
                List.of(false, true, true, true),
                rows,
                ""));
    }
}

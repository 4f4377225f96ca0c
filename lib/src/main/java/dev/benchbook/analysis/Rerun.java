package dev.benchbook.analysis;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.benchbook.chart.Chart;
import dev.benchbook.chart.ForestPlot;
import dev.benchbook.display.Answers;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.display.Template;
import dev.benchbook.display.TextTable;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.ServerBuild;
import dev.benchbook.publication.Claim;
import dev.benchbook.publication.Finding;
import dev.benchbook.report.ComparisonText;
import dev.benchbook.report.DesignText;
import dev.benchbook.report.Headline;
import dev.benchbook.report.MethodText;
import dev.benchbook.report.Provenance;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tech.tablesaw.api.Table;

/** Published claims beside what was measured, each confirmed, ruled out or open. As a cell's value it is a summary. */
public final class Rerun implements Answers.Answer {
    private static final double SMALL = 0.2;

    private final String credit;
    private final List<Finding> findings;
    private final List<List<String>> conditions;

    /** For an overview: whose each experiment's run is. */
    private final Map<String, String> origins;

    Rerun(String credit, List<Finding> findings, List<List<String>> conditions, Map<String, String> origins) {
        this.origins = origins;
        this.credit = credit;
        this.findings = findings;
        this.conditions = conditions;
    }

    /** A row for each claim: publication, claim, published, measured, low, high, status, reason, warnings, size and run. The figures are ratios. */
    public Table table() {
        return TableBuilder.of("Published and measured", findings)
                .text("publication", Finding::source)
                .text("claim", finding -> finding.claim().label())
                .number(
                        "published",
                        finding -> requireNonNullElse(finding.claim().ratio(), Double.NaN))
                .number("measured", finding -> finding.measured().figure())
                .number(
                        "low",
                        finding -> finding.measured().low() > 0
                                ? finding.measured().low()
                                : Double.NaN)
                .number(
                        "high",
                        finding -> Double.isFinite(finding.measured().high())
                                ? finding.measured().high()
                                : Double.NaN)
                .text("status", finding -> finding.outcome().status().toString())
                .text("reason", finding -> finding.outcome().reason())
                .text("warnings", Finding::warnings)
                .text("size", Finding::shortfall)
                .text("run", this::origin)
                .table();
    }

    /** A sentence for each claim, for {@code conclusion}. */
    public List<?> sentences() {
        return findings;
    }

    /** Internal. */
    @Override
    public List<Run> runs() {
        return findings.stream()
                .flatMap(finding -> Stream.ofNullable(finding.run()))
                .distinct()
                .toList();
    }

    private List<String> machines() {
        return runs().stream().map(Provenance::machine).distinct().toList();
    }

    /** Whose run it is, from when, and on which of an overview's machines. */
    private String origin(Finding finding) {
        Run run = finding.run();
        return run == null
                ? ""
                : Provenance.when(run)
                        + (isOverview()
                                ? ", machine " + (machines().indexOf(Provenance.machine(run)) + 1) + ", "
                                        + origins.get(run.definition().name())
                                : "");
    }

    private String ofRuns(Function<Run, Stream<String>> texts, String separator) {
        return runs().stream().flatMap(texts).distinct().collect(joining(separator));
    }

    private String servers() {
        return ofRuns(run -> run.header().builds().values().stream().map(ServerBuild::version), ", ");
    }

    /** Every difference in set-up between the publication and the rerun, with the columns what, published and here. */
    public Table differences() {
        Map<String, String> measured = Map.of(
                "Server", servers(),
                "Machine", String.join("; ", machines()),
                "Settings",
                        ofRuns(
                                run -> Stream.ofNullable(run.definition().system())
                                        .flatMap(server -> new TreeMap<>(server.settings()).entrySet().stream())
                                        .map(Object::toString),
                                ", "),
                "Load", ofRuns(run -> Stream.of(DesignText.workload(run)), "; "),
                "Runs",
                        ofRuns(
                                run -> Stream.of(DesignText.rounds(run) + ", in "
                                        + new MethodText(run)
                                                .label(run.definition().variants().stream()
                                                        .map(Variant::name)
                                                        .toList())),
                                "; "));
        return TableBuilder.of("What differs", conditions)
                .text("what", List::getFirst)
                .text("published", row -> row.get(1))
                .text(
                        "here",
                        row -> Stream.concat(
                                        Stream.of(measured.getOrDefault(row.getFirst(), "")),
                                        row.stream().skip(2))
                                .filter(text -> !text.isEmpty())
                                .collect(joining("; ")))
                .table();
    }

    /** The published and the measured ratios in one plot. Larger effects have panels of their own, or they would hide the small ones. */
    public Chart chart() {
        return findings.stream()
                .filter(finding -> finding.claim().kind() != Claim.Kind.VARIATION)
                .collect(Collectors.groupingBy(this::panel, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(this::plot)
                .reduce(Chart::above)
                .orElseThrow();
    }

    private Chart plot(List<Finding> some) {
        List<ForestPlot.Line> lines = new ArrayList<>();
        Map<Integer, String> authors = new HashMap<>();
        for (Finding finding : some) {
            if (isOverview() && !authors.containsValue(finding.source())) {
                authors.put(lines.size(), finding.source());
            }
            lines(finding).forEach(lines::add);
        }
        return ForestPlot.of("Published, and measured with its 95% interval", "difference (%)", lines, authors);
    }

    private int panel(Finding finding) {
        double published = requireNonNullElse(finding.claim().ratio(), 1.0);
        Finding.Interval measured = finding.measured();
        if (ComparisonText.isFar(published) || ComparisonText.isFar(measured.figure())) {
            return 2;
        }
        return isOverview()
                        && DoubleStream.of(published, measured.low(), measured.high())
                                .filter(ratio -> ratio > 0 && Double.isFinite(ratio))
                                .anyMatch(ratio -> Math.abs(ratio - 1) > SMALL)
                ? 1
                : 0;
    }

    private static Stream<ForestPlot.Line> lines(Finding finding) {
        Finding.Interval measured = finding.measured();
        Double published = finding.claim().ratio();
        return Stream.of(
                new ForestPlot.Line(
                        finding.claim().label(),
                        "published",
                        requireNonNullElse(published, Double.NaN),
                        0,
                        Double.POSITIVE_INFINITY,
                        List.of(),
                        ""),
                new ForestPlot.Line(
                        finding.shortfall().isEmpty() ? "rerun" : "rerun, at this size",
                        "measured",
                        measured.figure(),
                        measured.low(),
                        measured.high(),
                        List.of(),
                        finding.warnings()));
    }

    private boolean isOverview() {
        return !origins.isEmpty();
    }

    private List<String> cells(Finding finding) {
        return List.of(
                (isOverview() ? finding.source() + ": " : "") + finding.claim().label(),
                finding.claim().stated(),
                finding.measuredText(),
                finding.headline() + ": " + finding.reason() + (isOverview() ? ". Run: " + origin(finding) : ""));
    }

    private String measured() {
        return isOverview()
                ? IntStream.range(0, machines().size())
                        .mapToObj(i -> "Machine " + (i + 1) + ": " + machines().get(i) + ".")
                        .collect(joining(" "))
                : Provenance.of(runs());
    }

    private String note() {
        String warnings = findings.stream()
                .flatMap(finding -> finding.labels().stream())
                .distinct()
                .collect(joining("; "));
        return Stream.of(
                        credit.isEmpty() ? "" : "Published: " + credit + ".",
                        servers().isEmpty() ? "" : "Rerun on " + servers() + ".",
                        warnings.isEmpty() ? "" : "Warnings: " + warnings + ".")
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
    }

    @Override
    public List<Bundle> render() {
        List<Map<String, String>> rows = findings.stream()
                .map(finding -> Map.of(
                        "claim",
                        cells(finding).getFirst(),
                        "published",
                        finding.claim().stated(),
                        "measured",
                        finding.measuredText().replace(" to ", "\u00a0to\u00a0"),
                        "status",
                        finding.headline(),
                        "reason",
                        finding.reason(),
                        "run",
                        isOverview() ? origin(finding) : "",
                        "colour",
                        switch (finding.outcome().status()) {
                            case CONFIRMED -> Headline.GREEN;
                            case RULED_OUT -> Headline.RED;
                            case OPEN -> Headline.GREY;
                        }))
                .toList();
        return List.of(Bundle.html(
                Template.fill("rerun", Map.of("rows", rows, "measured", measured(), "note", note())), toString()));
    }

    @Override
    public String toString() {
        return (runs().isEmpty() ? "" : measured() + "\n")
                + TextTable.of(
                                "",
                                List.of("Claim", "published", "measured (95% interval)", "in the rerun"),
                                findings.stream().map(this::cells).toList())
                        .text()
                + "\n" + note();
    }
}

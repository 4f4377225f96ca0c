package dev.benchbook.report;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.chart.Chart;
import dev.benchbook.chart.Panel;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.display.TextTable;
import dev.benchbook.inference.Attribution;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.Judgement;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import tech.tablesaw.api.Table;

/** Internal. The sentences, table and chart that say where a variant's difference from its baseline lies. */
public final class AttributionText {
    private static final int MOST_NAMED = 8;
    private static final List<String> TIME_UNITS = List.of("ns", "µs", "ms", "s");

    private final Run run;
    private final Variant variant;
    private final Judgement comparison;
    private final Attribution attribution;
    private final List<Attribution.Row> rows;

    public AttributionText(Run run, Variant variant) {
        this.run = run;
        this.variant = variant;
        comparison = new Comparisons(run).of(variant.name(), null);
        attribution = new Attribution(run, variant);
        rows = comparison.verdict() == Verdict.INVALID || attribution.rounds() == 0 ? List.of() : attribution.rows();
    }

    /** The functions, wait events and counts that have moved. */
    public List<Attribution.Row> named() {
        return rows.stream()
                .filter(row -> row.kind() != Attribution.Kind.TOTAL && row.kind() != Attribution.Kind.PART)
                .toList();
    }

    private List<Attribution.Row> shown() {
        return rows.stream()
                .filter(row -> rows.stream()
                        .filter(other -> other.kind() == row.kind())
                        .limit(MOST_NAMED)
                        .anyMatch(row::equals))
                .toList();
    }

    /** All times are given in the one that suits the total. */
    private int timeUnit() {
        return Math.clamp((long) Math.floor(Math.log10(rows.getFirst().baseline()) / 3) + 1, 0, TIME_UNITS.size() - 1);
    }

    private String unit(Attribution.Row row) {
        return row.kind() == Attribution.Kind.COUNT ? "" : TIME_UNITS.get(timeUnit());
    }

    private double scaled(Attribution.Row row, double value) {
        return row.kind() == Attribution.Kind.COUNT ? value : value / Math.pow(1e3, timeUnit() - 1);
    }

    /** To the digit that gives three of the total, or of the count. */
    private String figure(Attribution.Row row, double value, String sign) {
        Attribution.Row whole = row.kind() == Attribution.Kind.COUNT ? row : rows.getFirst();
        double size = scaled(row, Math.max(whole.baseline(), whole.variant()));
        int decimals =
                Math.clamp((row.kind() == Attribution.Kind.COUNT ? 2 : 3) - (long) Math.floor(Math.log10(size)), 0, 9);
        return Units.format("%" + sign + "." + decimals + "f", scaled(row, value))
                .replace('-', '−');
    }

    private String change(Attribution.Row row) {
        return (figure(row, row.difference(), "+") + " " + unit(row)).strip()
                + (Double.isFinite(row.radius())
                        ? " (" + figure(row, row.difference() - row.radius(), "+") + " to "
                                + figure(row, row.difference() + row.radius(), "+") + ")"
                        : "");
    }

    private static String kind(Attribution.Row row) {
        return row.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static String name(Attribution.Row row) {
        return row.name().equals("[unknown]") ? "code without symbols" : row.name();
    }

    private String finding() {
        if (rows.isEmpty()) {
            return comparison.verdict() == Verdict.INVALID || comparison.terms().absence() != null
                    ? "So there is nothing to explain."
                    : "Its trials have no user and kernel time, which older releases did not store. Run it again.";
        }
        if (!Double.isFinite(rows.get(1).radius())) {
            return "There are too few rounds to tell where the time goes. Run more.";
        }
        String parts = rows.stream()
                .filter(row -> row.kind() == Attribution.Kind.PART && row.moved())
                .sorted(Comparator.comparingDouble(row -> -Math.abs(row.difference())))
                .map(row -> row.name() + " " + figure(row, row.difference(), "+") + " " + unit(row))
                .collect(Collectors.joining(", "));
        Optional<String> first = named().stream()
                .findFirst()
                .map(row -> " Of what moved beyond its noise, the " + kind(row) + " " + name(row)
                        + " comes first, with " + change(row) + ".");
        return parts.isEmpty() && first.isEmpty()
                ? "Nothing moved by more than its noise."
                : ((parts.isEmpty() ? "" : "For each operation: " + parts + ".") + first.orElse("")).strip();
    }

    private String scope() {
        return !rows.isEmpty()
                        && variant.workload() instanceof ProgramSpec program
                        && !program.output().metrics().isEmpty()
                ? "The program's own figure cannot be split. What follows is about its whole runs, and explains that figure only if each does the same work. "
                : "";
    }

    private boolean hasServer() {
        return attribution.has("server_cpu");
    }

    private String basis() {
        List<String> sentences = new ArrayList<>();
        long stacks = attribution.samples("profile_samples");
        long waits = attribution.samples("wait_samples");
        sentences.add("It rests on " + Units.count(attribution.rounds(), "round")
                + (stacks == 0 ? "" : (waits == 0 ? " and " : ", ") + Units.count(stacks, "stack sample"))
                + (waits == 0 ? "" : " and " + Units.count(waits, "wait sample"))
                + ", as arithmetic means."
                + (Double.isFinite(rows.get(1).radius())
                        ? " The 95% intervals hold together, and only what has moved beyond them is named."
                        : ""));
        if (attribution.has("runs")) {
            sentences.add("An operation is one run of the program.");
        }
        if (attribution.has("replayed")) {
            sentences.add("An operation is one transaction of the load that is replayed.");
        }
        if (!rows.getFirst().moved() && Set.of(Verdict.FASTER, Verdict.SLOWER).contains(comparison.verdict())) {
            sentences.add("The verdict is sharper, as it takes ratios and allows for the order of the starts.");
        }
        if (hasServer()) {
            sentences.add(
                    "User and kernel time are the server's. Waiting is the rest: locks, I/O, the client and the queue for a CPU.");
        }
        if (Math.min(rows.get(3).baseline(), rows.get(3).variant())
                < -0.02 * rows.getFirst().baseline()) {
            sentences.add("Waiting is below zero where several threads work at once.");
        }
        return String.join(" ", sentences);
    }

    private List<Caveat> advice() {
        List<String> advice = new ArrayList<>();
        List<String> probes = run.definition().probes();
        if (!probes.contains("profile")) {
            advice.add("Probes.PROFILE would name the functions.");
        } else if (named().stream().anyMatch(row -> row.name().equals("[unknown]"))) {
            advice.add("A build with symbols would name the functions that have none.");
        }
        if (attribution.has("buffer_hits") && !probes.contains("waits")) {
            advice.add("Probes.WAITS would name what the server waits for.");
        }
        if (attribution.has("score") && !probes.contains("allocation")) {
            advice.add("Probes.ALLOCATION would count the bytes allocated.");
        }
        if (!probes.contains("counters")) {
            advice.add("Probes.COUNTERS would count cache and TLB misses, on a machine with hardware counters.");
        }
        advice.addAll(run.unavailableProbes());
        return advice.isEmpty() ? List.of() : List.of(new Caveat("To learn more", String.join(" ", advice)));
    }

    public Table table() {
        return TableBuilder.of("Why " + variant.name(), rows)
                .text("kind", AttributionText::kind)
                .text("name", AttributionText::name)
                .text("caller", Attribution.Row::caller)
                .text("unit", row -> row.kind() == Attribution.Kind.COUNT ? "per operation" : "µs per operation")
                .number("baseline", Attribution.Row::baseline)
                .number("variant", Attribution.Row::variant)
                .number("difference", Attribution.Row::difference)
                .number("low", row -> Double.isFinite(row.radius()) ? row.difference() - row.radius() : Double.NaN)
                .number("high", row -> Double.isFinite(row.radius()) ? row.difference() + row.radius() : Double.NaN)
                .flag("moved", Attribution.Row::moved)
                .table();
    }

    private TextTable textTable() {
        return new TextTable(
                "",
                List.of(
                        "For each operation, in " + unit(rows.getFirst()),
                        "",
                        variant.block(),
                        variant.name(),
                        "difference"),
                List.of(false, false, true, true, true),
                shown().stream()
                        .map(row -> List.of(
                                StringUtils.abbreviate(name(row), 60),
                                row.kind() == Attribution.Kind.TOTAL || row.kind() == Attribution.Kind.PART
                                        ? ""
                                        : row.caller().isEmpty()
                                                ? kind(row)
                                                : "under " + StringUtils.abbreviate(row.caller(), 30),
                                figure(row, row.baseline(), ""),
                                figure(row, row.variant(), ""),
                                change(row)))
                        .toList(),
                "");
    }

    public Bundle summary() {
        return Headline.render(
                List.of(Headline.of(comparison), new Headline(scope() + finding(), Headline.GREY, false)),
                rows.isEmpty() ? List.of() : List.of(textTable()),
                rows.isEmpty() ? "" : basis(),
                Stream.concat(
                                Caveat.of(comparison.diagnostics()).stream(),
                                rows.isEmpty() ? Stream.empty() : advice().stream())
                        .toList());
    }

    /** Empty if there are no figures. */
    public Optional<Chart> chart() {
        List<Attribution.Row> times = shown().stream()
                .filter(row -> row.kind() != Attribution.Kind.COUNT)
                .toList();
        if (times.isEmpty()) {
            return Optional.empty();
        }
        List<Panel.Mark> marks = new ArrayList<>(
                List.of(new Panel.Mark("", Panel.Shape.RULE, List.of(0.0, 0.0), List.of(0.5, 0.5 - times.size()))));
        for (Attribution.Row row : times) {
            double y = -times.indexOf(row);
            double middle = scaled(row, row.difference());
            double radius = scaled(row, row.radius());
            if (Double.isFinite(radius)) {
                marks.add(new Panel.Mark(
                        kind(row), Panel.Shape.INTERVAL, List.of(middle - radius, middle + radius), List.of(y, y)));
            }
            marks.add(new Panel.Mark(kind(row), Panel.Shape.ESTIMATE, List.of(middle), List.of(y)));
        }
        return Optional.of(new Chart(List.of(Panel.Axes.ofRows(
                "Where \"" + variant.name() + "\" differs from \"" + variant.block() + "\"",
                Panel.Axis.of("difference in time per operation (" + unit(rows.getFirst()) + ")"),
                times.stream()
                        .map(row -> new Panel.RowLabel(StringUtils.abbreviate(name(row), 36), change(row)))
                        .toList(),
                marks))));
    }
}

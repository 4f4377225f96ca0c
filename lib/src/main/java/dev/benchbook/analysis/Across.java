package dev.benchbook.analysis;

import dev.benchbook.chart.Chart;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.failure.Require;
import dev.benchbook.inference.RepeatedComparison;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.report.AcrossText;
import dev.benchbook.text.Privacy;
import dev.benchbook.text.Spelling;
import java.util.List;
import java.util.stream.Stream;
import tech.tablesaw.api.Table;

/** Several runs of an experiment: whether they agree, their mean, and what differs between them. See {@link Results#across}. */
public final class Across implements Displayable {
    private final AcrossText text;

    Across(AcrossText text) {
        this.text = text;
    }

    /** This variant against its baseline, as the mean of the runs. Its interval allows for the variation between them. */
    public Comparison compare(String variant) {
        return new Comparison(find(variant).mean(), text.runs());
    }

    /** Whether the runs' ratios for this variant differ by no more than the noise within them explains. */
    public boolean agree(String variant) {
        RepeatedComparison found = find(variant);
        Require.that(!found.counted().isEmpty(), compare(variant).toString());
        return found.agree();
    }

    /** Each variant's mean, or its comparison in the only run that can judge it. */
    List<Comparison> comparisons() {
        return text.comparisons().stream()
                .map(one -> one.onlyRun()
                        .map(only -> new Comparison(
                                only.getValue(), List.of(text.runs().get(only.getKey() - 1))))
                        .orElseGet(() -> new Comparison(one.mean(), text.runs())))
                .toList();
    }

    private RepeatedComparison find(String variant) {
        List<String> names =
                text.comparisons().stream().map(RepeatedComparison::name).toList();
        return Privacy.find(variant, names)
                .map(name -> text.comparisons().get(names.indexOf(name)))
                .orElseThrow(() -> new BenchbookException("No run compares \"" + variant + "\" with a baseline."
                        + Spelling.suggestion(variant, names) + " They compare: " + String.join("; ", names) + "."));
    }

    /** A row for each variant in each run, and one for its mean. That also has agree, and next_low and next_high for one more run. */
    public Table table() {
        return text.table();
    }

    /** The same as a forest plot. */
    public Chart chart() {
        return text.chart();
    }

    /** All that differs in the machines, servers, loads and schedules, with the columns what, value and runs. */
    public Table differences() {
        return TableBuilder.of("What differs", text.differences())
                .text("what", List::getFirst)
                .text("value", row -> row.get(1))
                .text("runs", List::getLast)
                .table();
    }

    @Override
    public List<Bundle> render() {
        return Stream.concat(Stream.of(text.top(), chart()), text.details().stream())
                .flatMap(part -> part.render().stream())
                .toList();
    }

    @Override
    public String toString() {
        return text.top().text();
    }
}

package dev.benchbook.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.failure.Require;
import dev.benchbook.model.run.Run;
import dev.benchbook.publication.Claim;
import dev.benchbook.publication.Finding;
import dev.benchbook.publication.LatestRun;
import dev.benchbook.text.Json;
import dev.benchbook.text.Resources;
import dev.benchbook.text.Spelling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tech.tablesaw.api.Table;

/** A published experiment that a bundled notebook reruns: its credit, its figures and its claims. */
public final class Publication implements Displayable {
    private static final List<String> NAMES = List.of(
            "01-hugetlb-2007",
            "02-huge-pages-report-2010",
            "03-page-sizes",
            "04-low-jitter",
            "05-free-space-map",
            "06-alignment");

    private final Data data;

    /**
     * The content of a publication's file.
     *
     * @param figures rows under a header
     * @param conditions rows of a subject, how it was published, and how it is here unless the run tells that
     */
    record Data(
            String source,
            String credit,
            List<List<JsonNode>> figures,
            List<Claim> claims,
            List<List<String>> conditions) {}

    private Publication(String notebook) {

        try {
            data = Json.MAPPER.readValue(Resources.text(Claim.class, shortName(notebook) + ".json"), Data.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String shortName(String notebook) {
        return notebook.replaceFirst("^\\d+-", "");
    }

    /** One of hugetlb-2007, huge-pages-report-2010, page-sizes, low-jitter, free-space-map and alignment. */
    public static Publication of(String name) {
        List<String> names = NAMES.stream().map(Publication::shortName).toList();
        Require.that(
                names.contains(name),
                "There is no publication \"" + name + "\"." + Spelling.suggestion(name, names) + " There are: "
                        + String.join(", ", names) + ".");
        return new Publication(NAMES.get(names.indexOf(name)));
    }

    /** The published figures, as a fresh table whose name credits them. */
    public Table figures() {
        List<JsonNode> header = data.figures().getFirst();
        List<List<JsonNode>> rows = data.figures().subList(1, data.figures().size());
        TableBuilder<List<JsonNode>> table = TableBuilder.of("Published by " + data.source(), rows);
        IntStream.range(0, header.size()).forEach(column -> {
            String name = header.get(column).asText();
            if (rows.stream().allMatch(row -> row.get(column).isInt())) {
                table.whole(name, row -> row.get(column).asInt());
            } else if (rows.stream().allMatch(row -> row.get(column).isNumber())) {
                table.number(name, row -> row.get(column).asDouble());
            } else {
                table.text(name, row -> row.get(column).asText());
            }
        });
        return table.table();
    }

    /** The last column of {@link #figures}, in the rows that begin with these values. */
    public double[] figures(Object... first) {
        double[] found = data.figures().stream()
                .skip(1)
                .filter(row -> first.length < row.size()
                        && IntStream.range(0, first.length)
                                .allMatch(i -> row.get(i).asText().equals(first[i].toString())))
                .mapToDouble(row -> row.getLast().asDouble())
                .toArray();
        Require.that(
                found.length > 0, "No published row begins with " + List.of(first) + ". figures() shows them all.");
        return found;
    }

    /** Its claims, judged by these runs. Each claim names its experiment, as the bundled notebook does. */
    public Rerun rerun(Results... runs) {
        for (Results results : runs) {
            Require.that(
                    experiments().contains(results.name()),
                    "\"" + results.name() + "\" is not an experiment that reruns " + data.source()
                            + ". Those are named: " + String.join(", ", experiments()) + ".");
        }
        return new Rerun(
                data.credit(), findings(Stream.of(runs).map(Results::run).toList()), data.conditions(), Map.of());
    }

    private List<String> experiments() {
        return data.claims().stream().map(Claim::experiment).distinct().toList();
    }

    private List<Finding> findings(List<Run> runs) {
        int pairs = (int)
                data.claims().stream().filter(claim -> claim.against() != null).count();
        return data.claims().stream()
                .map(claim -> Finding.of(
                        data.source(),
                        claim,
                        runs.stream()
                                .filter(run -> run.definition().name().equals(claim.experiment()))
                                .max(Comparator.comparing(run -> run.header().started()))
                                .orElse(null),
                        pairs))
                .toList();
    }

    /**
     * Every publication's claims, each judged by the latest finished run of its experiment in this folder: in its {@code results}, or saved
     * in the claim's notebook. Without one, it is the run that comes with Benchbook. It measures nothing.
     */
    public static Rerun overview(Path folder) {
        List<Finding> findings = new ArrayList<>();
        Map<String, String> origins = new HashMap<>();
        for (String notebook : NAMES) {
            Publication one = new Publication(notebook);
            List<LatestRun> runs = one.experiments().stream()
                    .map(name -> LatestRun.of(name, folder, notebook + ".ipynb"))
                    .toList();
            runs.forEach(latest -> origins.put(latest.run().definition().name(), latest.origin()));
            findings.addAll(one.findings(runs.stream().map(LatestRun::run).toList()));
        }
        return new Rerun("", findings, List.of(), origins);
    }

    /** Its claims, before any rerun. */
    @Override
    public List<Bundle> render() {
        return rerun().render();
    }

    @Override
    public String toString() {
        return data.credit();
    }
}

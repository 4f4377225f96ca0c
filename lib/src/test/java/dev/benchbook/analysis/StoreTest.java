package dev.benchbook.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.display.Bundle;
import dev.benchbook.formats.Runs;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Fact;
import dev.benchbook.model.run.Run;
import dev.benchbook.process.Command;
import dev.benchbook.store.Store;
import dev.benchbook.store.StoredFile;
import dev.benchbook.text.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.aggregate.AggregateFunctions;
import tech.tablesaw.api.Table;

class StoreTest extends ExperimentFixture {
    private static final String MARKUP = "=<img src=x onerror=alert(1)>|*\u0007";

    private Results store() {
        return SyntheticRuns.stored(SyntheticRuns.run(
                SyntheticRuns.schedule(1),
                List.of(SyntheticRuns.variant("A", null), SyntheticRuns.variant(MARKUP, "A")),
                6,
                (variant, round) -> SyntheticRuns.tps(variant.reference() == null ? 100 : 110 + round)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"HISTFAAAj1I+Pw==", "HISTFAAAj1+/root+AA="})
    void aHistogramThatSpellsAPasswordOrAHomeIsStoredAsItIs(String encoded) {
        SyntheticRuns.stored(SyntheticRuns.run(
                SyntheticRuns.schedule(1),
                List.of(SyntheticRuns.variant("A", null)),
                1,
                (_, _) -> SyntheticRuns.tps(100).latencies(encoded)));
        assertThat(Store.current()
                        .run("made up", "1")
                        .read()
                        .trials()
                        .getFirst()
                        .readings()
                        .latencies())
                .isEqualTo(encoded);
    }

    private Path file(String name) {
        return folder.resolve("results/made+up/1").resolve(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"format\": 1, \"con", "\0\0\0\0", "[]", "changed"})
    void aDamagedFileIsNamedAndTheRestLoads(String damage) throws IOException {
        store();
        Path trial = file("trial-0002-001.json");
        Files.writeString(
                trial, damage.equals("changed") ? Files.readString(trial).replace("112.0", "212.0") : damage);
        Files.writeString(file("run.json"), damage);
        Results results = Results.load("made up");
        assertThat(results.table().rowCount()).isEqualTo(11);
        assertThat(results.compare(MARKUP).verdict()).isEqualTo(Verdict.FASTER);
        assertThat(results.warnings())
                .anyMatch(text -> text.contains("trial-0002-001.json"))
                .anyMatch(text -> text.contains("run.json"));
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        store();
        Files.writeString(
                file("run.json"), Files.readString(file("run.json")).replace("\"format\" : 3", "\"format\" : 4"));
        assertThatThrownBy(() -> Results.load("made up"))
                .hasMessageContaining("is in format 4")
                .hasMessageContaining("upgrade");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"kind\":\"Transactions\"|\"kind\":\"Quantum\"|the kind \"Quantum\"",
                "\"clients\":|\"qubits\":1,\"clients\":|the field \"qubits\"",
                "\"JDBC\"|\"ODBC\"|the value \"ODBC\""
            })
    void whatANewerReleaseAddedIsNamedAndNotCalledDamage(String old, String added, String message) throws IOException {
        store();
        Object header = Json.MAPPER.readTree(Json.MAPPER
                .readTree(file("run.json").toFile())
                .path("content")
                .toString()
                .replace(old, added));
        StoredFile.write(file("run.json"), header);
        StoredFile.write(file("run-copy.json"), header);
        assertThatThrownBy(() -> Results.load("made up"))
                .hasMessageContainingAll(message, "A newer Benchbook wrote it")
                .hasMessageNotContaining("damaged");
    }

    @Test
    void wrongNamesGetSuggestions() {
        Results results = store();
        assertThatThrownBy(() -> Results.load("made-up")).hasMessageContaining("Did you mean made up?");
        assertThatThrownBy(() -> results.compare(MARKUP, "tsp")).hasMessageContaining("Did you mean tps?");
        assertThatThrownBy(() -> results.compare("A")).hasMessageContaining("is a baseline");
    }

    @Test
    void aNameStaysInsideTheResultsFolder() {
        Run run = SyntheticRuns.run(SyntheticRuns.schedule(1), List.of(SyntheticRuns.variant("A", null)), 0, null);
        Stream.of("..", "../../x", "/etc/x")
                .forEach(name -> Store.current().run(name, "1").begin(run.header()));
        assertThat(folder.toFile().list()).containsExactly("results");
        assertThat(Store.current().names()).containsExactlyInAnyOrder("..", "../../x", "/etc/x");
    }

    @Test
    void markupInANameStaysTextInEveryForm() throws Exception {
        Results results = store();
        for (Bundle bundle : results.render()) {
            assertThat(bundle.data().getOrDefault("text/html", "")).doesNotContain("<img");
            if (bundle.data().containsKey("image/svg+xml")) {
                var picture = DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(new ByteArrayInputStream(
                                bundle.data().get("image/svg+xml").getBytes(UTF_8)));
                assertThat(picture.getDocumentElement().getTextContent()).contains("<img src=x");
            }
        }
        results.save(folder.resolve("r.csv"));
        assertThat(Files.readString(folder.resolve("r.csv"))).contains("'=<img").doesNotContain("\n=");
        assertThat(results.toMarkdown()).contains("\\<img src=x onerror=alert(1)\\>\\|\\*");
        assertThat(results.toText().lines()).allMatch(line -> line.length() <= 72);
        assertThatThrownBy(() -> results.save(folder.resolve("r.xls"))).hasMessageContaining(".csv, .json");
    }

    @Test
    void resultsTravelInANotebook() throws IOException {
        Results sent = store();
        Path notebook = Files.writeString(
                folder.resolve("sent.ipynb"), Json.write(Map.of("cells", List.of(Map.of("outputs", sent.render())))));
        Results received = Results.fromNotebook(notebook);
        assertThat(received.table().printAll()).isEqualTo(sent.table().printAll());
        assertThat(sent.beside(received).table().doubleColumn("ratio").asList())
                .containsExactly(
                        sent.compare(MARKUP).ratio(), sent.compare(MARKUP).ratio());
        Files.writeString(notebook, Files.readString(notebook).replace("H4sI", "AAAA"));
        assertThatThrownBy(() -> Results.fromNotebook(notebook))
                .hasMessageContaining("cell 1")
                .hasMessageContaining("damaged");
    }

    @Test
    void differencesBetweenMachinesAreListed() {
        Run here = SyntheticRuns.run(
                SyntheticRuns.schedule(1),
                List.of(SyntheticRuns.variant("A", null)),
                1,
                (_, _) -> SyntheticRuns.tps(1));
        Run.Header header = new Run.Header(
                "2",
                Instant.EPOCH,
                "",
                "",
                here.definition(),
                1,
                List.of(new Fact("CPUs", "96", true)),
                Map.of(),
                List.of());
        assertThat(SideBySide.of(here, new Run(header, here.status(), here.trials(), List.of()))
                        .toString())
                .containsPattern("CPUs +96 +2");
    }

    @Test
    void homePathsAreNotWritten() throws IOException {
        String home = System.getProperty("user.home");
        Store.current()
                .run("made up", "1")
                .put(new Run.Status(
                        Map.of("A", home + "/pg/bin and /home/someone/pg"),
                        Map.of(),
                        List.of(),
                        null,
                        List.of(),
                        null,
                        null));
        assertThat(Files.readString(file("course.json"))).contains("~/pg/bin and /home/someone/pg");
    }

    @Test
    void aDeletedTrialIsMissed() throws IOException {
        Path fixture = Path.of("src/test/resources/results/format-1");
        Command.of("cp", "-R", fixture.toAbsolutePath(), Files.createDirectories(folder.resolve("results")))
                .attempt()
                .orFail("copy");
        Files.delete(folder.resolve("results/format-1/20261225-101524-427/trial-0002-001.json"));
        store();
        Files.delete(file("trial-0006-000.json"));
        assertThat(Results.load("format-1").warnings()).anyMatch(text -> text.contains("stored 4 trials, and only 3"));
        assertThat(Results.load("made up").warnings()).anyMatch(text -> text.contains("stored 12 trials, and only 11"));
    }

    @Test
    void anUnfinishedRunPointsToTheFinishedOne() {
        store();
        Store.current()
                .run("made up", "2")
                .begin(Store.current().run("made up", "1").header());
        assertThat(Results.load("made up").compare(MARKUP).verdict()).isEqualTo(Verdict.NOT_RUN);
        assertThat(Results.load("made up").warnings())
                .anyMatch(text -> text.contains("Results.load(\"made up\", \"1\")"));
    }

    private static Results swept() {
        List<Variant> cells = new ArrayList<>();
        for (String rate : List.of("0.5", "2")) {
            for (String name : List.of("17.10", "'=NA")) {
                cells.add(SyntheticRuns.variant(
                        name + rate,
                        name.equals("17.10") ? null : "17.10" + rate,
                        new Variant.Level("variant", name),
                        new Variant.Level("rate", rate)));
            }
        }
        return SyntheticRuns.stored(SyntheticRuns.run(
                SyntheticRuns.schedule(1),
                cells,
                2,
                (cell, round) -> SyntheticRuns.tps(
                                100 * Double.parseDouble(cell.levels().get(1).level()) + round)
                        .throughput("tps", "", 0, List.of(1.0))));
    }

    @Test
    void tablesCanBeGroupedAndPivotedBySweptLevels() {
        Results results = swept();
        Table table = results.table();
        assertThat(table.doubleColumn("rate").max())
                .as("still a column of doubles")
                .isEqualTo(2);
        for (Table derived : List.of(
                table,
                table.copy(),
                table.sortOn("rate"),
                table.where(table.intColumn("round").isPositive()))) {
            assertThat(derived.summarize("tps", AggregateFunctions.mean)
                            .by("rate")
                            .doubleColumn(1)
                            .asList())
                    .containsExactly(51.5, 201.5);
        }
        assertThat(table.pivot("treatment", "rate", "tps", AggregateFunctions.mean)
                        .doubleColumn("2.0")
                        .asList())
                .containsExactly(201.5, 201.5);
        assertThat(List.of(results.comparisons(), results.timeline(), results.latencies(), results.probe("workload")))
                .allSatisfy(other -> assertThat(other.columnNames()).contains("treatment", "rate"));
    }

    @Test
    void savedTrialsComeBackAsTheyWere() {
        Results results = swept();
        results.save(folder.resolve("r.csv"));
        Table again = Runs.read(folder.resolve("r.csv"));
        assertThat(again.types()).isEqualTo(results.table().types());
        assertThat(again.setName("").printAll())
                .isEqualTo(results.table().setName("").printAll());
    }
}

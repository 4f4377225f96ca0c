package dev.benchbook.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.Lab;
import dev.benchbook.display.Bundle;
import dev.benchbook.model.Fact;
import dev.benchbook.model.Json;
import dev.benchbook.model.Run;
import dev.benchbook.store.Store;
import dev.benchbook.store.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoreTest extends Lab {
    private static final String MARKUP = "=<img src=x onerror=alert(1)>|*\u0007";

    private Results store() {
        return MadeUp.stored(MadeUp.run(
                MadeUp.schedule(1),
                List.of(MadeUp.variant("A", null), MadeUp.variant(MARKUP, "A")),
                6,
                (variant, round) -> MadeUp.tps(variant.reference() == null ? 100 : 110 + round)));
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
                file("run.json"), Files.readString(file("run.json")).replace("\"format\" : 1", "\"format\" : 2"));
        assertThatThrownBy(() -> Results.load("made up"))
                .hasMessageContaining("format 2")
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
        Run run = MadeUp.run(MadeUp.schedule(1), List.of(MadeUp.variant("A", null)), 0, null);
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
        Run here = MadeUp.run(MadeUp.schedule(1), List.of(MadeUp.variant("A", null)), 1, (_, _) -> MadeUp.tps(1));
        Run.Header header = new Run.Header(
                "2", Instant.EPOCH, "", "", here.definition(), 1, List.of(new Fact("CPUs", "96", true)), Map.of());
        assertThat(SideBySide.of(here, new Run(header, here.course(), here.trials(), List.of()))
                        .toString())
                .containsPattern("CPUs +96 +2");
    }

    @Test
    void homePathsAreNotWritten() throws IOException {
        String home = System.getProperty("user.home");
        Store.current()
                .run("made up", "1")
                .put(new Run.Course(
                        Map.of("A", home + "/pg/bin and /home/someone/pg"), Map.of(), List.of(), null, List.of()));
        assertThat(Files.readString(file("course.json"))).contains("~/pg/bin and ~/pg");
    }
}

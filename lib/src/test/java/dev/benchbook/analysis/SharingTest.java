package dev.benchbook.analysis;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.report.RunSummary;
import dev.benchbook.report.RunTables;
import dev.benchbook.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tech.tablesaw.api.Table;

class SharingTest extends ExperimentFixture {
    /** B is 10% above A. C is 21% above A, times 1.01 in odd rounds and over 1.01 in even ones. */
    private static Run three() {
        return SyntheticRuns.run(
                SyntheticRuns.schedule(1),
                List.of(
                        SyntheticRuns.variant("A", null),
                        SyntheticRuns.variant("B", "A"),
                        SyntheticRuns.variant("C", "A")),
                6,
                (variant, round) -> SyntheticRuns.tps(round
                        * switch (variant.name()) {
                            case "A" -> 100;
                            case "B" -> 110;
                            default -> 121 * Math.pow(1.01, round % 2 == 1 ? 1 : -1);
                        }));
    }

    private static Run withId(Run run, String id) {
        Run.Header old = run.header();
        return new Run(
                new Run.Header(id, old.started(), "", "", old.definition(), 1, old.machine(), old.builds(), List.of()),
                run.status(),
                run.trials(),
                List.of());
    }

    @Test
    void anyTwoVariantsAreComparedWithAnIntervalThatHoldsForAllPairs() {
        Results results = SyntheticRuns.stored(three());
        Comparison pair = results.compare("C").against("B");
        assertThat(pair.ratio()).isCloseTo(1.1, within(1e-9));
        // Three pairs: t(5) at 0.05 / 6 is 3.5341, and the standard error is ln(1.01) / sqrt(5).
        assertThat(pair.high()).isCloseTo(1.11744, within(1e-5));
        assertThat(pair.toString()).startsWith("Against B, C is 10.0% faster");
        assertThat(results.compare("C").margin(0.2).against("B").verdict()).isEqualTo(Verdict.EQUIVALENT);
        assertThat(pair.against("A").toString()).isEqualTo(results.compare("C").toString());
        assertThatThrownBy(() -> pair.against("C")).hasMessageContaining("with itself");
        assertThatThrownBy(() -> pair.against("D")).hasMessageContaining("no variant \"D\"");
    }

    @Test
    void aSavedRunOpensAlsoAfterAnEditorHasSavedIt() throws IOException {
        Results saved = SyntheticRuns.stored(three());
        Path file = folder.resolve("run.json");
        saved.save(file);
        String text = Files.readString(file);
        Files.writeString(file, text.replace("\n", "\r\n"), UTF_16);
        assertThat(Results.read(file).figures("B", "tps")).containsExactly(110, 220, 330, 440, 550, 660);
        for (String other : List.of(
                text.replace("440.0", "441.0"),
                "",
                "{\"results\": []}",
                Files.readString(folder.resolve("results/made+up/1/run.json")))) {
            Files.writeString(file, other);
            assertThatThrownBy(() -> Results.read(file)).hasMessageContaining("not a run as save() wrote it");
        }
    }

    @Test
    void eachRunInANotebookCanBeReached() throws IOException {
        Path notebook = Files.writeString(
                folder.resolve("n.ipynb"),
                Json.write(Map.of(
                        "cells",
                        Stream.of("first", "second")
                                .map(id -> Map.of("outputs", RunSummary.of(withId(three(), id))))
                                .toList())));
        assertThat(Results.fromNotebook(notebook).id()).isEqualTo("second");
        assertThat(Results.fromNotebook(notebook, "made up", "first").id()).isEqualTo("first");
        assertThatThrownBy(() -> Results.fromNotebook(notebook, "made up", "third"))
                .hasMessageContaining("\"first\"");
    }

    @Test
    void aRunThatIsShownBeforeAndAfterItGrewIsReadWhole() throws IOException {
        Run whole = three();
        Run begun = new Run(whole.header(), whole.status(), whole.trials().subList(0, 3), List.of());
        Path notebook = Files.writeString(
                folder.resolve("n.ipynb"),
                Json.write(Map.of(
                        "cells",
                        Stream.of(begun, whole)
                                .map(run -> Map.of("outputs", RunSummary.of(run)))
                                .toList())));
        assertThat(Results.read(notebook, "made up", whole.header().id()).run().trials())
                .hasSameSizeAs(whole.trials());
    }

    @Test
    void theListSaysWhatEachRunCompared() {
        SyntheticRuns.stored(three());
        assertThat(Results.list().getString(0, "variants")).isEqualTo("A, B, C");
        assertThat(Results.list().getString(0, "first verdict")).startsWith("B ");
    }

    private static Run withSettingOfB(String value) {
        Run run = three();
        return new Run(
                run.header(),
                run.status(),
                run.trials().stream()
                        .map(trial -> new Trial(
                                trial.round(),
                                trial.variant(),
                                trial.started(),
                                trial.method(),
                                null,
                                new Trial.Conditions(
                                        Map.of(),
                                        Map.of("work_mem", trial.variant().equals("B") ? value : "4MB"),
                                        List.of()),
                                trial.readings()))
                        .toList(),
                List.of());
    }

    @Test
    void twoRunsThatTestedDifferentThingsSaySo() {
        SideBySide both = SideBySide.of(withSettingOfB("8MB"), withSettingOfB("64MB"));
        // The geometric mean of 1 to 6 is 2.9938.
        assertThat(both.toString())
                .containsPattern("B: work_mem +64MB +8MB")
                .contains("1970-01-01", "299.4 transactions/s");
        assertThat(both.table().stringColumn("source").asList()).containsExactly("there", "here", "there", "here");
    }

    @Test
    void anEffectRestsOnTheLevelsAtWhichItWasMeasured() {
        List<Variant> cells = Stream.of("1", "2")
                .flatMap(n -> Stream.of("A", "B")
                        .map(name -> SyntheticRuns.variant(
                                name + n,
                                name.equals("A") ? null : "A" + n,
                                new Variant.Level("variant", name),
                                new Variant.Level("n", n))))
                .toList();
        Run run = SyntheticRuns.run(
                SyntheticRuns.schedule(1),
                cells,
                6,
                (variant, round) -> SyntheticRuns.tps(round * (variant.name().equals("B1") ? 120 : 100)));
        Table effects = RunTables.effects(
                new Run(
                        run.header(),
                        new Run.Status(Map.of("B2", "No pages."), Map.of(), List.of(), "ended", List.of(), 18, null),
                        run.trials().stream()
                                .filter(trial -> !trial.variant().equals("B2"))
                                .toList(),
                        List.of()),
                null);
        assertThat(effects.doubleColumn("ratio").get(0)).isCloseTo(1.2, within(1e-9));
        assertThat(effects.getString(0, "warnings")).contains("levels left out");
        assertThat(effects.getString(2, "verdict")).as("the interaction").isEqualTo("NOT_RUN");
    }

    @Test
    void effectsThatWereNotMeasuredDoNotWidenTheOthers() {
        List<Variant> cells = Stream.of("A1", "B1", "A2", "B2")
                .map(name -> SyntheticRuns.variant(
                        name,
                        name.startsWith("A") ? null : "A" + name.substring(1),
                        new Variant.Level("variant", name.substring(0, 1)),
                        new Variant.Level("n", name.substring(1))))
                .toList();
        Run run = SyntheticRuns.run(
                SyntheticRuns.schedule(1),
                cells,
                3,
                (variant, round) -> SyntheticRuns.tps(Math.exp(variant.name().equals("B1") ? 0.1 * round : 0)));
        Table effects = RunTables.effects(
                new Run(
                        run.header(),
                        new Run.Status(
                                Map.of("A2", "No node.", "B2", "No node."),
                                Map.of(),
                                List.of(),
                                "ended",
                                List.of(),
                                6,
                                null),
                        run.trials().stream()
                                .filter(trial -> trial.variant().endsWith("1"))
                                .toList(),
                        List.of()),
                null);
        // The log ratios are 0.1, 0.2 and 0.3, and t is 4.303 at two degrees of freedom.
        assertThat(Math.log(effects.doubleColumn("high").get(0))).isCloseTo(0.4484, within(1e-4));
    }

    @Test
    void theTablesGiveTheResultsOwnFigures() {
        Results results = SyntheticRuns.stored(SyntheticRuns.run(
                Schedule.of(Duration.ZERO, ofSeconds(1), 8),
                three().definition().variants(),
                8,
                (variant, round) -> SyntheticRuns.tps(Math.pow(2, round)
                        * (1 + 0.01 * ((round * variant.name().charAt(0)) % 7)))));
        assertThat(results.effects().doubleColumn("high").asList())
                .isEqualTo(results.comparisons().doubleColumn("high").asList());
        assertThat(SyntheticRuns.stored(SyntheticRuns.named("other", three()))
                        .means("tps")
                        .doubleColumn("tps")
                        .get(0))
                .isCloseTo(299.38, within(0.01));
    }

    @Test
    void givenFiguresAreNotCalledFaster() {
        assertThat(Compare.paired(new double[] {10, 10, 10, 10, 10}, new double[] {20, 21, 19, 20, 20})
                        .toString())
                .startsWith("The variant has 99.9% higher figures");
    }
}

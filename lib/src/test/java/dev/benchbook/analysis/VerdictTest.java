package dev.benchbook.analysis;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.diagnostic.Concern;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Answer;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.model.run.Warning;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.report.Headline;
import dev.benchbook.report.RunTables;
import dev.benchbook.treatment.Setting;
import dev.benchbook.treatment.Treatment;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Program;
import dev.benchbook.workload.Queries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tech.tablesaw.api.Table;

/** Each way in which a comparison can fail to answer its question, and all that follows the verdict. */
class VerdictTest extends ExperimentFixture {
    private static final int ROUNDS = 6;

    private static Variant variant(String name, WorkloadSpec workload, Treatment... treatments) {
        return new Variant(
                name,
                name.equals("A") ? null : "A",
                List.of(new Variant.Level("variant", name)),
                Stream.of(treatments).map(Treatment::spec).toList(),
                workload);
    }

    /** Every variant but A has this ratio to it. {@code change} may alter each trial. */
    private static Run run(List<Variant> variants, double ratio, UnaryOperator<Trial> change) {
        Run plain = SyntheticRuns.run(
                SyntheticRuns.schedule(1),
                variants,
                ROUNDS,
                (variant, round) -> SyntheticRuns.tps(
                        variant.reference() == null ? 1000 : 1000 * ratio * (1 + 1e-4 * (round % 2))));
        return new Run(
                plain.header(),
                plain.status(),
                plain.trials().stream().map(change).toList(),
                List.of());
    }

    private static Run pair(WorkloadSpec workload, double ratio, UnaryOperator<Trial> change) {
        return run(List.of(variant("A", workload), variant("B", workload)), ratio, change);
    }

    private static Trial changed(Trial trial, String failure, Trial.Conditions conditions, Readings.Builder more) {
        return new Trial(
                trial.round(),
                trial.variant(),
                trial.started(),
                trial.method(),
                failure,
                conditions,
                trial.readings().and(more.build()));
    }

    private static UnaryOperator<Trial> adding(Function<Trial, Readings.Builder> more) {
        return trial -> changed(trial, null, trial.conditions(), more.apply(trial));
    }

    private static boolean isB(Trial trial) {
        return trial.variant().startsWith("B");
    }

    private static Readings.Builder output(String hash, double size) {
        return new Readings.Builder("workload").answer(new Answer(hash, null, (long) size));
    }

    private static Readings.Builder readings() {
        return new Readings.Builder("workload");
    }

    static Stream<Arguments> invalid() {
        WorkloadSpec program = Program.of("true").spec();
        WorkloadSpec jdbc = Jdbc.selectOnly().spec();
        Trial.Conditions noJit = new Trial.Conditions(Map.of(), Map.of("jit", "off"), List.of());
        return Stream.of(
                Arguments.of(
                        "differs from its baseline's", pair(program, 2, adding(trial -> output(trial.variant(), 3)))),
                Arguments.of(
                        "(0 bytes) differs",
                        pair(
                                program,
                                2,
                                adding(trial -> isB(trial) ? output("none", 0) : output("" + trial.round(), 9)))),
                Arguments.of(
                        "left running",
                        pair(
                                program,
                                2,
                                adding(trial -> isB(trial) ? readings().observe(Warning.BACKGROUND) : readings()))),
                Arguments.of(
                        "In 1 of 6 rounds it failed",
                        pair(
                                jdbc,
                                2,
                                trial -> changed(
                                        trial,
                                        isB(trial) && trial.round() == 2 ? "Too slow." : null,
                                        trial.conditions(),
                                        readings()))),
                Arguments.of(
                        "depends on when it is measured",
                        pair(
                                jdbc,
                                1.03,
                                adding(trial -> readings()
                                        .throughput(
                                                "tps",
                                                "",
                                                0,
                                                List.of(isB(trial) ? 700.0 + trial.round() : 1000, 1000.0, 1000.0))))),
                Arguments.of(
                        "jit_above_cost has no effect while jit is off",
                        run(
                                List.of(variant("A", jdbc), variant("B", jdbc, Setting.of("jit_above_cost", 0))),
                                1,
                                trial -> changed(trial, null, noJit, readings()))));
    }

    @ParameterizedTest
    @MethodSource("invalid")
    void allThatShowsAnInvalidComparisonSaysSo(String problem, Run run) {
        Results results = SyntheticRuns.stored(run);
        Comparison comparison = results.compare("B");

        assertThat(comparison.verdict()).isEqualTo(Verdict.INVALID);
        assertThat(comparison.problems()).singleElement().asString().contains(problem);
        assertThat(comparison.rulesOut(100)).isFalse();
        assertThat(Headline.colour(comparison.judgement)).isEqualTo(Headline.AMBER);
        assertThat(results.toString())
                .startsWith("B cannot be judged, because ")
                .contains("\nInvalid: ")
                .contains(problem);
        assertThat(results.between("A", "B").verdict()).isEqualTo(Verdict.INVALID);
        assertThat(List.of(results.comparisons(), results.effects()))
                .allSatisfy(table ->
                        assertThat(table.stringColumn("verdict").asList()).containsExactly("INVALID"));
    }

    @Test
    void twoVariantsAreCheckedAgainstEachOtherAndNotAgainstTheirBaseline() {
        WorkloadSpec program = Program.of("true").spec();
        Results results = SyntheticRuns.stored(run(
                Stream.of("A", "B", "B too", "C")
                        .map(name -> variant(name, program))
                        .toList(),
                2,
                adding(trial -> output(isB(trial) ? "other" : "same", 3))));

        assertThat(results.compare("C").verdict()).isEqualTo(Verdict.FASTER);
        assertThat(results.compare("C").problems()).isEmpty();
        assertThat(results.compare("C").against("B").problems())
                .singleElement()
                .asString()
                .contains("differs from B's");
        assertThat(results.between("B", "B too").problems()).isEmpty();
    }

    @Test
    void whatDilutesForbidsEquivalenceButNotAnEffect() {
        UnaryOperator<Trial> clientBound = adding(_ -> readings().observe(Warning.CLIENT_BOUND, 1.2, 0.7));
        WorkloadSpec jdbc = Jdbc.selectOnly().spec();
        Comparison same = new Results(pair(jdbc, 1 - 0.5e-4, clientBound)).compare("B");

        assertThat(new Comparisons(pair(jdbc, 1 - 0.5e-4, trial -> trial))
                        .of("B", null)
                        .verdict())
                .isEqualTo(Verdict.EQUIVALENT);
        assertThat(same.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(same.rulesOut(1.5)).isFalse();
        assertThat(same.toString())
                .contains("may be larger, because the client is the bottleneck")
                .doesNotContain("rules out");
        assertThat(same.warnings()).singleElement().asString().contains("it used 1.20 cores and the server 0.70");
        assertThat(new Results(pair(jdbc, 1.1, clientBound)).compare("B").verdict())
                .isEqualTo(Verdict.FASTER);
    }

    @Test
    void twoRoundsGiveNoVerdictAndNoBound() {
        Comparison comparison = Compare.paired(new double[] {100, 100}, new double[] {200, 200.1});

        assertThat(comparison.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(comparison.rulesOut(1)).isFalse();
        assertThat(comparison.toString())
                .startsWith("The variant shows no clear difference in figures, because there were too few rounds");
    }

    private static Run suite(UnaryOperator<Trial> change) {
        List<Variant> cells = new ArrayList<>();
        for (String query : List.of("q1", "q2")) {
            for (String name : List.of("A", "B")) {
                cells.add(new Variant(
                        name + ", query=" + query,
                        name.equals("A") ? null : "A, query=" + query,
                        List.of(new Variant.Level("variant", name), new Variant.Level("query", query)),
                        List.of(),
                        Queries.of(query, "SELECT 1").spec()));
            }
        }
        return run(cells, 2, change);
    }

    @ParameterizedTest
    @CsvSource({"'B, query=q2', INVALID", "query=q2, FASTER"})
    void aSuitesMeanMayLeaveOutOnlyAQueryThatNeitherSideCanDo(String failing, Verdict verdict) {
        Run run = suite(trial -> changed(
                trial, trial.variant().endsWith(failing) ? "Timed out." : null, trial.conditions(), readings()));
        assertThat(new Results(run).compare("B").verdict()).isEqualTo(verdict);
    }

    @Test
    void rowsAreCountedEvenIfTheValuesVaryOnBothSides() {
        Run run = suite(adding(
                trial -> output(trial.variant() + trial.round(), trial.variant().equals("B, query=q1") ? 10 : 100)));

        assertThat(new Results(run).compare("B").problems())
                .singleElement()
                .asString()
                .contains("10 against 100");
        assertThat(new Comparisons(run).of("B, query=q2", null).verdict()).isEqualTo(Verdict.FASTER);
    }

    private static Run paced(double reached) {
        return pair(
                Jdbc.selectOnly().rate(1000).spec(),
                reached,
                adding(trial -> readings()
                        .gain("transactions", "", 8000)
                        .cost("latency_mean", "ms", isB(trial) ? SyntheticRuns.around(32, trial.round()) : 1)));
    }

    @Test
    void aLoadAtAFixedRateIsJudgedOnLatency() {
        Comparisons reached = new Comparisons(paced(1 - 0.5e-4));

        assertThat(reached.of("B", null).verdict()).isEqualTo(Verdict.SLOWER);
        assertThat(new Results(paced(1 - 0.5e-4)).compare("B").toString()).contains("32 times higher mean latency");
        assertThat(reached.of("B", "tps").verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(new Results(paced(0.5)).compare("B").verdict()).isEqualTo(Verdict.INVALID);
        assertThat(new Comparisons(paced(0.5)).of("B", "tps").verdict()).isEqualTo(Verdict.SLOWER);
    }

    @Test
    void theManualListsEveryWarning() throws IOException {
        String page = Files.readString(Path.of("../docs/verdicts.md"));
        assertThat(Concern.values()).allSatisfy(concern -> assertThat(page).contains("| " + concern.label + " |"));
    }

    @Test
    void anIdleSettingBesideOneThatWorksIsOnlyANote() {
        WorkloadSpec jdbc = Jdbc.selectOnly().spec();
        Trial.Conditions noJit = new Trial.Conditions(Map.of(), Map.of("jit", "off"), List.of());
        Run run = run(
                List.of(
                        variant("A", jdbc),
                        variant("B", jdbc, Setting.of("jit_above_cost", 0), Setting.of("work_mem", "1GB"))),
                2,
                trial -> changed(trial, null, noJit, readings()));

        assertThat(new Results(run).compare("B").verdict()).isEqualTo(Verdict.FASTER);
    }

    @Test
    void aRatioOfRatiosDoesNotDependOnEachLevelsMethod() {
        Run run = suite(trial -> new Trial(
                trial.round(),
                trial.variant(),
                trial.started(),
                new TrialMethod(ofMillis(trial.variant().endsWith("q1") ? 20 : 50), true, null),
                null,
                trial.conditions(),
                trial.readings()));
        Table effects = RunTables.effects(run, null);

        assertThat(effects.stream()
                        .filter(row -> row.getString("verdict").equals("INVALID"))
                        .map(row -> row.getString("effect")))
                .containsExactly("query: q2 over q1");
    }

    @Test
    void failedTransactionsAreANote() {
        Run run = pair(
                Jdbc.selectOnly().spec(),
                2,
                adding(trial -> readings().gain("transactions", "", 90).cost("failed", "", isB(trial) ? 10 : 0)));
        Comparison comparison = new Results(run).compare("B");

        assertThat(comparison.verdict()).isEqualTo(Verdict.FASTER);
        assertThat(comparison.warnings()).singleElement().asString().startsWith("B: 10 of 100 transactions failed");
    }
}

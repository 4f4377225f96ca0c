package dev.benchbook.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchbook.Benchbook;
import dev.benchbook.ExperimentFixture;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Fact;
import dev.benchbook.model.run.Run;
import dev.benchbook.stats.RandomEffects;
import dev.benchbook.store.EmbeddedRun;
import dev.benchbook.text.Json;
import dev.benchbook.treatment.Build;
import dev.benchbook.treatment.Env;
import dev.benchbook.treatment.Setting;
import dev.benchbook.treatment.Treatment;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcrossTest extends ExperimentFixture {
    private int made;

    /** Six rounds, with an interval of 1.15% to either side. */
    private Results run(double ratio, String cpus, Schedule schedule, Treatment... treatments) {
        Variant changed = SyntheticRuns.variant("B", "A")
                .with(Stream.of(treatments).map(Treatment::spec).toList());
        Run run = SyntheticRuns.run(
                schedule,
                List.of(SyntheticRuns.variant("A", null), changed),
                6,
                (variant, round) -> SyntheticRuns.tps(
                        variant.reference() == null ? 100 : 100 * SyntheticRuns.around(ratio, round)));
        Run.Header header = new Run.Header(
                "id" + ++made,
                Instant.EPOCH,
                "",
                "",
                run.definition(),
                1,
                List.of(new Fact("CPUs", cpus, true)),
                Map.of(),
                List.of());
        return new Results(new Run(header, run.status(), run.trials(), List.of()));
    }

    private Results run(double ratio, Treatment... treatments) {
        return run(ratio, "2", SyntheticRuns.schedule(1), treatments);
    }

    @Test
    void runsThatDifferGetAnIntervalFromTheirSpread() {
        Across across = Results.across(run(1.062), run(1.021), run(1.04, "8", SyntheticRuns.schedule(1)));
        // The logarithms have the mean 0.040052 and the deviation 0.019699, and t is 4.3027 at two degrees of freedom.
        assertThat(Math.log(across.compare("B").low())).isCloseTo(-0.008883, within(1e-5));
        assertThat(Math.log(across.compare("B").high())).isCloseTo(0.088987, within(1e-5));
        assertThat(Math.log(across.table().doubleColumn("next_high").get(3))).isCloseTo(0.137922, within(1e-5));
        assertThat(across.agree("B")).isFalse();
        assertThat(across.compare("B").verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(across.toString()).startsWith("The 3 runs differ by more than their intervals allow");
        assertThat(across.differences().stringColumn("runs").asList()).containsExactly("1, 2", "3");
        assertThat(across.render()).anyMatch(part -> part.data().containsKey("image/png"));
    }

    @Test
    void runsThatHappenToCoincideAreNoSharperThanTheirOwnNoise() {
        Across across = Results.across(run(1.05), run(1.05), run(1.05), run(1.05));
        // Each has the standard error 0.011496 / 1.96, and t is 3.1824 at three degrees of freedom.
        assertThat(Math.log(across.compare("B").high() / 1.05)).isCloseTo(0.009333, within(1e-5));
        assertThat(across.agree("B")).isTrue();
        assertThat(across.compare("B").verdict()).isEqualTo(Verdict.FASTER);
    }

    @Test
    void anInvalidRunIsShownAndNotCounted() {
        Across across = Results.across(run(1.05), run(2, "2", SyntheticRuns.schedule(3)), run(1.05));
        assertThat(across.compare("B").ratio()).isCloseTo(1.05, within(1e-9));
        assertThat(across.toString()).contains("Run 2 is not in the mean");
        assertThat(across.differences().stringColumn("value").asList())
                .anyMatch(value -> value.contains("data reset every 3"));
    }

    @Test
    void oneNameForTwoTreatmentsHasNoMean() {
        Across across =
                Results.across(run(1.05, Setting.of("work_mem", "8MB")), run(1.05, Setting.of("work_mem", "64MB")));
        assertThat(across.compare("B").verdict()).isEqualTo(Verdict.NOT_RUN);
        assertThatThrownBy(() -> across.agree("B")).hasMessageContaining("do not ask one question");
        assertThat(Results.across(run(1.05, Build.at("/opt/a/bin")), run(1.05, Build.at("/srv/b/bin")))
                        .agree("B"))
                .isTrue();
    }

    private Results pair(Variant baseline, Variant variant, double margin) {
        Run run = run(1.05).run();
        Definition like = run.definition();
        ObjectNode changed = Json.MAPPER.valueToTree(like);
        changed.put("margin", margin).set("variants", Json.MAPPER.valueToTree(List.of(baseline, variant)));
        Run.Header header = new Run.Header(
                run.header().id(),
                Instant.EPOCH,
                "",
                "",
                Json.MAPPER.convertValue(changed, Definition.class),
                1,
                List.of(),
                Map.of(),
                List.of());
        return new Results(new Run(header, run.status(), run.trials(), List.of()));
    }

    private Results pair(Treatment baseline, Treatment variant) {
        return pair(
                SyntheticRuns.variant("A", null).with(List.of(baseline.spec())),
                SyntheticRuns.variant("B", "A").with(List.of(variant.spec())),
                0.01);
    }

    private Results pair(Workload baseline, Workload variant, double margin) {
        return pair(
                new Variant("A", null, List.of(), List.of(), baseline.spec()),
                new Variant("B", "A", List.of(), List.of(), variant.spec()),
                margin);
    }

    @Test
    void swappedSidesHaveNoMeanButAnotherFolderDoes() {
        Results here = pair(Build.at("/opt/pg16/bin"), Build.at("/opt/pg17/bin"));
        assertThat(Results.across(here, pair(Build.at("/srv/x/pg16/bin"), Build.at("/srv/x/pg17/bin")))
                        .agree("B"))
                .isTrue();
        Jdbc few = Jdbc.selectOnly().clients(1);
        Jdbc many = Jdbc.selectOnly().clients(2);
        assertThat(List.of(
                        Results.across(here, pair(Build.at("/opt/pg17/bin"), Build.at("/opt/pg16/bin"))),
                        Results.across(pair(few, many, 0.01), pair(many, few, 0.01)),
                        Results.across(run(1.05, Env.of("Z", "1 2")), run(1.05, Env.of("Z", "12")))))
                .allSatisfy(across -> assertThat(across.compare("B").toString()).contains("do not ask one question"));
    }

    @Test
    void theStrictestMarginHoldsInAnyOrder() {
        Results lax = pair(Jdbc.selectOnly(), Jdbc.selectOnly(), 0.9);
        Results strict = pair(Jdbc.selectOnly(), Jdbc.selectOnly(), 0.01);
        assertThat(List.of(Results.across(lax, strict), Results.across(strict, lax)))
                .allMatch(across -> across.compare("B").verdict() != Verdict.EQUIVALENT);
    }

    @Test
    void whatOnlyOneRunCanJudgeHasThatRunsVerdictAndAllRunsAreCarried() {
        Across across = Results.across(run(2, "2", SyntheticRuns.schedule(3)), run(1.05));
        assertThat(across.toString()).startsWith("In run 2 alone, B is 5.0% faster");
        assertThat(Benchbook.conclusion(List.of(across)).toString()).contains("Measured on", "B is 5.0% faster");
        assertThat(across.render())
                .filteredOn(part -> part.data().containsKey(EmbeddedRun.MEDIA_TYPE))
                .hasSize(2);
    }

    @Test
    void aRunCountsOnce() {
        Results one = run(1.05);
        assertThatThrownBy(() -> Results.across(one, one)).hasMessageContaining("given twice");
        assertThatThrownBy(() -> Results.across(one)).hasMessageContaining("two or more");
    }

    @ParameterizedTest
    @CsvSource({"2, 0", "2, 3", "3, 1", "5, 0", "5, 2", "20, 1"})
    void theIntervalsHoldWithAndWithoutVariationBetweenRuns(int runs, double between) {
        Random random = new Random(runs);
        int[] misses = new int[3];
        for (int i = 0; i < 2000; i++) {
            double[] errors = random.doubles(runs, 0.7, 1.4).toArray();
            RandomEffects model = RandomEffects.of(
                    DoubleStream.of(errors)
                            .map(error -> random.nextGaussian(0, Math.hypot(error, between)))
                            .toArray(),
                    errors);
            misses[0] += Math.abs(model.mean().mean()) > model.mean().radius(0.05) ? 1 : 0;
            misses[1] += Math.abs(model.mean().mean() - random.nextGaussian(0, Math.hypot(1, between)))
                            > model.prediction().radius(0.05)
                    ? 1
                    : 0;
            misses[2] += between == 0 && model.agreement() < 0.05 ? 1 : 0;
        }
        assertThat(IntStream.of(misses)).as("100 are expected, give or take 10").allMatch(count -> count < 130);
    }
}

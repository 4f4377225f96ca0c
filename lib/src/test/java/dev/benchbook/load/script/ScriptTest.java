package dev.benchbook.load.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.experiment.Experiment;
import dev.benchbook.load.sql.Distributions;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Memory;
import dev.benchbook.workload.Pgbench;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptTest {
    private static Number value(String expression) {
        return Expression.Parser.parse(expression, _ -> {}).value(Map.of("scale", 7L), new SplittableRandom(1));
    }

    @ParameterizedTest
    @CsvSource({
        "1 + 2 * 3, 7",
        "(1 + 2) * -3, -9",
        ":scale / 2, 3",
        ":scale / 2.0, 3.5",
        "10 - 3 - 2, 5",
        "-7 % 4, -3",
        "100000 * 0.5, 50000",
        "1e15, 1e+15",
        "1 / 3.0, 0.333333333333333",
        "'random(0.29 * 100, 29)', 29",
        "'random(5, 5)', 5"
    })
    void arithmeticIsPgbenchs(String expression, String expected) {
        assertThat(Expression.text(value(expression))).isEqualTo(expected);
    }

    @Test
    void whatPgbenchCannotPrepareIsRefusedWithTheExperiment() {
        Experiment experiment = Experiment.of("x", Postgres.find()).baseline("A");
        assertThatThrownBy(() -> experiment
                        .workload(Jdbc.script("\\set id 1\nSELECT 'user:id'"))
                        .plan())
                .hasMessageContainingAll(":id in quotes", "Pgbench", "protocol(\"simple\")");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "\\sleep 1|\\sleep is not supported",
                "\\set x random_exponential(1, 2, 3)|random_exponential is not supported",
                "SELECT 1 \\gset|\\gset is not supported",
                "SELECT :scal|Did you mean scale?",
                "\\set x 1|no SQL statement",
                "SELECT 'a|never closed",
                "load.sql|Path.of"
            })
    void anythingElseIsRefusedByName(String script, String message) {
        assertThatThrownBy(() -> Jdbc.script(script))
                .isInstanceOf(BenchbookException.class)
                .hasMessageContaining(message);
    }

    private static double share(LongSupplier draw, LongPredicate event) {
        return LongStream.generate(draw).limit(100_000).filter(event).count() / 1e5;
    }

    @Test
    void distributionsHaveTheirShapes() {
        RandomGenerator random = new SplittableRandom(1);
        assertThat(share(() -> Distributions.uniform(random, 1, 4), value -> value == 4))
                .isCloseTo(0.25, within(0.01));
        assertThat(share(() -> Distributions.gaussian(random, 1, 800, 4), value -> value > 300 && value <= 500))
                .as("one deviation")
                .isCloseTo(0.6827, within(0.01));
        assertThat(share(() -> Distributions.zipfian(random, 11, 13, 2), value -> value == 11))
                .isCloseTo(1 / (1 + 1 / 4.0 + 1 / 9.0), within(0.01));
    }

    @Test
    void mistakesInAWorkloadAreErrorsAsItIsWritten() {
        assertThatThrownBy(() -> Jdbc.tpcb().clients(0)).hasMessage("clients is 0. Give 1 or more.");
        assertThatThrownBy(() -> Pgbench.tpcb().protocol("fast")).hasMessageContaining("simple, extended or prepared");
        assertThatThrownBy(() -> Memory.adjacentRecords().offset(4)).hasMessageContaining("multiples of 8");
        assertThatThrownBy(() -> Memory.pointerChase("big")).hasMessageContaining("is not a size");
    }
}

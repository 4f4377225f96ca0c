package dev.benchbook.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.model.run.Run;
import dev.benchbook.store.Store;
import dev.benchbook.text.Json;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs that release 0.2.0 stored. The expected figures were read from their files, and not by this code. */
class FormatTwoTest extends ExperimentFixture {
    @BeforeEach
    void useTheFixtures() throws Exception {
        System.setProperty(
                "benchbook.results",
                Path.of(FormatTwoTest.class.getResource("/results-2").toURI()).toString());
    }

    @Test
    void theyHoldEveryKindUnderItsStoredName() {
        Store store = Store.current();
        Set<String> kinds = new TreeSet<>();
        for (String name : store.names()) {
            Run run = store.run(name, store.ids(name).getFirst()).read();
            assertThat(run.damaged()).isEmpty();
            kinds.addAll(Json.MAPPER.valueToTree(run.definition()).findValuesAsText("kind"));
        }
        assertThat(kinds)
                .containsExactly(("Binaries Chase Commands Descriptors FreeSpace InMemory JavaHome Jmh JvmOptions"
                                + " OutsideGroup Pages Pinning Placement PostgreSQL Premapped Program Queries QuietHost Records"
                                + " Segment ServerSetting Source Transactions Variable")
                        .split(" "));
        assertThat(Results.list().stringColumn("status").asList()).hasSize(9).containsOnly("finished");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format-2            | 4 kB            | tps         | 28471.72 31247.64 59025.53 45421.25 59627.69 64793.62
            format-2            | 2 MB            | tps         | 28142.48 32691.67 62750.36 46982.72 65264.73 63237.5
            format-2-jmh        | plain           | score       | 3.632973e8 3.688043e8
            format-2-jmh        | aligned         | score       | 3.673871e8 3.666321e8
            format-2-memory     | chase           | latency     | 14.0919
            format-2-memory     | records         | updates     | 378.6775
            format-2-memory     | segment         | first_touch | 1048.385
            format-2-memory     | outside         | first_touch | 958.1003
            format-2-module     | current         | calls       | 5924365
            format-2-module     | old             | calls       | 2309965
            format-2-program    | patched         | time        | 0.04244979 0.04238532 0.04255432 0.04286214 0.04292823 0.04297017
            format-2-queries    | all, query=rows | time        | 0.0004798555 0.0004671244
            format-2-queries    | few, query=sum  | time        | 0.0002045096 0.0002180017
            format-2-rate       | long            | tps         | 85 90 135 120 125
            format-2-treatments | placed          | tps         | 13737.36
            format-2-treatments | quiet           | tps         | 15413.75
            format-2-treatments | build           | tps         | 21930.23
            format-2-workloads  | pgbench         | tps         | 2540.381
            format-2-workloads  | script          | tps         | 9037.097
            format-2-workloads  | tpcc            | nopm        | 10498.94
            format-2-workloads  | paced           | tps         | 220
            """)
    void everyFigureIsAsItWasStored(String experiment, String variant, String metric, String figures) {
        Results results = Results.load(experiment);
        double[] found = results.figures(variant, metric);
        String[] expected = figures.split(" ");
        assertThat(found).hasSameSizeAs(expected);
        for (int round = 0; round < found.length; round++) {
            assertThat(found[round]).isCloseTo(Double.parseDouble(expected[round]), withinPercentage(1e-4));
        }
        assertThat(results.toText()).contains(variant.split(",")[0]);
    }

    /** The intervals are those that 0.2.0 printed. */
    @Test
    void intervalsEvidenceAndRefusalsAreAsTheyWere() {
        Results pages = Results.load("format-2");
        Comparison huge = pages.compare("2 MB");
        Comparison extended = Results.load("format-2-program").compare("patched");

        assertThat(new double[] {huge.ratio(), huge.low(), huge.high()})
                .containsExactly(new double[] {1.033, 0.988, 1.079}, within(5e-4));
        assertThat(new double[] {extended.ratio(), extended.low(), extended.high()})
                .containsExactly(new double[] {1.889, 1.848, 1.930}, within(5e-4));
        assertThat(found(pages, "2 MB", "pages")).hasSize(12).allMatch(text -> text.endsWith("pages of 2 MB"));
        assertThat(pages.method()).contains("slices of 20 ms");
        assertThat(Results.load("format-2-treatments").compare("remote").toString())
                .contains("not run", "needs two nodes");
        assertThat(Results.load("format-2-workloads").compare("broken").toString())
                .contains("division by zero");
    }

    @Test
    void theyGetTodaysVerdicts() {
        Results queries = Results.load("format-2-queries");
        Comparison paced = Results.load("format-2-rate").compare("long");

        assertThat(queries.compare("few").verdict()).isEqualTo(Verdict.INVALID);
        assertThat(queries.compare("few").problems()).singleElement().asString().contains("10 against 1000");
        assertThat(paced.verdict()).isEqualTo(Verdict.SLOWER);
        assertThat(paced.toString()).contains("mean latency");
    }
}

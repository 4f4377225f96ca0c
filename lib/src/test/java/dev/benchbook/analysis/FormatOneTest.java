package dev.benchbook.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.model.run.Run;
import dev.benchbook.store.Store;
import dev.benchbook.text.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tech.tablesaw.api.Table;

/** Runs that release 0.1.0 stored. The expected figures were read from their files, and not by this code. */
class FormatOneTest extends ExperimentFixture {
    private static Path resource(String name) throws Exception {
        return Path.of(FormatOneTest.class.getResource(name).toURI());
    }

    @BeforeEach
    void useTheFixtures() throws Exception {
        System.setProperty("benchbook.results", resource("/results").toString());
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
                .containsExactly(("Binaries Chase Descriptors FreeSpace InMemory OutsideGroup Pages Pinning Placement"
                                + " PostgreSQL QuietHost Records Segment ServerSetting Transactions")
                        .split(" "));
        assertThat(Results.list().stringColumn("status").asList()).hasSize(6).containsOnly("finished");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format-1            | 4 kB               | tps         | 36185.555556 32901.111111
            format-1            | 2 MB               | tps         | 36486.666667 32953.333333
            format-1-memory     | chase              | latency     | 19.023468
            format-1-memory     | records            | updates     | 243.459918
            format-1-memory     | segment            | first_touch | 4472.301961
            format-1-module     | old                | calls       | 17486525.454545
            format-1-segments   | inside             | first_touch | 6442.666125 8797.992122 6543.205044
            format-1-segments   | mmap               | first_touch | 7738.338842 6786.877426 16536.166754
            format-1-treatments | transparent, quiet | tps         | 14506.666667 29206.666667
            format-1-treatments | placed             | tps         | 12026.666667 12180
            format-1-treatments | build              | tps         | 14213.333333 39810
            format-1-workloads  | pgbench            | tps         | 86.916162 81.281781
            format-1-workloads  | tpcc               | nopm        | 7000 12000
            format-1-workloads  | paced              | tps         | 113.333333 163.333333
            """)
    void everyFigureIsAsItWasStored(String experiment, String variant, String metric, String figures) {
        Results results = Results.load(experiment);
        assertThat(results.figures(variant, metric))
                .containsExactly(
                        Stream.of(figures.split(" "))
                                .mapToDouble(Double::parseDouble)
                                .toArray(),
                        within(1e-6));
        assertThat(results.toText()).contains(variant);
    }

    @Test
    void comparisonsEvidenceAndRefusalsAreAsTheyWere() {
        Results pages = Results.load("format-1");
        Comparison huge = pages.compare("2 MB");
        assertThat(new double[] {huge.ratio(), huge.low(), huge.high()})
                .containsExactly(new double[] {1.004949, 0.963064, 1.048654}, within(1e-6));
        assertThat(found(pages, "2 MB", "pages")).hasSize(4).allMatch(text -> text.endsWith("pages of 2 MB"));
        assertThat(List.of(
                        pages.latencies(), pages.timeline(), pages.settings(), pages.probe("waits"), pages.machine()))
                .noneMatch(Table::isEmpty);

        Results treatments = Results.load("format-1-treatments");
        assertThat(treatments.evidence().rowCount()).isEqualTo(2 * (6 + 28 + 13 + 14));
        assertThat(treatments.compare("remote").toString()).contains("not run", "needs two nodes");
        assertThat(Results.load("format-1-workloads").warnings())
                .anyMatch(text -> text.contains("2 of 2 trials failed") && text.contains("division by zero"));
    }

    @Test
    void aRunInsideANotebookOpens() throws Exception {
        Results results = Results.fromNotebook(resource("/notebooks/format-1.ipynb"));
        Comparison large = results.compare("large");
        assertThat(results.figures("small", "latency"))
                .containsExactly(new double[] {1.442689, 1.831180, 1.656018}, within(1e-6));
        assertThat(new double[] {large.ratio(), large.low(), large.high()})
                .containsExactly(new double[] {16.394058, 9.143200, 29.395083}, within(1e-6));
        assertThat(large.verdict()).isEqualTo(Verdict.SLOWER);
    }
}

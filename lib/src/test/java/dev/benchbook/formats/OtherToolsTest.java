package dev.benchbook.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tech.tablesaw.api.Table;

/** hyperfine, JMH and perf stat. */
class OtherToolsTest {
    @Test
    void hyperfineGivesARowForEachRun() {
        String file = """
        {"results": [
          {"command": "zip -1", "mean": 2, "user": 1.5, "system": 0.25, "times": [1, 3], "exit_codes": [0, null],
           "parameters": {"level": "1", "version": "1.1"}},
          {"command": "zip -9", "mean": 5, "times": [5], "parameters": {"level": "9", "version": "1.10"}}]}
        """;
        Table runs = Runs.parse(file);
        assertThat(runs.doubleColumn("time").asList()).containsExactly(1.0, 3.0, 5.0);
        assertThat(runs.stringColumn("status").asList()).containsExactly("complete", "aborted", "complete");
        assertThat(runs.doubleColumn("level").asList()).containsExactly(1.0, 1.0, 9.0);
        assertThat(runs.stringColumn("version").asList()).containsExactly("1.1", "1.1", "1.10");
        assertThat(Runs.parse(file + file).rowCount()).isEqualTo(6);
        assertThat(Runs.parse("```json\n"
                                + file.replace("[1, 3]", "[\"1\", 3.0]").replace("[0,", "[0.0,") + "```")
                        .print())
                .isEqualTo(runs.print());
        assertThatThrownBy(() -> Runs.parse(file.substring(0, 150))).hasMessageContaining("Line 3 is not valid JSON");
    }

    @Test
    void jmhGivesARowForEachFork() {
        Table forks = Runs.parse("""
        [{"benchmark": "a.B.c", "mode": "thrpt", "threads": 2, "params": {"size": "10"},
          "primaryMetric": {"score": 4, "scoreError": "NaN", "scoreUnit": "ops/s", "rawData": [[1, 3], [5, 7]]},
          "secondaryMetrics": {"gc.alloc.rate.norm": {"rawData": [[16, 16], [24, 24]]}}},
         {"benchmark": "a.B.d", "mode": "sample", "threads": 1,
          "primaryMetric": {"scoreUnit": "ns/op", "rawDataHistogram": [[[[10, 3], [20, 1]], [[50, 1]]]]}}]
        """);
        assertThat(forks.doubleColumn("score").asList()).containsExactly(2.0, 6.0, 20.0);
        assertThat(forks.stringColumn("unit").asList()).containsExactly("ops/s", "ops/s", "ns/op");
        assertThat(forks.doubleColumn("gc.alloc.rate.norm").asDoubleArray()).containsExactly(16, 24, Double.NaN);
    }

    @Test
    void jmhsCsvKeepsItsColumnsInAnyLocale() {
        Table scores = Runs.parse("""
        "Benchmark","Mode","Threads","Samples","Score","Score Error (99,9%)","Unit","Param: size"
        "a.B.c","avgt",1,1,"12,500000",NaN,"ns/op",10
        """);
        assertThat(scores.doubleColumn("Score").asList()).containsExactly(12.5);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '!',
            value = {
                "1.25,msec,task-clock,1250000,100.00,0.5,CPUs utilized ! task-clock ! 1.25",
                "1,25;msec;task-clock:u;1250000;100,00;0,5;CPUs utilized ! task-clock:u ! 1.25",
                "1,25,msec,task-clock,1250000,100,00,0,5,CPUs utilized ! task-clock ! 1.25",
                "77,,page-faults,1.30%,1250000,100.00,61.6,K/sec ! page-faults ! 77",
                "1.000512345,77,,cycles,1250000,50.00,, ! cycles ! 77",
                "1.000512345,CPU1,77,,cycles,1250000,50.00,, ! cycles ! 77",
                "S0-D0-C1,2,77,,cycles,1250000,100.00,, ! cycles ! 77",
                "sort-4711,77,,cycles,1250000,100.00,, ! cycles ! 77",
                "77,,cpu/event=0x3c,umask=0/u,1250000,100.00,, ! cpu/event=0x3c,umask=0/u ! 77",
                "<not supported>,,cycles,0,100.00,, ! cycles ! NaN"
            })
    void perfStatIsReadInEachOfItsForms(String line, String event, double value) {
        Table counts = Runs.parse("the program's own output\n" + line + "\n" + line);
        assertThat(counts.stringColumn("event").asList()).containsExactly(event, event);
        assertThat(counts.doubleColumn("value").asDoubleArray()).containsExactly(value, value);
        assertThat(counts.intColumn("run").asList()).containsExactly(1, 2);
    }

    @Test
    void aTableOfTheSameShapeIsNotTakenForPerfs() {
        assertThat(Runs.parse("clients,mode,build,runs,tps\n4,simple,master,10,99.50")
                        .columnNames())
                .containsExactly("clients", "mode", "build", "runs", "tps");
    }

    @Test
    void aDamagedCountIsNotSkippedButAFurtherMetricIs() {
        String count = "77,,instructions,1250000,100.00,0.5,insn per cycle\n";
        assertThat(Runs.parse(count + ",,,,1.2,stalled cycles per insn").rowCount())
                .isEqualTo(1);
        assertThatThrownBy(() -> Runs.parse(count + "7x,,cycles,1250000,100.00,,"))
                .hasMessageStartingWith("Line 2, ");
    }
}

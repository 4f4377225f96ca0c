package dev.benchbook.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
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

    @Test
    void goBenchmarksHaveAColumnForEachUnit() {
        Table table = Runs.parse("""
                pkg: example.org/tree
                BenchmarkWalk/depth=4-2 \t 2000\t 51.5 ns/op\t 16 B/op
                    tree_test.go:9: a log line
                BenchmarkWalk/depth=4-2 \t printed
                   2100\t 49 ns/op
                PASS
                """);
        assertThat(table.intColumn("run").asList()).containsExactly(1, 2);
        assertThat(table.doubleColumn("ns/op").asDoubleArray()).containsExactly(51.5, 49);
        assertThat(table.doubleColumn("B/op").countMissing()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"""
        {"context": {}, "benchmarks": [
         {"name": "BM_mean/8", "run_type": "iteration", "iterations": 9, "real_time": 1.5e0, "cpu_time": 1.0, "time_unit": "us"},
         {"name": "BM_mean/8_mean", "run_type": "aggregate", "iterations": 1, "real_time": NaN, "cpu_time": 1.0, "time_unit": "us"}]}""", """
        Load Average: 0.10, 0.20, 0.30
        name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,error_message
        "BM_mean/8",9,1.5,1,us,,,,,
        "BM_mean/8_max",1,1.5,1,us,,,,,
        "BM_mean/8_stddev",1,0,0,us,,,,,""", """
        Benchmark           Time             CPU   Iterations
        -----------------------------------------------------
        BM_mean/8        1.50 us         1.00 us            9 items_per_second=1M/s""", """
        Benchmark           Time             CPU   Iterations
        \033[0;32mBM_mean/8 \033[m\033[0;33m  1.50 us   1.00 us \033[m\033[0;36m   9\033[m"""})
    void googleBenchmarksGiveTheirRepetitionsInNanoseconds(String text) {
        Table table = Runs.parse(text);
        assertThat(table.stringColumn("benchmark").asList()).containsExactly("BM_mean/8");
        assertThat(table.doubleColumn("real_ns").asDoubleArray()).containsExactly(1500);
    }

    @Test
    void aGoogleBenchmarkThatGaveNoTimeIsNotDroppedUnseen() {
        String head = "Benchmark Time CPU Iterations\nBM_a 1.5 us 1.0 us 9\n";
        assertThat(Runs.parse(head + "BM_b ERROR OCCURRED: 'no disk'")
                        .stringColumn("status")
                        .asList())
                .containsExactly("complete", "aborted");
        assertThatThrownBy(() -> Runs.parse(head + "BM_b_mean 2.0 us 2.0 us 3\nBM_b_stddev 0.1 us 0.1 us 3"))
                .hasMessageContaining("lacks single repetitions");
        assertThatThrownBy(() -> Runs.parse(
                        "name,iterations,real_time,cpu_time,time_unit,label,error_occurred\nBM_a,9,1.5,1,µs,,"))
                .hasMessageContaining("has the unit");
    }

    @Test
    void aTimeKeepsDigitsBeyondItsMilliseconds() {
        assertThat(Runs.parse("at,ns\n2026-01-02T03:04:05.123456,4").getString(0, "at"))
                .endsWith(".123456");
    }

    @Test
    void pytestGivesARowForEachTestOfAFile() {
        String file =
                "{\"benchmarks\": [{\"name\": \"test_a[3]\", \"params\": {\"n\": 3}, \"stats\": {\"mean\": 0.25, \"rounds\": 7}}]}";
        Table table = Runs.parse(file + file);
        assertThat(table.intColumn("run").asList()).containsExactly(1, 2);
        assertThat(table.doubleColumn("mean").asDoubleArray()).containsExactly(0.25, 0.25);
        assertThat(table.doubleColumn("n").asDoubleArray()).containsExactly(3, 3);
    }

    @Test
    void aTableMayHaveCommentsDatesInfinitiesAndARowCalledSum() {
        Table table = Runs.parse(
                "# nightly, on the \"new box\nname,day,ns\nsum,2026-01-02,inf\nmean,2026-01-03,4\nsort,,30\nscan,2026-01-04,9");
        assertThat(table.doubleColumn("ns").asDoubleArray()).containsExactly(Double.POSITIVE_INFINITY, 4, 30, 9);
        assertThat(table.dateColumn("day").get(1)).hasToString("2026-01-03");
        assertThat(Runs.parse("n,ns\n1,30\n#2,99\n# again, later\n3,9")
                        .intColumn("ns")
                        .asList())
                .containsExactly(30, 9);
        assertThat(Runs.parse("python,ms\n3.9,1\n3.10,2").stringColumn("python").get(1))
                .isEqualTo("3.10");
        assertThatThrownBy(() -> Runs.parse("name,ns\nsort,30\nscan,9\nmean,19.5\nMax,30"))
                .hasMessageContaining("Line 4 sums up");
    }
}

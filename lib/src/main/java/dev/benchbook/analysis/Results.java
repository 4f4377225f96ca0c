package dev.benchbook.analysis;

import dev.benchbook.chart.Chart;
import dev.benchbook.chart.Charts;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.display.TextTable;
import dev.benchbook.failure.Require;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.GateCheck;
import dev.benchbook.inference.VariantPairs;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.MetricNames;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.report.AcrossText;
import dev.benchbook.report.AttributionText;
import dev.benchbook.report.Caveat;
import dev.benchbook.report.ExperimentCell;
import dev.benchbook.report.MethodText;
import dev.benchbook.report.QueryPlans;
import dev.benchbook.report.RunCharts;
import dev.benchbook.report.RunExports;
import dev.benchbook.report.RunList;
import dev.benchbook.report.RunSummary;
import dev.benchbook.report.RunTables;
import dev.benchbook.report.SuiteTables;
import dev.benchbook.store.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

/** One run of an experiment. As a cell's value it shows the verdicts, a chart, the evidence and the warnings. */
public final class Results implements Displayable {
    private final Run run;

    Results(Run run) {
        this.run = run;
    }

    /** The latest run of this experiment, from {@code results/} in the working directory. It needs no PostgreSQL. */
    public static Results load(String name) {
        return new Results(RunLookup.latest(name));
    }

    /** The run with this id, as {@link #list} gives it. */
    public static Results load(String name, String id) {
        return new Results(RunLookup.stored(name, id));
    }

    /** The last run that a notebook shows. Its trials are embedded in the output, so no other file is needed. */
    public static Results fromNotebook(Path notebook) {
        return read(notebook);
    }

    /** The run in a file that {@link #save} wrote as JSON, or the last one in a report or a notebook. Opening it runs nothing. */
    public static Results read(Path file) {
        return new Results(RunLookup.inFile(file));
    }

    /** The last run of this experiment in a report or a notebook. */
    public static Results read(Path file, String name) {
        return new Results(RunLookup.inFile(file, name));
    }

    /** The run with this id, among those of the experiment in a report or a notebook. */
    public static Results read(Path file, String name, String id) {
        return new Results(RunLookup.inFile(file, name, id));
    }

    /** The last run of this experiment that a notebook shows. */
    public static Results fromNotebook(Path notebook, String name) {
        return read(notebook, name);
    }

    /** The run with this id, among those of the experiment that a notebook shows. */
    public static Results fromNotebook(Path notebook, String name, String id) {
        return read(notebook, name, id);
    }

    /** All stored runs, oldest first within each experiment: name, id, trials, status, variants, workload and first verdict. */
    public static Table list() {
        return RunList.of(Store.current());
    }

    /** The experiment's name. */
    public String name() {
        return run.definition().name();
    }

    /** The run's id, unique within the experiment: its start time, in UTC. */
    public String id() {
        return run.header().id();
    }

    /** The random seed for the trial order and the requests. */
    public long seed() {
        return run.header().seed();
    }

    /** Whether it was measured in slices or in whole trials, and why. */
    public String method() {
        return new MethodText(run).sentences();
    }

    /** This variant against its baseline, on the workload's headline metric. A name without its query gives the geometric mean over the queries. */
    public Comparison compare(String variant) {
        return new Comparison(new Comparisons(run).of(variant, null), List.of(run));
    }

    /** This variant against its baseline on any metric of {@link #metrics}, such as "latency_p99" or "page_tables". */
    public Comparison compare(String variant, String metric) {
        return new Comparison(new Comparisons(run).of(variant, metric), List.of(run));
    }

    /** Any variant against any other, baselines too, on the headline metric. See {@link Comparison#against}. */
    public Comparison between(String variant, String other) {
        return new Comparison(new VariantPairs(run).compare(variant, other, null), List.of(run));
    }

    /** The answer of an experiment with a {@code gate(slowdown)}. */
    public Gate gate() {
        GateCheck check = GateCheck.of(run)
                .orElseThrow(() ->
                        new BenchbookException("This run has no gate. Give the experiment one, such as gate(0.02)."));
        if (!check.shown().isEmpty()) {
            return Gate.FAILED;
        }
        return check.open().isEmpty() && check.lost().isEmpty() ? Gate.PASSED : Gate.UNDECIDED;
    }

    /** Every variant against its baseline: variant, baseline, ratio, low, high, verdict, its levels, its warnings and its method. */
    public Table comparisons() {
        List<Variant> compared = new Comparisons(run).compared();
        Table table = RunTables.withComparison(
                TableBuilder.of(name(), compared).text("variant", Variant::name).text("baseline", Variant::block),
                variant -> compare(variant.name()).judgement,
                rows -> RunTables.withLevels(rows, run, Variant::name));
        return table.addColumns(StringColumn.create(
                TableBuilder.freeName(table, TrialMethod.COLUMN),
                compared.stream().map(variant -> new MethodText(run).label(List.of(variant.name())))));
    }

    /** For {@code Queries}: a row for each query with its times in seconds, ratio and interval, and one for the geometric mean over them. */
    public Table queries() {
        Require.that(
                SuiteTables.memberOf(run).equals(Optional.of(WorkloadSpec.Member.QUERY)),
                "This run has no queries: its workload is not Queries. comparisons() has its ratios.");
        return new SuiteTables(run).table();
    }

    /** For {@code Jmh.jar}: a row for each benchmark with its scores, ratio and interval, and one for the geometric mean over them. */
    public Table benchmarks() {
        Require.that(
                SuiteTables.memberOf(run).equals(Optional.of(WorkloadSpec.Member.BENCHMARK)),
                "This run's workload is no Jmh.jar. comparisons() has its ratios.");
        return new SuiteTables(run).table();
    }

    /** For {@code Queries}: each plan as a tree, beside its baseline's where the two differ. */
    public Displayable plans() {
        Require.that(
                !new QueryPlans(run).isEmpty(),
                "This run has no plans. Only Queries record them, for statements that EXPLAIN takes.");
        return new QueryPlans(run);
    }

    /** The plan of a variant such as "B, query=q1", as EXPLAIN prints it. */
    public String plan(String variant) {
        return new QueryPlans(run).of(variant);
    }

    /** The main effects and two-way interactions of a sweep or a factorial design, as ratios with intervals. */
    public Table effects() {
        return RunTables.effects(run, null);
    }

    /** The main effects and two-way interactions on another metric. */
    public Table effects(String metric) {
        return RunTables.effects(run, metric);
    }

    /** A fresh table with a row for each trial: variant, round, tps and the workload's other metrics. A failed trial has none. */
    public Table table() {
        return RunTables.trials(run, "workload");
    }

    /** A variant's values of a metric, from its valid trials, in round order. */
    public double[] figures(String variant, String metric) {
        Comparisons comparisons = new Comparisons(run);
        return Comparisons.array(comparisons.byRound(
                run.definition().variant(variant).name(),
                comparisons.metric(metric).name()));
    }

    /** A row for each variant, with its levels and a column for each of these metrics: its geometric mean, or the arithmetic one if it is ever zero. */
    public Table means(String... metrics) {
        return RunTables.means(run, List.of(metrics));
    }

    /** The metrics that can be compared: name, unit, which way is better, the probe that read it, and its name in sentences and charts. */
    public Table metrics() {
        return TableBuilder.of("Metrics", new Comparisons(run).metrics())
                .text("name", Readings.Metric::name)
                .text("unit", Readings.Metric::unit)
                .text("better", metric -> metric.higherIsBetter() ? "higher" : "lower")
                .text("source", Readings.Metric::source)
                .text("description", MetricNames::of)
                .table();
    }

    /** A row for each second of each trial. Seconds count the variant's own time under load; those of warm-up are negative. */
    public Table timeline() {
        return RunTables.timeline(run);
    }

    /** Each variant's latency percentiles in milliseconds, over all its trials. Jdbc workloads record them. */
    public Table latencies() {
        return RunTables.latencies(run);
    }

    /** Every check of every trial, before and after measuring. */
    public Table evidence() {
        return RunTables.evidence(run);
    }

    /** The settings that each variant's server reported. */
    public Table settings() {
        return RunTables.settings(run);
    }

    /** The settings that unintentionally differed between a variant's server and its baseline's. */
    public Table differences() {
        return RunTables.differences(run);
    }

    /** What a probe read, such as "machine" or "server". If it could not run, the table says why. */
    public Table probe(String name) {
        return RunTables.probe(run, name);
    }

    /** The machine as it was when the run began. */
    public Table machine() {
        return TextTable.table(run.header().machine());
    }

    /** What makes a comparison invalid, and then all else that a reader should know. */
    public List<String> warnings() {
        return RunSummary.caveats(run).stream().map(Caveat::text).toList();
    }

    /** Every trial, and each comparison with its interval. */
    public Chart chart() {
        return new RunCharts(run).overview(null, true);
    }

    /** Every trial, and each comparison with its interval, on another metric. */
    public Chart chart(String metric) {
        return new RunCharts(run).overview(metric, true);
    }

    /** Columns of {@link #timeline} in aligned panels. "cores" is the CPU of each core. With no names: throughput, latency and cores. */
    public Chart timelineChart(String... columns) {
        return new RunCharts(run).timeline(List.of(columns));
    }

    /** Each variant's latency by percentile. */
    public Chart latencyChart() {
        Require.that(
                !latencies().isEmpty(),
                "This run has no latencies: only Jdbc and Pgbench workloads record them, and only in a trial that counts.");
        return Charts.percentiles(latencies(), "percentile", "ms", "variant").axes("percentile", "latency (ms)");
    }

    /** One metric against another along a sweep, such as {@code curve("tps", "latency_p99")} over rates or clients. It marks rates that were not reached. */
    public Chart curve(String xMetric, String yMetric) {
        return new RunCharts(run).tradeOff(xMetric, yMetric);
    }

    /**
     * Splits this variant's difference from its baseline into user time, kernel time and waiting, for each operation, and names what moved most. With
     * {@code Probes.PROFILE} it names functions, and with {@code Probes.WAITS} wait events.
     */
    public Explanation why(String variant) {
        return new Explanation(new AttributionText(run, run.definition().variant(variant)));
    }

    /** Where a variant's CPU time went. It needs {@code Probes.PROFILE}. */
    public Chart flameGraph(String variant) {
        return new RunCharts(run).flames(variant, false);
    }

    /** A variant's flame graph, coloured by how each function's cost differs from the baseline's. */
    public Chart differentialFlameGraph(String variant) {
        return new RunCharts(run).flames(variant, true);
    }

    /** These results beside another run's, with what differs between the machines, the servers and the loads. */
    public SideBySide beside(Results other) {
        return SideBySide.of(run, other.run);
    }

    /** Any number of runs, from one machine or several, in one table and plot. Variants are matched by name. */
    public static Across across(Results... runs) {
        return across(List.of(runs));
    }

    /** The same for a list of runs. */
    public static Across across(List<Results> runs) {
        return new Across(AcrossText.of(runs.stream().map(Results::run).toList()));
    }

    /**
     * Saves in the format of the file extension: .csv for the trials, .json for everything, .md or .txt for a report.
     */
    public void save(Path file) {
        RunExports.save(run, file);
    }

    /** The verdicts, figures, evidence, machine and definition as Markdown. */
    public String toMarkdown() {
        return RunExports.markdown(run);
    }

    /** The verdicts, figures, evidence, machine and definition as plain text, for a mailing list. */
    public String toText() {
        return RunExports.text(run);
    }

    /** The cell that defines this experiment as the variable {@code experiment}. Paste it, add a variant, and run it. */
    public String toJava() {
        return ExperimentCell.of(run, Map.of());
    }

    @Override
    public List<Bundle> render() {
        return RunSummary.of(run);
    }

    @Override
    public String toString() {
        return RunSummary.top(run).text();
    }

    /** Internal. */
    public Run run() {
        return run;
    }
}

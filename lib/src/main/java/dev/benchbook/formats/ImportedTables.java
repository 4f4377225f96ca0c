package dev.benchbook.formats;

import dev.benchbook.display.TableBuilder;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tech.tablesaw.api.Table;

/** The tables of the runs that were found in a tool's output. */
record ImportedTables(List<ImportedRun> runs) {
    private record Of<T>(int run, T value) {}

    private <T> TableBuilder<Of<T>> rows(Function<ImportedRun, List<T>> parts) {
        return TableBuilder.of(
                "",
                IntStream.range(0, runs.size())
                        .boxed()
                        .flatMap(i -> parts.apply(runs.get(i)).stream().map(part -> new Of<>(i + 1, part)))
                        .toList());
    }

    Table table(Runs.Part part) {
        return switch (part) {
            case RUNS -> summaries();
            case PROGRESS ->
                rows(one -> one.progress)
                        .whole("run", Of::run)
                        .number("second", of -> of.value().second())
                        .number("throughput", of -> of.value().throughput())
                        .number("latency_ms", of -> of.value().latency())
                        .table();
            case STATEMENTS ->
                rows(one -> one.statements)
                        .whole("run", Of::run)
                        .text("script", of -> of.value().script())
                        .text("statement", of -> of.value().text())
                        .number("latency_ms", of -> of.value().latency())
                        .number("failed", of -> of.value().failures())
                        .number("retries", of -> of.value().retries())
                        .table();
            case SCRIPTS -> {
                TableBuilder<Of<ImportedRun.Script>> rows = rows(one -> one.scripts)
                        .whole("run", Of::run)
                        .text("script", of -> of.value().name());
                Stream.of("weight", "transactions", "throughput", "latency_ms", "failed")
                        .forEach(name ->
                                rows.number(name, of -> of.value().figures().getOrDefault(name, Double.NaN)));
                yield rows.table();
            }
        };
    }

    private Table summaries() {
        TableBuilder<Of<ImportedRun>> rows = rows(List::of)
                .text("tool", of -> of.value().tool)
                .whole("run", Of::run)
                .number("throughput", of -> of.value().throughput())
                .text("unit", of -> of.value().unit)
                .text("status", of -> of.value().status());
        Stream.of(
                        "with_connection",
                        "tpm",
                        "latency_ms",
                        "scale",
                        "clients",
                        "threads",
                        "seconds",
                        "transactions",
                        "failed",
                        "skipped",
                        "retries")
                .filter(name -> runs.stream().anyMatch(one -> one.figures.containsKey(name)))
                .forEach(name -> rows.number(name, of -> of.value().figure(name)));
        if (runs.stream().anyMatch(one -> !one.workload.isEmpty())) {
            rows.text("workload", of -> of.value().workload);
        }
        return (runs.stream().anyMatch(one -> one.aborted) ? rows.text("error", of -> of.value().error) : rows).table();
    }
}

package dev.benchbook.model.workload;

import static java.util.Objects.requireNonNull;

import dev.benchbook.text.Call;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Internal. The calls that make a workload. They leave out what is at its default, and nothing else. */
public final class WorkloadCall {
    private static final Map<String, String> BUILT_IN =
            Map.of("select-only", "selectOnly", "simple-update", "simpleUpdate", "tpcb-like", "tpcb");
    private static final int MOST_STATUSES_LISTED = 8;

    private WorkloadCall() {}

    public static Call of(WorkloadSpec workload) {
        return switch (workload) {
            case Transactions load -> transactions(load);
            case RecoverySpec recovery ->
                Call.of("Recovery.after", transactions(recovery.load())).thenIf(recovery.cold(), "cold");
            case QuerySpec queries -> queries(queries);
            case ProgramSpec program -> program(program);
            case JmhSpec jmh -> jmh(jmh);
            case WorkloadSpec.FreeSpace map ->
                Call.of(map.old() ? "FreeSpaceMap.old" : "FreeSpaceMap.current")
                        .thenIf(map.driver() == Transactions.Driver.PGBENCH, "byPgbench")
                        .thenIf(map.blocks() != 1, "blocks", map.blocks())
                        .thenIf(map.clients() != 1, "clients", map.clients())
                        .thenIf(
                                map.transport() != Transport.UNIX,
                                "transport",
                                map.transport().toString());
            case WorkloadSpec.Chase chase -> Call.of("Memory.pointerChase", chase.workingSet());
            case WorkloadSpec.Segment segment ->
                Call.of(segment.sysv() ? "Memory.shmget" : "Memory.mmap", segment.size());
            case WorkloadSpec.Records records ->
                Call.of("Memory.adjacentRecords")
                        .then("stride", records.stride())
                        .then("offset", records.offset())
                        .then("threads", records.threads())
                        .thenIf(!records.fields().isEmpty(), "fields", records.fields());
        };
    }

    private static Call transactions(Transactions load) {
        boolean jdbc = load.driver() == Transactions.Driver.JDBC;
        String type = jdbc ? "Jdbc." : "Pgbench.";
        List<Call> scripts = load.scripts().stream()
                .map(script -> script(type, script, jdbc ? load.parameters() : Map.of())
                        .thenIf(script.weight() != 1, "weight", script.weight()))
                .toList();
        Transactions.Clients client = load.client();
        PgbenchTables tables = load.tableOptions();
        Call start = load.isTpcc()
                ? Call.of("Jdbc.tpcc")
                : scripts.size() == 1 ? scripts.getFirst() : Call.of(type + "mix", scripts);
        return withParameters(withData(start, load.data()), jdbc ? Map.of() : load.parameters())
                .thenIf(
                        tables.partitions() > 0 || tables.hash(),
                        "partitions",
                        tables.partitions(),
                        tables.hash() ? "hash" : "range")
                .thenIf(tables.fillfactor() != PgbenchTables.PLAIN.fillfactor(), "fillfactor", tables.fillfactor())
                .thenIf(client.count() != 1, "clients", client.count())
                .thenIf(client.paced(), "rate", client.rate())
                .thenIf(
                        client.protocol() != (jdbc ? Transactions.Protocol.PREPARED : Transactions.Protocol.SIMPLE),
                        "protocol",
                        client.protocol().toString())
                .thenIf(client.maxTries() != 1 || load.isTpcc(), "maxTries", client.maxTries())
                .thenIf(
                        client.transport() != Transport.UNIX,
                        "transport",
                        client.transport().toString())
                .thenIf(load.pgbench().threads() != 0, "threads", load.pgbench().threads())
                .thenIf(load.fixedWork(), "transactions", load.pgbench().transactions())
                .thenIf(load.pgbench().reconnect(), "reconnect");
    }

    /** A stored script is taken for a built-in one by its text, and not on the word of its name. */
    private static Call script(String type, Transactions.Script script, Map<String, String> numbers) {
        String builtIn = BUILT_IN.get(script.name());
        if (builtIn != null && Transactions.Script.builtIn(script.name()).text().equals(script.text())) {
            return Call.of(type + builtIn);
        }
        List<Call> entries = numbers.entrySet().stream()
                .map(number -> Call.of(
                        "Map.entry",
                        number.getKey(),
                        Call.typed(number.getValue()) instanceof Call plain
                                ? plain
                                : Call.of("new BigDecimal", number.getValue())))
                .toList();
        return Call.of(
                type + "script", script.text(), entries.isEmpty() ? List.of() : Call.of("Map.ofEntries", entries));
    }

    private static Call withData(Call call, DataSpec data) {
        return call.thenEach(
                        data.setups(),
                        (so, step) -> so.then(
                                "setup", step.sql() != null ? step.sql() : Call.path(requireNonNull(step.setupFile()))))
                .thenIf(data.scale() != 1, "scale", data.scale());
    }

    private static Call withParameters(Call call, Map<String, String> parameters) {
        return call.thenEach(
                new TreeMap<>(parameters).entrySet(),
                (so, one) -> so.then("param", one.getKey(), Call.typed(one.getValue())));
    }

    private static Call queries(QuerySpec suite) {
        List<QuerySpec.Query> all = suite.queries();
        Call queries = Call.of(
                        "Queries.of", all.getFirst().name(), all.getFirst().sql())
                .thenEach(all.subList(1, all.size()), (so, query) -> so.then("and", query.name(), query.sql()))
                .thenEach(
                        all,
                        (so, query) -> so.thenIf(!query.before().isEmpty(), "before", query.name(), query.before()))
                .thenIf(!suite.before().isEmpty(), "before", suite.before());
        return withParameters(withData(queries, suite.data()), suite.parameters())
                .thenIf(suite.cold(), "cold")
                .thenIf(suite.outputMayDiffer(), "outputMayDiffer");
    }

    private static Call program(ProgramSpec program) {
        ProgramSpec.Input input = program.input();
        ProgramSpec.Steps steps = program.steps();
        ProgramSpec.Output output = program.output();
        Call command = Call.of(program.shell() ? "Program.shell" : "Program.of", program.command());
        return withParameters(withData(command, steps.dataOrNone()), program.parameters())
                .thenIf(!input.directory().isEmpty(), "directory", Call.path(input.directory()))
                .thenIf(!input.file().isEmpty(), "input", Call.path(input.file()))
                .thenIf(!input.text().isEmpty(), "input", input.text())
                .thenIf(!steps.prepare().isEmpty(), "prepare", steps.prepare())
                .thenIf(!steps.before().isEmpty(), "before", steps.before())
                .thenIf(steps.warmupRuns() > 0, "warmupRuns", steps.warmupRuns())
                .thenIf(!output.statuses().isEmpty(), "allowExit", statuses(output.statuses()))
                .thenIf(output.mayDiffer() && output.metrics().isEmpty(), "outputMayDiffer")
                .thenEach(
                        output.metrics(),
                        (so, metric) -> so.thenAll(Call.of(".metric", metric.name(), metric.unit(), metric.pattern())
                                .thenIf(!metric.higherIsBetter(), "lowerIsBetter")));
    }

    private static Object statuses(List<Integer> statuses) {
        return statuses.size() > MOST_STATUSES_LISTED
                        && statuses.equals(IntStream.rangeClosed(1, statuses.size())
                                .boxed()
                                .toList())
                ? Call.of("IntStream.rangeClosed", 1, statuses.size()).then("toArray")
                : statuses;
    }

    private static Call jmh(JmhSpec jmh) {
        List<Call> libraries = jmh.libraries().stream().map(Call::path).toList();
        return withParameters(
                (jmh.fromJar() ? Call.of("Jmh.jar", libraries) : Call.of("Jmh.source", jmh.source(), libraries))
                        .thenIf(!jmh.filter().isEmpty(), "filter", jmh.filter())
                        .thenIf(!jmh.benchmark().isEmpty(), "benchmark", jmh.benchmark()),
                jmh.parameters());
    }
}

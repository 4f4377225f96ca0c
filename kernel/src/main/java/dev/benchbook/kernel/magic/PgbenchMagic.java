package dev.benchbook.kernel.magic;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.analysis.Results;
import dev.benchbook.display.Bundle;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.failure.Require;
import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.kernel.shell.evaluation.CellFailure;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.workload.Pgbench;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code %%pgbench}, which takes pgbench's options as people post them. */
final class PgbenchMagic {
    private static final int DEFAULT_SECONDS = 5;

    private final Shell shell;

    PgbenchMagic(Shell shell) {
        this.shell = shell;
    }

    private static final class Options extends ServerOptions {
        @Option(names = {"-c", "--client"})
        int clients = 1;

        @Option(names = {"-j", "--jobs"})
        int threads;

        @Option(names = {"-s", "--scale"})
        int scale = 1;

        @Option(names = {"-T", "--time"})
        @Nullable
        Integer seconds;

        @Option(names = {"-t", "--transactions"})
        @Nullable
        Long transactions;

        @Option(names = {"-M", "--protocol"})
        String protocol = "simple";

        @Option(names = {"-S", "--select-only"})
        boolean selectOnly;

        @Option(names = {"-N", "--skip-some-updates"})
        boolean simpleUpdate;

        @Option(names = {"-b", "--builtin"})
        List<String> builtIns = new ArrayList<>();

        @Option(names = {"-f", "--file"})
        List<String> files = new ArrayList<>();

        @Option(names = {"-D", "--define"})
        Map<String, String> variables = new LinkedHashMap<>();

        @Option(names = {"-R", "--rate"})
        double rate;

        @Option(names = {"-C", "--connect"})
        boolean reconnect;

        @Option(names = {"--max-tries"})
        int maxTries = 1;

        @Option(names = {"--partitions"})
        int partitions;

        @Option(names = {"--partition-method"})
        String partitionMethod = "range";

        @Option(names = {"-F", "--fillfactor"})
        int fillfactor = 100;

        @Option(names = {"--rounds"})
        int rounds = 5;

        /** Every round starts from initialised and vacuumed tables, so these change nothing. */
        @SuppressWarnings("UnusedVariable")
        @Option(names = {"-n", "--no-vacuum", "-v", "--vacuum-all", "-i", "--initialize", "-q", "--quiet"})
        boolean implied;

        @Option(names = {"-r", "--report-per-command", "--report-latencies", "--progress-timestamp", "-l", "--log"})
        boolean reports;

        @Option(names = {"-P", "--progress"})
        @Nullable
        String progress;

        @Option(names = {"-h", "--host", "-p", "--port", "-U", "--username", "-d", "--dbname"})
        List<String> connection = new ArrayList<>();

        @Parameters(arity = "0..1")
        @Nullable
        String database;
    }

    Magic magic() {
        return new Magic(
                "%%pgbench",
                "[--into NAME] [--on POSTGRES] [--rounds N] [OPTIONS]",
                "Runs the cell as a pgbench script, on a fresh server each round. An empty cell runs TPC-B. It takes pgbench's"
                        + " -b -c -C -D -f -F -j -M -n -N -R -s -S -t -T, --max-tries, --partitions and --partition-method.",
                this::run);
    }

    private List<Bundle> run(Magic.Call call) throws CellFailure {
        Options options = ServerOptions.parse(new Options(), call);
        Pgbench workload = workload(options, call.body());
        Postgres postgres = options.on(shell, Postgres.class).orElseGet(Postgres::find);
        if (options.database != null || !options.connection.isEmpty()) {
            call.cell()
                    .print(
                            "stderr",
                            "The database, host, port and user are not used: each round has a throw-away server.\n");
        }
        if (options.reports || options.progress != null) {
            call.cell()
                    .print(
                            "stderr",
                            "The options for progress, logs and reports are not used: the result has a timeline.\n");
        }
        Results results = shell.call(
                call.cell(),
                () -> Experiment.of("pgbench", postgres)
                        .workload(workload)
                        .baseline("pgbench")
                        .warmup(ofSeconds(1))
                        .measure(ofSeconds(requireNonNullElse(options.seconds, DEFAULT_SECONDS)))
                        .rounds(options.rounds)
                        .run());
        options.assign(shell, call, results::table);
        return shell.call(call.cell(), results::render);
    }

    private static Pgbench workload(Options options, String cell) {
        Require.that(
                options.seconds == null || options.transactions == null,
                "-T and -t both give the length of a run. Keep one.");
        Pgbench workload = scripts(options, cell)
                .scale(options.scale)
                .clients(options.clients)
                .threads(options.threads)
                .protocol(options.protocol)
                .rate(options.rate)
                .maxTries(options.maxTries)
                .partitions(options.partitions, options.partitionMethod)
                .fillfactor(options.fillfactor);
        for (Map.Entry<String, String> variable : options.variables.entrySet()) {
            workload = workload.param(variable.getKey(), variable.getValue());
        }
        workload = options.reconnect ? workload.reconnect() : workload;
        return options.transactions == null ? workload : workload.transactions(options.transactions);
    }

    private static Pgbench scripts(Options options, String cell) {
        List<Pgbench> scripts = new ArrayList<>();
        if (!cell.isBlank()) {
            Require.that(
                    !options.selectOnly
                            && !options.simpleUpdate
                            && options.builtIns.isEmpty()
                            && options.files.isEmpty(),
                    "-S, -N, -b or -f chooses a script, and the cell has one too. Keep one.");
            return Pgbench.script(cell);
        }
        if (options.selectOnly) {
            scripts.add(Pgbench.selectOnly());
        }
        if (options.simpleUpdate) {
            scripts.add(Pgbench.simpleUpdate());
        }
        options.builtIns.forEach(name -> scripts.add(weighted(name, PgbenchMagic::builtIn)));
        options.files.forEach(name -> scripts.add(weighted(name, file -> Pgbench.script(Path.of(file)))));
        return scripts.stream()
                .reduce((first, next) -> Pgbench.mix(first, next))
                .orElseGet(Pgbench::tpcb);
    }

    private static Pgbench weighted(String option, Function<String, Pgbench> script) {
        Matcher weight = Pattern.compile("(.*)@(\\d{1,9})").matcher(option);
        return weight.matches()
                ? script.apply(weight.group(1)).weight(Integer.parseInt(weight.group(2)))
                : script.apply(option);
    }

    private static Pgbench builtIn(String prefix) {
        List<Pgbench> matching = Map.of(
                        "select-only",
                        Pgbench.selectOnly(),
                        "simple-update",
                        Pgbench.simpleUpdate(),
                        "tpcb-like",
                        Pgbench.tpcb())
                .entrySet()
                .stream()
                .filter(script -> script.getKey().startsWith(prefix))
                .map(Map.Entry::getValue)
                .toList();
        Require.that(
                matching.size() == 1,
                "-b " + prefix + " does not name one script. Choose select-only, simple-update or tpcb-like.");
        return matching.getFirst();
    }
}

package dev.benchbook.kernel.magic;

import dev.benchbook.failure.Require;
import dev.benchbook.workload.Pgbench;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** pgbench's options, as people post them. */
public final class PgbenchOptions {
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

    /** What -T asks for. */
    public Optional<Duration> time() {
        return Optional.ofNullable(seconds).map(Duration::ofSeconds);
    }

    /** A sentence for each kind of option that was given and has no effect. */
    public List<String> unused() {
        List<String> notes = new ArrayList<>();
        if (database != null || !connection.isEmpty()) {
            notes.add("The database, host, port and user are not used: each round has a throw-away server.");
        }
        if (reports || progress != null) {
            notes.add("The options for progress, logs and reports are not used: the result has a timeline.");
        }
        return notes;
    }

    /** {@code script} is blank if the options choose one. */
    public Pgbench workload(String script) {
        Require.that(seconds == null || transactions == null, "-T and -t both give the length of a run. Keep one.");
        Pgbench workload = scripts(script)
                .scale(scale)
                .clients(clients)
                .threads(threads)
                .protocol(protocol)
                .rate(rate)
                .maxTries(maxTries)
                .partitions(partitions, partitionMethod)
                .fillfactor(fillfactor);
        workload = reconnect ? workload.reconnect() : workload;
        workload = transactions == null ? workload : workload.transactions(transactions);
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            workload = workload.param(variable.getKey(), variable.getValue());
        }
        return workload;
    }

    private Pgbench scripts(String script) {
        if (!script.isBlank()) {
            Require.that(
                    !selectOnly && !simpleUpdate && builtIns.isEmpty() && files.isEmpty(),
                    "-S, -N, -b or -f chooses a script, and the cell has one too. Keep one.");
            return Pgbench.script(script);
        }
        List<Pgbench> scripts = new ArrayList<>();
        if (selectOnly) {
            scripts.add(builtIn("select-only"));
        }
        if (simpleUpdate) {
            scripts.add(builtIn("simple-update"));
        }
        builtIns.forEach(name -> scripts.add(weighted(name, PgbenchOptions::builtIn)));
        files.forEach(name -> scripts.add(weighted(name, file -> Pgbench.script(Path.of(file)))));
        return scripts.stream().reduce(Pgbench::mix).orElseGet(() -> builtIn("tpcb-like"));
    }

    private static Pgbench weighted(String option, Function<String, Pgbench> script) {
        Matcher given = Pattern.compile("(.*)@(\\d{1,9})").matcher(option);
        if (!given.matches()) {
            return script.apply(option);
        }
        int weight = Integer.parseInt(given.group(2));
        return script.apply(given.group(1)).weight(weight);
    }

    private static Pgbench builtIn(String prefix) {
        List<Pgbench> matching = Map.of(
                        "select-only", Pgbench.selectOnly(),
                        "simple-update", Pgbench.simpleUpdate(),
                        "tpcb-like", Pgbench.tpcb())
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

package dev.benchbook.load.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import dev.benchbook.engine.slice.Clock;
import dev.benchbook.host.Directories;
import dev.benchbook.host.InputFiles;
import dev.benchbook.host.Journal;
import dev.benchbook.load.sql.TransactionCounts;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.QuerySpec;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.process.Affinity;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.ProcessGroup;
import dev.benchbook.process.Watchdog;
import dev.benchbook.system.postgres.PostgresBuild;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Units;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** A psql process that runs one query on request. It is a process of its own so that it can be frozen, and can hold a result of any size. */
final class QuerySession implements AutoCloseable {
    private static final int LINES_KEPT = 12;

    final ProcessGroup group;

    private final QueryScripts scripts;
    private final Journal.Scratch scratch;
    private final ChildProcess psql;
    private final Duration limit;
    private final Watchdog watchdog = new Watchdog();
    private final String marker = UUID.randomUUID() + " ";
    private volatile LongSupplier busyNanos = () -> 0;

    /** One execution. {@code nanos} is its time on the clock that was given. */
    record Execution(long nanos, long affectedRows) {}

    private QuerySession(
            QueryScripts scripts, Journal.Scratch scratch, ChildProcess psql, ProcessGroup group, Duration limit) {
        this.scripts = scripts;
        this.scratch = scratch;
        this.psql = psql;
        this.group = group;
        this.limit = limit;
    }

    /** {@code cpus} are those that psql may use; none for any. */
    static QuerySession start(
            QuerySpec spec, PostgresBuild build, Cluster cluster, List<Integer> cpus, Duration limit) {
        QueryScripts scripts = new QueryScripts(spec);
        Journal.Scratch scratch = cluster.journal().scratch(Directories.scratch());
        try {
            Files.writeString(scratch.path().resolve("query"), scripts.query());
            Files.writeString(scratch.path().resolve("before"), scripts.before());
            Files.writeString(scratch.path().resolve("explain"), scripts.explain());
            ChildProcess psql = cluster.psql(build.clientProgram("psql"), Transport.UNIX, scripts.variables())
                    .with(
                            "--quiet",
                            "--no-align",
                            "--tuples-only",
                            "--pset=null=\\N",
                            "--set=ROW_COUNT=0",
                            "--output=/dev/null")
                    .in(InputFiles.directory())
                    .withAffinity(Affinity.ANYWHERE.withCpus(cpus))
                    .startWithPipe(cluster.journal());
            QuerySession session =
                    new QuerySession(scripts, scratch, psql, new ProcessGroup(psql, cluster.journal()), limit);
            session.watchdog.watch(ofSeconds(1), () -> session.busyNanos.getAsLong() > limit.toNanos(), psql::close);
            return session;
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    private Path file(String name) {
        return scratch.path().resolve(name);
    }

    private String quoted(String name) {
        return "'" + file(name).toString().replace("\\", "\\\\").replace("'", "''") + "'";
    }

    private static BenchbookException noRoom(IOException cause) {
        return new BenchbookException(
                "Cannot keep the query's files in " + Directories.scratch() + " (" + cause + "). Make room there.",
                cause);
    }

    /** Runs the untimed preparation, if there is any. */
    void before(Clock clock) {
        if (!scripts.before().isEmpty()) {
            send("\\i " + quoted("before"), "The SQL of before(...)", clock);
        }
    }

    Execution execute(Clock clock) {
        return send("\\i " + quoted("query"), "The query", clock);
    }

    /** Runs untimed commands of Benchbook's own. */
    void send(String commands) {
        send(commands, "The session", Clock.SYSTEM);
    }

    /** Keeps what is printed from now on. */
    void beginOutput() {
        send("\\o " + quoted("output"));
    }

    /** What has been printed since {@link #beginOutput}, by this execution. */
    PrintedRows answer(Execution execution) {
        send("\\o /dev/null");
        try {
            PrintedRows answer = PrintedRows.of(file("output"), execution.affectedRows());
            Files.delete(file("output"));
            return answer;
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    /** What these commands print. */
    String printed(String commands) {
        beginOutput();
        send(commands + "\n\\o /dev/null");
        return QuietFiles.read(file("output")).orElse("");
    }

    /** EXPLAIN's tree for each statement that has one. */
    String plan() {
        return printed("\\set ON_ERROR_STOP off\n\\set ON_ERROR_ROLLBACK on\n\\i " + quoted("explain")
                + "\n\\set ON_ERROR_ROLLBACK off\n\\set ON_ERROR_STOP on");
    }

    private Execution send(String commands, String subject, Clock clock) {
        byte[] request = (commands + "\n\\warn " + marker + ":ROW_COUNT\n").getBytes(UTF_8);
        BufferedReader answers = psql.process().inputReader(UTF_8);
        Deque<String> printed = new ArrayDeque<>();
        long began = clock.nanoTime();
        busyNanos = () -> clock.nanoTime() - began;
        try {
            psql.process().getOutputStream().write(request);
            psql.process().getOutputStream().flush();
        } catch (IOException e) {
            // psql has ended, and what it printed says why.
        }
        try {
            for (String line = answers.readLine(); line != null; line = answers.readLine()) {
                long ended = clock.nanoTime();
                if (line.contains(marker)) {
                    busyNanos = () -> 0;
                    return new Execution(ended - began, NumberUtils.toLong(StringUtils.substringAfter(line, marker)));
                }
                if (line.matches("LINE \\d+: .*| *\\^")) {
                    continue;
                }
                printed.add(StringUtils.abbreviate(line.replace("psql:" + scratch.path() + "/", ""), 300)
                        .replaceFirst("^(query|before):(\\d+): ", "line $2: "));
                if (printed.size() > LINES_KEPT) {
                    printed.remove();
                }
            }
        } catch (IOException e) {
            // It was killed.
        }
        throw new BenchbookException(subject
                + (watchdog.fired()
                        ? " did not end within " + Units.time(limit) + "." + TransactionCounts.TIMEOUT_REMEDY
                        : " failed: " + String.join("\n", printed)));
    }

    double cpuSeconds() {
        return psql.process().info().totalCpuDuration().map(Units::seconds).orElse(Double.NaN);
    }

    @Override
    public void close() {
        watchdog.close();
        try (scratch) {
            group.close();
        }
    }
}

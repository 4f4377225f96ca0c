package dev.benchbook.postgres;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;

import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.model.Require;
import dev.benchbook.model.Units;
import dev.benchbook.process.Account;
import dev.benchbook.process.Child;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.process.Placing;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Internal. A data directory of our own in a scratch folder, and the server on it. It listens on loopback only, and
 * its password is in this object and nowhere else.
 */
public final class Cluster implements AutoCloseable {
    public static final String USER = "benchbook";
    public static final String DATABASE = "postgres";

    private static final Duration PATIENCE = ofMinutes(10);
    private static final int PORT_ATTEMPTS = 3;

    private final Journal journal;
    private final Installation installation;
    private final List<Journal.Scratch> folders = new ArrayList<>();
    private final ServerFiles files;
    private final String password = UUID.randomUUID().toString();
    private volatile @Nullable Child postmaster;
    private int port;
    private Runnable killed = () -> {};
    private volatile boolean ending;

    /** Makes the folder, with no data in it yet. */
    public Cluster(Journal journal, Installation installation, Path parent) {
        this.journal = journal;
        this.installation = installation;
        folders.add(journal.scratch(parent));
        files = new ServerFiles(folders.getFirst().path(), installation, journal);
    }

    public Path folder() {
        return files.folder();
    }

    public Path data() {
        return files.data();
    }

    public Installation installation() {
        return installation;
    }

    public Journal journal() {
        return journal;
    }

    void initialise(List<String> options) {
        Command.of("mkdir", "-m", "700", data()).attempt().orFail("make a data directory");
        handOver(data());
        // initdb tries the server out with its default of huge_pages=try, and must not take pages from a pool.
        tool("initdb")
                .with(
                        "-D",
                        data(),
                        "-U",
                        USER,
                        "--auth=reject",
                        "--no-sync",
                        "--encoding=UTF8",
                        "--locale=C",
                        installation.major() >= 16 ? List.of("-c", "huge_pages=off") : List.of(),
                        options)
                .run(journal)
                .orFail("make a cluster with initdb");
        setPassword();
    }

    /** Copies a snapshot in, by reflinks where the file system has them, and keeps sparse files sparse. */
    public void restore(Path snapshot) {
        Command.of("cp", "-R", "--preserve=mode", "--reflink=auto", snapshot, data())
                .run(journal)
                .orFail("copy the dataset. BENCHBOOK_SCRATCH can name a folder with more room");
        handOver(data());
        setPassword();
    }

    /** Writes the data to disk, which would otherwise happen in the middle of a measurement. */
    public void settle() {
        Command.of("sync", "--file-system", data()).run(journal).orFail("sync the dataset");
    }

    /** Moves the write-ahead log to a scratch folder under another parent. */
    public void moveWal(Path parent) {
        folders.add(journal.scratch(parent));
        Path wal = folders.getLast().path().resolve("wal");
        Command.of("mv", "-T", data().resolve("pg_wal"), wal).run(journal).orFail("move the write-ahead log");
        Command.of("ln", "-sT", wal, data().resolve("pg_wal"))
                .unprivileged()
                .attempt()
                .orFail("link the write-ahead log");
    }

    private void handOver(Path tree) {
        Account.forServers()
                .ifPresent(account -> Command.of("chown", "-R", account.user() + ":" + account.group(), tree)
                        .attempt()
                        .orFail("hand the data to the servers' account"));
    }

    private void setPassword() {
        files.write(Map.of(
                "shared_buffers", "2MB", "fsync", "off", "exit_on_error", "on", "log_min_error_statement", "panic"));
        tool("postgres")
                .with("--single", files.options(), DATABASE)
                .reading(Sql.text("set-password").formatted(password))
                .run(journal)
                .orFail("set the cluster's password. The servers' account must be able to reach "
                        + folder().getParent());
    }

    Command tool(String name) {
        return Command.of(installation.program(name)).unprivileged();
    }

    /** Puts the server module where the server finds it. */
    public void provideModule() {
        files.provideModule();
    }

    /** The bytes of shared memory that the server would take with these settings. It refuses any that are not valid. */
    public long sharedMemory(Map<String, String> settings) {
        files.write(settings);
        Command.Finished answer = tool("postgres")
                .with("-C", "shared_memory_size", files.options())
                .run(journal);
        Optional<String> megabytes =
                answer.output().lines().filter(line -> line.matches("\\d+")).findFirst();
        Require.that(
                answer.status() == 0 && megabytes.isPresent(),
                "PostgreSQL refuses the settings: " + Configuration.complaints(answer.output())
                        + "\nCorrect that and run again.");
        return Long.parseLong(megabytes.orElseThrow()) * Units.MB;
    }

    /** Starts the server and waits until it takes connections. */
    public void start(Map<String, String> settings, Placing placing) {
        for (int attempt = 1; ; attempt++) {
            port = files.write(settings);
            Path log = folder().resolve("log");
            log.toFile().delete();
            Child started = files.server(settings)
                    .placed(placing)
                    .logTo(log)
                    .endedBy(Libc.SIGQUIT)
                    .start(journal);
            postmaster = started;
            ending = false;
            Thread.ofVirtual().start(() -> {
                started.process().onExit().join();
                checkNotKilled();
            });
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            while (started.process().isAlive() && System.nanoTime() - deadline < 0) {
                if (Host.LOCAL
                        .read(data().resolve("postmaster.pid").toString())
                        .orElse("")
                        .endsWith("ready")) {
                    return;
                }
                LockSupport.parkNanos(ofMillis(5).toNanos());
            }
            checkNotKilled();
            ending = true;
            started.close();
            Require.that(
                    attempt < PORT_ATTEMPTS && log().contains("Address already in use"),
                    "The server did not start: " + log());
        }
    }

    /** Sets what is done, on any thread, if somebody else kills the postmaster. */
    public void whenKilled(Runnable action) {
        killed = action;
    }

    /** Does that now, if it has been killed. Its clients may notice before Java does. */
    public void checkNotKilled() {
        Child child = postmaster;
        if (child != null
                && !ending
                && !child.pid().alive()
                && child.process().onExit().join().exitValue() == 128 + Libc.SIGKILL) {
            killed.run();
        }
    }

    /** The end of the server's log. */
    public String log() {
        return Configuration.complaints(
                Host.LOCAL.read(folder().resolve("log").toString()).orElse(""));
    }

    public Pid postmaster() {
        return requireNonNull(postmaster).pid();
    }

    public int port() {
        return port;
    }

    public Connection connect() throws SQLException {
        return connect(Map.of());
    }

    /** Connects with further properties of the JDBC driver. */
    public Connection connect(Map<String, String> more) throws SQLException {
        Properties properties = new Properties();
        // A socket that ever had a timeout costs two more system calls for each answer from then on.
        properties.putAll(Map.of(
                "user",
                USER,
                "password",
                password,
                "sslmode",
                "disable",
                "gssEncMode",
                "disable",
                "connectTimeout",
                "0"));
        properties.putAll(more);
        return requireNonNull(new org.postgresql.Driver()
                .connect("jdbc:postgresql://127.0.0.1:" + port + "/" + DATABASE, properties));
    }

    /** One of PostgreSQL's client programs, set to connect to this server. */
    public Command client(Path program) {
        return Command.of(program)
                .in(folder())
                .environment("PGHOST", "127.0.0.1")
                .environment("PGPORT", Integer.toString(port))
                .environment("PGUSER", USER)
                .environment("PGDATABASE", DATABASE)
                .environment("PGPASSWORD", password)
                .environment("PGSSLMODE", "disable")
                .environment("PGGSSENCMODE", "disable")
                .environment("PGCLIENTENCODING", "UTF8");
    }

    /** Runs a script with psql, in which {@code :scale} stands for the scale. */
    public void runScript(String script, int scale, String task) {
        client(installation.program("psql"))
                .with(
                        "--no-psqlrc",
                        "--quiet",
                        "-v",
                        "ON_ERROR_STOP=1",
                        "-v",
                        "scale=" + scale,
                        "-o",
                        "/dev/null",
                        "-f",
                        "-")
                .reading(script)
                .run(journal)
                .orFail(task);
    }

    /** Stops the server with a checkpoint, so that its data can be used again. */
    public void stop() {
        if (postmaster != null) {
            postmaster.pid().signal(Libc.SIGINT);
            boolean stopped = Pid.awaitGone(List.of(postmaster.pid()), PATIENCE)
                    && postmaster.process().onExit().join().exitValue() == 0;
            postmaster.close();
            postmaster = null;
            Require.that(stopped, "The server did not stop cleanly: " + log());
        }
    }

    /** Ends the server at once and removes everything. */
    @Override
    public void close() {
        checkNotKilled();
        ending = true;
        if (postmaster != null) {
            postmaster.close();
        }
        folders.forEach(Journal.Scratch::close);
    }
}

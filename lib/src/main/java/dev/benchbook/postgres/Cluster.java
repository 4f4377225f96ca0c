package dev.benchbook.postgres;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Require;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.process.Account;
import dev.benchbook.process.Affinity;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.process.Watchdog;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Units;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Internal. A private data directory in a scratch directory, and the server that runs on it. The server listens only on
 * loopback and on a socket in a private directory, and its password is kept only in this object.
 */
public final class Cluster implements AutoCloseable {
    public static final String USER = "benchbook";
    public static final String DATABASE = "postgres";

    /** What a user has set for the database is for the load, and must not stop Benchbook's own work or the building of a dataset. */
    public static final String UNHINDERED =
            "-c statement_timeout=0 -c lock_timeout=0 -c idle_in_transaction_session_timeout=0 -c idle_session_timeout=0 -c default_transaction_read_only=off";

    private static final int PORT_ATTEMPTS = 3;
    private static final long FULL_DISK = 32 * Units.MB;

    private final Journal journal;
    private final Installation installation;
    private final List<Journal.Scratch> scratchDirectories = new ArrayList<>();
    private final ServerFiles files;
    private String password = UUID.randomUUID().toString();
    private volatile @Nullable ChildProcess postmaster;
    private @Nullable Path libraries;
    private int port;
    private boolean chosenLocale;
    private @Nullable SessionSettings plainSession;
    private Runnable onKilled = () -> {};
    private volatile boolean stopping;

    private Cluster(Journal journal, Installation installation, Journal.Scratch folder, Journal.Scratch sockets) {
        this.journal = journal;
        this.installation = installation;
        scratchDirectories.addAll(List.of(folder, sockets));
        files = new ServerFiles(folder.path(), sockets.path().resolve("socket"), installation, journal);
    }

    /** Creates the scratch directory, with no data in it yet. */
    public static Cluster create(Journal journal, Installation installation, Path parent) {
        Cluster cluster =
                new Cluster(journal, installation, journal.scratch(parent), journal.scratch(Directories.sockets()));
        makePrivateDirectory(cluster.files.socketDirectory());
        return cluster;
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
        makePrivateDirectory(data());
        // initdb starts the server with its default of huge_pages=try, and must not take pages from a pool.
        run(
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
                                options),
                "make a cluster with initdb");
        setPassword();
    }

    /** Takes the options that initdb made its data with. */
    void madeWith(List<String> options) {
        chosenLocale = options.stream().anyMatch(option -> option.matches("--(encoding|.*locale|lc-).*"));
    }

    /** Whether those name an encoding or a locale. */
    boolean hasChosenLocale() {
        return chosenLocale;
    }

    /** Makes the data equal to a snapshot. */
    public void restore(Path snapshot) {
        orFail(new DataCopy(data(), snapshot).update(journal), "copy the dataset");
        Account.giveToServers(data());
        setPassword();
    }

    /** Syncs the data to disk, so that writeback does not happen during a measurement. */
    public void settle() {
        run(Command.of("sync", "--file-system", data()), "sync the dataset");
    }

    /** Moves the write-ahead log to a scratch directory under another parent. */
    public void moveWal(Path parent) {
        scratchDirectories.add(journal.scratch(parent));
        Path wal = scratchDirectories.getLast().path().resolve("wal");
        Command.of("mv", "-T", data().resolve("pg_wal"), wal).run(journal).orFail("move the write-ahead log");
        Command.of("ln", "-sT", wal, data().resolve("pg_wal"))
                .unprivileged()
                .attempt()
                .orFail("link the write-ahead log");
    }

    /** For data that has come from that cluster. */
    public void usePasswordOf(Cluster origin) {
        password = origin.password;
    }

    static void makePrivateDirectory(Path directory) {
        Command.of("mkdir", "-m", "700", directory).attempt().orFail("make a directory for the server");
        Account.giveToServers(directory);
    }

    private void setPassword() {
        files.write(Map.of(
                "shared_buffers", "2MB", "fsync", "off", "exit_on_error", "on", "log_min_error_statement", "panic"));
        Command.Finished finished = tool("postgres")
                .with("--single", files.options(), DATABASE)
                .reading(Sql.text("set-password").formatted(password))
                .run(journal);
        requireReachable(finished);
        orFail(finished, "start the server on its data. If that is damaged, rebuildDataset() builds it again");
    }

    private void requireReachable(Command.Finished server) {
        if (server.output().contains("Permission denied")) {
            orFail(server, "open the data. The servers' account must be able to reach " + folder().getParent());
        }
    }

    /** Runs a program whose run time grows with the data, under the {@link Watchdog#BULK} timeout. */
    public String run(Command command, String task) {
        return orFail(command.within(Watchdog.BULK).run(journal), task);
    }

    private String orFail(Command.Finished finished, String task) {
        if (finished.status() != 0) {
            requireRoom(finished.output());
        }
        return finished.orFail(task);
    }

    /** Throws a disk-full error if this failure message, or the free space, indicates a full disk. */
    public void requireRoom(String message) {
        Require.that(
                !message.contains("No space left on device") && Directories.space(folder()) > FULL_DISK,
                folder().getParent() + " is full. Finished rounds are kept. Make room there, or name another folder in"
                        + " BENCHBOOK_SCRATCH; run() then finishes this run.");
    }

    Command tool(String name) {
        return Command.of(installation.program(name)).unprivileged();
    }

    /** Puts the server module where the server finds it. */
    public void provideModule() {
        files.provideModule();
    }

    /**
     * Puts a library where the server finds it, and returns what to load it as. It is kept in the scratch directory even if the data is not, as
     * a RAM drive often allows no programs. Throws if that allows none either.
     */
    public String provide(Path library, String name) {
        if (libraries == null) {
            scratchDirectories.add(journal.scratch(Directories.scratch()));
            libraries = scratchDirectories.getLast().path();
        }
        return files.link(library, libraries.resolve(name + ".so"));
    }

    /** The bytes of shared memory that the server would allocate with these settings. Throws if it rejects them. */
    public long sharedMemory(Map<String, String> settings) {
        files.write(settings);
        Command.Finished answer = tool("postgres")
                .with("-C", "shared_memory_size", files.options())
                .run(journal);
        requireReachable(answer);
        Optional<String> megabytes =
                answer.output().lines().filter(line -> line.matches("\\d+")).findFirst();
        Require.that(
                answer.status() == 0 && megabytes.isPresent(),
                "PostgreSQL refuses the settings: " + Configuration.complaints(answer.output())
                        + "\nCorrect that and run again.");
        return Long.parseLong(megabytes.orElseThrow()) * Units.MB;
    }

    /** Starts the server and waits until it takes connections. */
    public void start(Map<String, String> settings, Affinity affinity) {
        start(settings, affinity, List.of(), Map.of());
    }

    /** The same, with an argv prefix and environment variables. */
    public void start(
            Map<String, String> settings, Affinity affinity, List<String> argvPrefix, Map<String, String> environment) {
        for (int attempt = 1; ; attempt++) {
            port = files.write(settings);
            plainSession = null;
            Path log = folder().resolve("log");
            log.toFile().delete();
            ChildProcess started = files.server(settings, argvPrefix, environment)
                    .withAffinity(affinity)
                    .logTo(log)
                    .endedBy(Libc.SIGQUIT)
                    .start(journal);
            postmaster = started;
            stopping = false;
            Thread.ofVirtual().start(() -> {
                started.process().onExit().join();
                checkNotKilled();
            });
            long deadline = System.nanoTime() + Watchdog.STEP.toNanos();
            while (started.process().isAlive() && System.nanoTime() - deadline < 0) {
                if (QuietFiles.read(data().resolve("postmaster.pid")).orElse("").endsWith("ready")) {
                    return;
                }
                LockSupport.parkNanos(ofMillis(5).toNanos());
            }
            checkNotKilled();
            stopping = true;
            started.close();
            requireRoom(log());
            Require.that(
                    attempt < PORT_ATTEMPTS && log().contains("Address already in use"),
                    "The server did not start: " + log());
        }
    }

    /** Sets the action to run, on any thread, if another process kills the postmaster. */
    public void whenKilled(Runnable action) {
        onKilled = action;
    }

    /**
     * Runs the {@link #whenKilled} action now if the postmaster has been killed. Its clients may notice before Java
     * does.
     */
    public void checkNotKilled() {
        ChildProcess child = postmaster;
        if (child != null
                && !stopping
                && !child.pid().alive()
                && child.process().onExit().join().exitValue() == 128 + Libc.SIGKILL) {
            onKilled.run();
        }
    }

    /** The end of the server's log. */
    public String log() {
        return Configuration.complaints(QuietFiles.read(folder().resolve("log")).orElse(""));
    }

    public Pid postmaster() {
        return requireNonNull(postmaster).pid();
    }

    public int port() {
        return port;
    }

    public Endpoint endpoint(Transport transport) {
        return new Endpoint(transport, files.socketDirectory(), port, password);
    }

    /** A connection for Benchbook's own queries, with a socket timeout. */
    public Connection connect() throws SQLException {
        return endpoint(Transport.TCP)
                .connect(Map.of("options", UNHINDERED, "socketTimeout", Long.toString(Watchdog.STEP.toSeconds())));
    }

    /** One of PostgreSQL's client programs, set to connect to this server. */
    public Command client(Path program, Transport transport) {
        return endpoint(transport).client(program).in(folder());
    }

    /** Runs a script with psql, in which {@code :scale} stands for the scale. */
    public void runScript(String script, int scale, String task) {
        run(
                psql(Transport.UNIX, Map.of("scale", Integer.toString(scale)))
                        .environment("PGOPTIONS", UNHINDERED)
                        .with("--quiet", "-o", "/dev/null", "-f", "-")
                        .reading(script),
                task);
    }

    /** psql with these variables, set to stop at an error. */
    public Command psql(Transport transport, Map<String, String> variables) {
        return psql(installation.program("psql"), transport, variables);
    }

    /** The same, with the psql of another build. */
    public Command psql(Path program, Transport transport, Map<String, String> variables) {
        return client(program, transport)
                .with(
                        "--no-psqlrc",
                        "--set=ON_ERROR_STOP=1",
                        variables.entrySet().stream()
                                .map(variable -> "--set=" + variable.getKey() + "=" + variable.getValue())
                                .toList());
    }

    /** The initial settings of a pgbench or psql session. Cached until the server is restarted. */
    public SessionSettings plainSession() {
        if (plainSession == null) {
            plainSession = SessionSettings.ofNewSession(this, Transport.UNIX);
        }
        return plainSession;
    }

    /** Stops the server with a checkpoint, so that its data can be used again. */
    public void stop() {
        if (postmaster != null) {
            postmaster.pid().signal(Libc.SIGINT);
            boolean stopped = Pid.awaitGone(List.of(postmaster.pid()), Watchdog.STEP)
                    && postmaster.process().onExit().join().exitValue() == 0;
            postmaster.close();
            postmaster = null;
            Require.that(stopped, "The server did not stop cleanly: " + log());
        }
    }

    /** Stops the server immediately. Returns whether it was running, so that none of its processes can be left. */
    public boolean kill() {
        checkNotKilled();
        stopping = true;
        ChildProcess child = postmaster;
        boolean running = child != null && child.pid().alive();
        if (child != null) {
            child.close();
        }
        return running;
    }

    /** Stops the server immediately and removes its directories. */
    @Override
    public void close() {
        kill();
        scratchDirectories.forEach(Journal.Scratch::close);
    }
}

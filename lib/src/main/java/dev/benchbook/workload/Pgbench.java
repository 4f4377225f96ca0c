package dev.benchbook.workload;

import dev.benchbook.failure.Require;
import dev.benchbook.load.transactions.Scripts;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.model.workload.Transactions.Driver;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.text.TextFiles;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The real pgbench as a workload. Under slices it is frozen together with its server, and its figures are corrected for that time. */
public final class Pgbench extends Workload {
    private Pgbench(WorkloadSpec spec) {
        super(spec);
    }

    /** The built-in select-only script, {@code pgbench -S}. */
    public static Pgbench selectOnly() {
        return new Pgbench(Scripts.builtIn(Driver.PGBENCH, Scripts.SELECT_ONLY));
    }

    /** The built-in simple-update script, {@code pgbench -N}. */
    public static Pgbench simpleUpdate() {
        return new Pgbench(Scripts.builtIn(Driver.PGBENCH, Scripts.SIMPLE_UPDATE));
    }

    /** The built-in TPC-B-like script, pgbench's default. */
    public static Pgbench tpcb() {
        return new Pgbench(Scripts.builtIn(Driver.PGBENCH, Scripts.TPCB));
    }

    /** A script of your own, as text. pgbench's tables are made if it or the set-up SQL names one. */
    public static Pgbench script(String text) {
        return new Pgbench(Scripts.custom(Driver.PGBENCH, text));
    }

    /** A script of your own, read from a file now. */
    public static Pgbench script(Path file) {
        return script(TextFiles.readNamed(file));
    }

    /** Scripts that are chosen at random by their {@link #weight}. Set scale and clients on the mix. */
    public static Pgbench mix(Pgbench first, Pgbench... others) {
        return new Pgbench(Scripts.mix(Stream.concat(Stream.of(first), Stream.of(others))
                .map(Workload::spec)
                .toList()));
    }

    /** This script's weight in a mix; 1 unless set. */
    public Pgbench weight(int weight) {
        return new Pgbench(Scripts.weighted(spec, weight));
    }

    /** SQL that psql runs once, when the dataset is built. In it, {@code :scale} is the scale. */
    public Pgbench setup(String sql) {
        return new Pgbench(((Transactions) spec).withData(data -> data.withSql(sql)));
    }

    /** A psql script or a dump of pg_dump, in any format, that the dataset is built from. Set-ups run in the order of the calls, but dumps first. */
    public Pgbench setup(Path file) {
        return new Pgbench(((Transactions) spec).withData(data -> data.withFile(file)));
    }

    /** A variable for the scripts and the set-up SQL, {@code -D}. {@code sweep(name, ...)} then varies it. */
    public Pgbench param(String name, Object value) {
        return new Pgbench(((Transactions) spec).withParameter(name, value));
    }

    /** The scale factor: 100,000 accounts and about 15 MB for each unit. 1 unless set. */
    public Pgbench scale(int scale) {
        return new Pgbench(spec.with("scale", scale));
    }

    /** Splits pgbench's accounts into partitions, by "range" or by "hash". {@code sweep("partitions", ...)} varies their number. */
    public Pgbench partitions(int count, String method) {
        Transactions own = (Transactions) spec;
        return new Pgbench(own.withTables(own.tableOptions().withPartitions(count, method)));
    }

    /** The fillfactor of pgbench's tables, in percent. 100 unless set. */
    public Pgbench fillfactor(int percent) {
        return new Pgbench(spec.with("fillfactor", percent));
    }

    /** The number of connections, {@code -c}. 1 unless set. */
    public Pgbench clients(int clients) {
        return new Pgbench(spec.with("clients", clients));
    }

    /** pgbench's threads, {@code -j}. Unless set, one for each client, up to the number of CPUs. */
    public Pgbench threads(int threads) {
        return new Pgbench(spec.with("threads", threads));
    }

    /** {@code -M}: "simple" (unless set), "extended" or "prepared". */
    public Pgbench protocol(String protocol) {
        return new Pgbench(spec.with("protocol", protocol));
    }

    /** Measures this many transactions per client, {@code -t}, in place of the experiment's duration. */
    public Pgbench transactions(long perClient) {
        Require.atLeast(1, perClient, "transactions");
        return new Pgbench(spec.with("transactions", perClient));
    }

    /** Starts this many transactions a second over all clients, {@code -R}. */
    public Pgbench rate(double perSecond) {
        return new Pgbench(spec.with("rate", perSecond));
    }

    /** Makes a new connection for each transaction, {@code -C}. */
    public Pgbench reconnect() {
        return new Pgbench(spec.with("reconnect", true));
    }

    /** The maximum attempts at a transaction that hits a deadlock or a serialisation failure. 1 unless set. */
    public Pgbench maxTries(int tries) {
        return new Pgbench(spec.with("maxTries", tries));
    }

    /** How the clients reach the server: "unix" (unless set) for a Unix socket, or "tcp" for loopback. */
    public Pgbench transport(String transport) {
        return new Pgbench(spec.with("transport", transport));
    }
}

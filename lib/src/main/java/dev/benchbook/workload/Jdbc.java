package dev.benchbook.workload;

import dev.benchbook.load.script.Script;
import dev.benchbook.load.transactions.Scripts;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.model.workload.Transactions.Driver;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.text.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Workloads that Benchbook drives itself, over JDBC. They record every latency. */
public final class Jdbc extends Workload {
    private Jdbc(WorkloadSpec spec) {
        super(spec);
    }

    /** Reads one account at random: the schema and statement of {@code pgbench -S}. */
    public static Jdbc selectOnly() {
        return new Jdbc(Scripts.builtIn(Driver.JDBC, Scripts.SELECT_ONLY));
    }

    /** Updates one account: the schema and statements of {@code pgbench -N}. */
    public static Jdbc simpleUpdate() {
        return new Jdbc(Scripts.builtIn(Driver.JDBC, Scripts.SIMPLE_UPDATE));
    }

    /** Updates an account, a teller and a branch: pgbench's TPC-B-like default. */
    public static Jdbc tpcb() {
        return new Jdbc(Scripts.builtIn(Driver.JDBC, Scripts.TPCB));
    }

    /**
     * A TPC-C-like load: all five transactions in the standard mix and skew, with no think time. The scale is the
     * number of warehouses, of about 100 MB each. Its headline is {@code nopm}, new orders a minute.
     */
    public static Jdbc tpcc() {
        return new Jdbc(Scripts.of(Driver.JDBC, List.of())).maxTries(10);
    }

    /**
     * A script of your own, in pgbench's language: SQL, and {@code \set} with arithmetic and the functions random,
     * random_gaussian and random_zipfian. pgbench's tables are made if it or the set-up SQL names one.
     */
    public static Jdbc script(String text) {
        return script(text, Map.of());
    }

    /** A script with variables that it does not set itself, as with pgbench's {@code -D}. {@code sweep(name, ...)} varies one. */
    public static Jdbc script(String text, Map<String, ? extends Number> parameters) {
        Transactions spec = Scripts.custom(Driver.JDBC, text);
        for (Map.Entry<String, ? extends Number> parameter : parameters.entrySet()) {
            spec = spec.withParameter(parameter.getKey(), parameter.getValue());
        }
        Script.parse(text, parameters.keySet());
        return new Jdbc(spec);
    }

    /** A script of your own, read from a file now. */
    public static Jdbc script(Path file) {
        return script(TextFiles.readNamed(file));
    }

    /** Scripts that are chosen at random by their {@link #weight}. Set scale and clients on the mix. */
    public static Jdbc mix(Jdbc first, Jdbc... others) {
        return new Jdbc(Scripts.mix(Stream.concat(Stream.of(first), Stream.of(others))
                .map(Workload::spec)
                .toList()));
    }

    /** This script's weight in a mix; 1 unless set. */
    public Jdbc weight(int weight) {
        return new Jdbc(Scripts.weighted(spec, weight));
    }

    /** SQL that psql runs once, when the dataset is built. In it, {@code :scale} is the scale. */
    public Jdbc setup(String sql) {
        return new Jdbc(((Transactions) spec).withData(data -> data.withSql(sql)));
    }

    /** A psql script or a dump of pg_dump, in any format, that the dataset is built from. Set-ups run in the order of the calls, but dumps first. */
    public Jdbc setup(Path file) {
        return new Jdbc(((Transactions) spec).withData(data -> data.withFile(file)));
    }

    /** The scale factor: 100,000 accounts and about 15 MB for each unit, or for tpcc a warehouse. 1 unless set. */
    public Jdbc scale(int scale) {
        return new Jdbc(spec.with("scale", scale));
    }

    /** Splits pgbench's accounts into partitions, by "range" or by "hash". {@code sweep("partitions", ...)} varies their number. */
    public Jdbc partitions(int count, String method) {
        Transactions own = (Transactions) spec;
        return new Jdbc(own.withTables(own.tableOptions().withPartitions(count, method)));
    }

    /** The fillfactor of pgbench's tables, in percent. 100 unless set. */
    public Jdbc fillfactor(int percent) {
        return new Jdbc(spec.with("fillfactor", percent));
    }

    /** The number of connections, each with a thread. 1 unless set. */
    public Jdbc clients(int clients) {
        return new Jdbc(spec.with("clients", clients));
    }

    /**
     * Starts this many transactions a second over all clients, at random times, and measures latency from each one's
     * scheduled start. Unless set, each client starts the next as soon as one ends.
     */
    public Jdbc rate(double perSecond) {
        return new Jdbc(spec.with("rate", perSecond));
    }

    /** "prepared" (unless set), "extended" or "simple", as in pgbench. */
    public Jdbc protocol(String protocol) {
        return new Jdbc(spec.with("protocol", protocol));
    }

    /**
     * The maximum attempts at a transaction that hits a deadlock or a serialisation failure. 1 unless set; 10 for tpcc.
     */
    public Jdbc maxTries(int tries) {
        return new Jdbc(spec.with("maxTries", tries));
    }

    /** How the clients reach the server: "unix" (unless set) for a Unix socket, or "tcp" for loopback. */
    public Jdbc transport(String transport) {
        return new Jdbc(spec.with("transport", transport));
    }
}

package dev.benchbook.model;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Internal. Clients that run transactions on a server. The nested records are flattened in JSON.
 *
 * @param scripts none for the TPC-C-like mix
 */
public record Transactions(
        Driver driver,
        List<Script> scripts,
        @JsonUnwrapped DataSpec data,
        @JsonUnwrapped Clients client,
        @JsonUnwrapped PgbenchOptions pgbench)
        implements WorkloadSpec {
    public enum Driver {
        PGBENCH,
        JDBC
    }

    /** How statements are sent, as pgbench's option -M names it. */
    public enum Protocol {
        SIMPLE,
        EXTENDED,
        PREPARED;

        @JsonCreator
        static Protocol named(String name) {
            return Stream.of(values())
                    .filter(protocol -> protocol.toString().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new BenchbookException(
                            "There is no protocol \"" + name + "\". Choose simple, extended or prepared."));
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A script in pgbench's language. */
    public record Script(String name, String text, int weight) {
        /** The name of a script that is not one of pgbench's built-in ones. */
        public static final String CUSTOM = "script";

        public Script {
            Require.atLeast(1, weight, "weight");
        }

        @JsonIgnore
        public boolean isCustom() {
            return name.equals(CUSTOM);
        }
    }

    /**
     * The connections.
     *
     * @param rate transactions a second over all clients; 0 for a closed loop
     */
    public record Clients(
            @JsonProperty("clients") int count, Protocol protocol, double rate, int maxTries, Transport transport) {
        public Clients {
            transport = Transport.stored(transport);
            Require.atLeast(1, count, "clients");
            Require.atLeast(1, maxTries, "maxTries");
            Require.that(
                    rate >= 0 && Double.isFinite(rate),
                    "rate is " + rate + ". Give transactions a second, or 0 for no limit.");
        }

        public boolean paced() {
            return rate > 0;
        }
    }

    /**
     * Options that only pgbench supports.
     *
     * @param threads 0 leaves the choice to the worker
     * @param transactions for each client, in place of a duration; 0 for the duration
     */
    public record PgbenchOptions(int threads, long transactions, boolean reconnect) {
        public static final PgbenchOptions NONE = new PgbenchOptions(0, 0, false);

        public PgbenchOptions {
            Require.atLeast(0, threads, "threads");
            Require.atLeast(0, transactions, "transactions");
        }
    }

    public Transactions {
        Require.that(
                driver == Driver.PGBENCH || pgbench.equals(PgbenchOptions.NONE),
                "threads, transactions and reconnect belong to Pgbench workloads. Use one of those.");
    }

    public Transactions withSetupFile(Path file) {
        return new Transactions(driver, scripts, data.withFile(file), client, pgbench);
    }

    @JsonIgnore
    public boolean isTpcc() {
        return scripts.isEmpty();
    }

    @Override
    public boolean fixedWork() {
        return pgbench.transactions() > 0;
    }

    @Override
    public String describe() {
        return (isTpcc() ? "TPC-C-like" : scripts.stream().map(Script::name).collect(joining(" + ")))
                + " by " + (driver == Driver.JDBC ? "JDBC" : "pgbench") + ", scale " + data.scale() + ", "
                + client.count()
                + (client.count() == 1 ? " client" : " clients")
                + (client.paced() ? ", at " + Units.figure(client.rate()) + " a second" : "") + ", "
                + client.transport().describe();
    }
}

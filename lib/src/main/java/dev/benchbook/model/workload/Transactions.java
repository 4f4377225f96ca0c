package dev.benchbook.model.workload;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Resources;
import dev.benchbook.text.Secrets;
import dev.benchbook.text.Units;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Clients that run transactions on a server. The nested records are flattened in JSON.
 *
 * @param scripts none for the TPC-C-like mix
 * @param parameters the variables that every script starts with
 * @param tables absent for pgbench's defaults
 */
public record Transactions(
        Driver driver,
        List<Script> scripts,
        @JsonUnwrapped DataSpec data,
        @JsonUnwrapped Clients client,
        @JsonUnwrapped PgbenchOptions pgbench,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> parameters,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable PgbenchTables tables)
        implements WorkloadSpec {
    private static final List<String> SWEPT = List.of(
            "scale",
            "partitions",
            "fillfactor",
            "clients",
            "threads",
            "protocol",
            "transport",
            "transactions",
            "rate",
            "reconnect",
            "maxTries");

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

        /** One of select-only, simple-update and tpcb-like. */
        public static Script builtIn(String name) {
            return new Script(name, Resources.text(Transactions.class, name + ".sql"), 1);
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

        /** Arrivals are random, so a trial of few transactions may fall short of the rate by chance. */
        public boolean missesRate(double tps, double transactions) {
            return paced() && tps < rate * (0.98 - 4 / Math.sqrt(transactions));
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
        parameters = Collections.unmodifiableMap(new TreeMap<>(requireNonNullElse(parameters, Map.of())));
        parameters.forEach((name, value) -> {
            Require.that(
                    name.matches("[A-Za-z_]\\w*") && !value.isEmpty() && value.indexOf(0) < 0,
                    "\"" + name
                            + "\" cannot name a parameter, or its value is empty or has a NUL character. Use letters, digits and underscores.");
            Require.that(
                    driver == Driver.PGBENCH || value.matches("‹.*›|-?\\d{1,18}|-?\\d+\\.\\d+(E-?\\d+)?"),
                    "The parameter " + name + " is " + value + ". Give a number, or use Pgbench.script.");
        });
        tables = PgbenchTables.PLAIN.equals(tables) ? null : tables;
    }

    public PgbenchTables tableOptions() {
        return requireNonNullElse(tables, PgbenchTables.PLAIN);
    }

    public Transactions withTables(PgbenchTables other) {
        return new Transactions(driver, scripts, data, client, pgbench, parameters, other);
    }

    public Transactions withParameter(String name, Object value) {
        if (name.equals("scale")) {
            return (Transactions) with(name, whole(name, value));
        }
        Map<String, String> more = new TreeMap<>(parameters);
        more.put(name, value.toString());
        return new Transactions(driver, scripts, data, client, pgbench, more, tables);
    }

    @Override
    public List<String> sweepNames() {
        return Stream.concat(SWEPT.stream(), parameters.keySet().stream()).toList();
    }

    /** The workload's own fields come before a script's parameter of the same name. */
    @Override
    public WorkloadSpec swept(String name, Object value) {
        return parameters.containsKey(name) && !SWEPT.contains(name)
                ? withParameter(name, value)
                : WorkloadSpec.super.swept(name, value);
    }

    @Override
    public WorkloadSpec with(String name, Object value) {
        PgbenchTables now = tableOptions();
        return switch (name) {
            case "partitions" -> withTables(new PgbenchTables(whole(name, value), now.hash(), now.fillfactor()));
            case "fillfactor" -> withTables(new PgbenchTables(now.partitions(), now.hash(), whole(name, value)));
            default -> WorkloadSpec.super.with(name, value);
        };
    }

    private static int whole(String name, Object value) {
        Require.that(
                value.toString().matches("-?\\d{1,9}"),
                value + " is not a value for " + name + ". Give a whole number.");
        return Integer.parseInt(value.toString());
    }

    public Transactions withData(UnaryOperator<DataSpec> change) {
        return new Transactions(driver, scripts, change.apply(data), client, pgbench, parameters, tables);
    }

    @JsonIgnore
    public boolean isTpcc() {
        return scripts.isEmpty();
    }

    @Override
    public boolean paced() {
        return client.paced();
    }

    @Override
    public boolean fixedWork() {
        return pgbench.transactions() > 0;
    }

    @Override
    public String describe() {
        return (isTpcc() ? "TPC-C-like" : scripts.stream().map(Script::name).collect(joining(" + ")))
                + " by " + (driver == Driver.JDBC ? "JDBC" : "pgbench") + ", scale " + data.scale()
                + tableOptions().describe()
                + parameters.entrySet().stream()
                        .map(parameter -> ", " + parameter.getKey() + "="
                                + Secrets.value(parameter.getKey(), parameter.getValue()))
                        .collect(joining())
                + ", "
                + client.count()
                + (client.count() == 1 ? " client" : " clients")
                + (client.paced() ? ", at " + Units.figure(client.rate()) + " a second" : "") + ", "
                + client.transport().describe();
    }
}

package dev.benchbook.system.postgres;

import dev.benchbook.model.run.Readings;
import dev.benchbook.postgres.Sql;
import dev.benchbook.system.RunningServer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The server's statistics views. */
record PostgresStatistics(SqlServer server) implements RunningServer.Statistics {
    private static final int FIRST_WITH_IO = 16;

    @Override
    public Map<String, Double> read() {
        // Otherwise this connection's own prewarming would be counted late.
        Sql.rows(server.connection(), Sql.text("flush-statistics"));
        Map<String, Double> counters = new HashMap<>();
        Sql.pairs(
                        server.connection(),
                        Sql.text(server.cluster().installation().major() >= 17 ? "counters" : "counters-before-17"))
                .forEach((name, value) -> counters.put(name, Double.valueOf(value)));
        if (server.cluster().installation().major() >= FIRST_WITH_IO) {
            Sql.pairs(server.connection(), Sql.text("io-counters"))
                    .forEach((name, value) -> counters.put(name, Double.valueOf(value)));
        }
        return counters;
    }

    @Override
    public void add(ToDoubleFunction<String> growth, double transactions, Readings.Builder readings) {
        double hits = growth.applyAsDouble("hits");
        readings.gain("buffer_hits", "%", 100 * hits / (hits + growth.applyAsDouble("reads")))
                .cost("wal", "bytes per transaction", growth.applyAsDouble("wal") / transactions)
                .cost("checkpoints", "checkpoints", growth.applyAsDouble("checkpoints"));
        Stream.of("io_reads", "io_writes", "io_backend_writes", "io_extends", "io_evictions", "io_fsyncs")
                .forEach(name -> readings.cost(name, "per transaction", growth.applyAsDouble(name) / transactions));
    }

    @Override
    public boolean wrote(ToDoubleFunction<String> growth, double transactions) {
        return growth.applyAsDouble("wal") >= transactions;
    }
}

package dev.benchbook.probe;

import static java.util.Objects.requireNonNull;

import dev.benchbook.model.LoadTotals;
import dev.benchbook.model.Readings;
import dev.benchbook.postgres.Sql;
import java.sql.Connection;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Internal. What the server module counted while it called a free space map. */
public final class FreeSpaceProbe implements Probe {
    private final Connection connection;
    private final boolean old;
    private Map<String, String> before = Map.of();

    public FreeSpaceProbe(Connection connection, boolean old) {
        this.connection = connection;
        this.old = old;
    }

    @Override
    public void beginMeasuring() {
        before = Sql.pairs(connection, Sql.text("free-space-counters"));
    }

    @Override
    public boolean leads() {
        return true;
    }

    @Override
    public Readings end(Readings soFar, LoadTotals load) {
        Map<String, String> after = Sql.pairs(connection, Sql.text("free-space-counters"));
        ToDoubleFunction<String> grown = name -> Double.parseDouble(requireNonNull(after.get(name)))
                - Double.parseDouble(requireNonNull(before.get(name)));
        double calls = grown.applyAsDouble("calls");
        Readings.Builder readings = new Readings.Builder("workload")
                .gain(
                        "calls",
                        "calls/s",
                        soFar.metric("tps").orElseThrow().value() * calls / grown.applyAsDouble("batches"))
                .cost("misses", "% of calls", 100 * grown.applyAsDouble("misses") / calls)
                .cost("lock_waits", "per 1000 calls", 1000 * grown.applyAsDouble("sleeps") / calls);
        if (old) {
            readings.cost("scanned", "entries per call", grown.applyAsDouble("scanned") / calls)
                    .warn(
                            "re-implementation",
                            "The pre-8.4 map is a re-implementation inside today's server, not the original code.");
        }
        return readings.build();
    }
}

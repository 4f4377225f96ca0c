package dev.benchbook.probe;

import static java.util.Objects.requireNonNull;

import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.postgres.Sql;
import java.sql.Connection;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Internal. Reads the server module's counters of free space map calls. */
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
        ToDoubleFunction<String> delta = name -> Double.parseDouble(requireNonNull(after.get(name)))
                - Double.parseDouble(requireNonNull(before.get(name)));
        double calls = delta.applyAsDouble("calls");
        Readings.Builder readings = new Readings.Builder("workload")
                .gain(
                        "calls",
                        "calls/s",
                        soFar.metric("tps").orElseThrow().value() * calls / delta.applyAsDouble("batches"))
                .cost("misses", "% of calls", 100 * delta.applyAsDouble("misses") / calls)
                .cost("lock_waits", "per 1000 calls", 1000 * delta.applyAsDouble("sleeps") / calls);
        if (old) {
            readings.cost("scanned", "entries per call", delta.applyAsDouble("scanned") / calls);
        }
        return readings.build();
    }
}

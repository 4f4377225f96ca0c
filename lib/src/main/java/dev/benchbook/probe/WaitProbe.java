package dev.benchbook.probe;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.postgres.Sql;
import dev.benchbook.system.Instance;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.postgres.SqlServer;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Samples the wait events of the clients' backends while their variant runs. */
final class WaitProbe implements Probe {
    private static final long MEAN_GAP_NANOS = 10_000_000;
    private static final List<String> TYPES = List.of("CPU", "Client", "LWLock", "Lock", "IO");

    private final Connection connection;
    private final Map<String, Long> samples = new ConcurrentHashMap<>();
    private final Thread sampler = Thread.ofPlatform().daemon().unstarted(this::sample);

    /** Counts resumes and pauses, so it is odd while the variant runs. A sample that spans a change is dropped. */
    private final AtomicLong changes = new AtomicLong();

    private final AtomicLong looks = new AtomicLong();
    private volatile boolean closed;
    private volatile @Nullable String failure;

    WaitProbe(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void beginMeasuring() {
        sampler.start();
    }

    @Override
    public void resume() {
        changes.updateAndGet(count -> count | 1);
    }

    @Override
    public void pause() {
        changes.updateAndGet(count -> count + count % 2);
    }

    private void sample() {
        String query = Sql.text("wait-events");
        try {
            while (!closed) {
                LockSupport.parkNanos(ThreadLocalRandom.current()
                        .nextLong(2 * MEAN_GAP_NANOS)); // random, to avoid aliasing with the load
                long before = changes.get();
                Map<String, String> seen = before % 2 == 1 ? Sql.pairs(connection, query) : Map.of();
                if (changes.get() == before && before % 2 == 1) {
                    looks.incrementAndGet();
                    seen.forEach((event, count) -> samples.merge(event, Long.valueOf(count), Long::sum));
                }
            }
        } catch (BenchbookException e) {
            failure = e.getMessage();
        }
    }

    @Override
    public void close() {
        closed = true;
    }

    @Override
    public Readings end(Readings soFar, LoadTotals load) {
        close();
        Readings.Builder readings = new Readings.Builder("waits");
        Map<String, Long> seen = new TreeMap<>(samples);
        double all = (double) seen.values().stream().mapToLong(Long::longValue).sum();
        if (failure != null || all == 0) {
            return readings.unavailable(requireNonNullElse(failure, "It took no sample. Measure for longer."))
                    .build();
        }
        seen.forEach((event, count) -> readings.tally(event, 100 * count / all));
        readings.gain("wait_samples", "samples", all)
                .cost(
                        "session_time",
                        "µs per transaction",
                        1e6 * all / (double) looks.get() * load.seconds() / load.transactions());
        for (String type : TYPES) {
            double share = 100
                    * seen.entrySet().stream()
                            .filter(event -> event.getKey().split(":")[0].equals(type))
                            .mapToLong(Map.Entry::getValue)
                            .sum()
                    / all;
            if (type.equals("CPU")) {
                readings.gain("not_waiting", "% of samples", share);
            } else {
                readings.cost("wait_" + type.toLowerCase(Locale.ROOT), "% of samples", share);
            }
        }
        return readings.build();
    }

    static final class Kind implements ProbeKind {
        @Override
        public void check(SystemUnderTest system) {
            ProbeKind.postgres(system);
        }

        @Override
        public Probe attach(Instance instance, Host host, Journal journal, VariantClock clock) {
            return new WaitProbe(instance.capabilities().get(SqlServer.class).connection());
        }
    }
}

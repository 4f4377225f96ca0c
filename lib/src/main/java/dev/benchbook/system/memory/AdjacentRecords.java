package dev.benchbook.system.memory;

import static java.time.Duration.ofMillis;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Host;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.process.Affinity;
import dev.benchbook.system.PageKind;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each thread adds to the fields of its own record. No two touch the same byte. */
final class AdjacentRecords implements Microbenchmark {
    private static final VarHandle FIELD = ValueLayout.JAVA_LONG.varHandle();
    private static final int UPDATES_PER_BATCH = 1 << 10;

    private final WorkloadSpec.Records spec;
    private final Host host;
    private final long first;
    private final int[] fields;
    private final List<Updater> updaters = new ArrayList<>();

    private AdjacentRecords(Host host, WorkloadSpec.Records spec, long first) {
        this.host = host;
        this.spec = spec;
        this.first = first;
        fields = (spec.fields().isEmpty() ? Stream.of(0, spec.stride() - Long.BYTES) : spec.fields().stream())
                .mapToInt(Integer::intValue)
                .toArray();
    }

    static AdjacentRecords start(Host host, WorkloadSpec.Records spec, PageKind pages) {
        AdjacentRecords records = new AdjacentRecords(
                host, spec, MemoryRegion.mmap(host, spec.bytes(), pages, false).address() + spec.offset());
        records.addUpdaters();
        return records;
    }

    private void addUpdaters() {
        // So that it is fully compiled, however short the warm-up.
        for (int i = 0; i < 100_000; i++) {
            update(first, 16);
        }
        List<Integer> cpus = host.cpus();
        IntStream.range(0, spec.threads()).forEach(number -> {
            ExecutorService thread = Executors.newSingleThreadExecutor(
                    Thread.ofPlatform().daemon().factory());
            updaters.add(new Updater(
                    number, thread, join(CompletableFuture.supplyAsync(() -> pin(number, cpus.get(number)), thread))));
        });
    }

    /** One pinned thread and its counts. */
    private final class Updater {
        private final ExecutorService thread;
        private final long record;
        private final Evidence pinned;
        private final BatchTimes times = new BatchTimes();
        private long updates;

        Updater(int number, ExecutorService thread, Evidence pinned) {
            this.thread = thread;
            this.pinned = pinned;
            record = first + (long) number * spec.stride();
        }

        /** A thread that runs alone is many times as fast, so updates count only while all threads are running. */
        void run(long nanos, AtomicInteger starting, AtomicInteger counting) {
            long done = 0;
            starting.decrementAndGet();
            for (; starting.get() > 0; done += UPDATES_PER_BATCH) {
                update(record, UPDATES_PER_BATCH);
            }
            long began = System.nanoTime();
            long now = began;
            do {
                long before = now;
                update(record, UPDATES_PER_BATCH);
                done += UPDATES_PER_BATCH;
                now = System.nanoTime();
                times.add(now - before);
            } while (now - began < nanos);
            counting.decrementAndGet();
            for (; counting.get() > 0; done += UPDATES_PER_BATCH) {
                update(record, UPDATES_PER_BATCH);
            }
            updates += done;
            times.endSlice();
        }
    }

    private static <T> T join(CompletableFuture<T> task) {
        try {
            return task.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof Unavailable refusal ? refusal : e;
        }
    }

    @Override
    public long operations() {
        return updaters.stream().mapToLong(updater -> updater.updates).sum();
    }

    @Override
    public long address() {
        return first;
    }

    private void update(long record, int times) {
        for (int i = 0; i < times; i++) {
            for (int field : fields) {
                long _ = (long) FIELD.getAndAdd(MemoryRegion.ALL, record + field, 1L);
            }
        }
    }

    @Override
    public void run(long nanos, boolean slice) {
        AtomicInteger starting = new AtomicInteger(updaters.size());
        AtomicInteger counting = new AtomicInteger(updaters.size());
        CompletableFuture.allOf(updaters.stream()
                        .map(updater -> CompletableFuture.runAsync(
                                () -> updater.run(nanos, starting, counting), updater.thread))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    @Override
    public void reset() {
        for (Updater updater : updaters) {
            updater.updates = 0;
            updater.times.reset();
        }
    }

    @Override
    public Duration shortestSlice() {
        return ofMillis(5);
    }

    @Override
    public Readings readings() {
        double rate = updaters.stream()
                .mapToDouble(updater -> UPDATES_PER_BATCH * updater.times.batchesPerSecond())
                .sum();
        return new Readings.Builder("workload")
                .gain("updates", "millions/s", rate / 1e6)
                .gain("tps", "updates/s", rate)
                .build();
    }

    private Evidence pin(int number, int cpu) {
        Affinity.pin(List.of(cpu));
        String allowed =
                host.field("/proc/thread-self/status", "Cpus_allowed_list").orElse("");
        return Evidence.of(
                "thread " + number, "on CPU " + cpu, "on CPU " + allowed, allowed.equals(Integer.toString(cpu)));
    }

    @Override
    public List<Evidence> evidence() {
        int line = host.cacheLine();
        return Stream.concat(
                        Stream.of(Evidence.of(
                                "first record",
                                spec.offset() % line + " mod " + line,
                                first % line + " mod " + line,
                                first % line == spec.offset() % line)),
                        updaters.stream().map(updater -> updater.pinned))
                .toList();
    }
}

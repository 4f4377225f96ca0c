package dev.benchbook.workload.memory;

import dev.benchbook.host.Host;
import dev.benchbook.model.Evidence;
import dev.benchbook.model.Readings;
import dev.benchbook.model.TreatmentSpec.Pages;
import dev.benchbook.model.Unavailable;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.process.Affinity;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each thread adds to the fields of its own record. No two touch the same byte. */
final class AdjacentRecords implements Microbenchmark {
    private static final VarHandle FIELD = ValueLayout.JAVA_LONG.varHandle();
    private static final int UPDATES_PER_LOOK = 1 << 10;

    private final WorkloadSpec.Records spec;
    private final long first;
    private final int[] fields;
    private final AtomicLong total = new AtomicLong();
    private final Set<Evidence> pinned = new ConcurrentSkipListSet<>(Comparator.comparing(Evidence::subject));

    AdjacentRecords(WorkloadSpec.Records spec, Pages pages) {
        this.spec = spec;
        first = MemoryRegion.mmap(spec.bytes(), pages, false).address() + spec.offset();
        fields = (spec.fields().isEmpty() ? Stream.of(0, spec.stride() - Long.BYTES) : spec.fields().stream())
                .mapToInt(Integer::intValue)
                .toArray();
        for (int i = 0; i < 100_000; i++) {
            update(first, 16);
        } // so that it is fully compiled, however short the warm-up
    }

    @Override
    public long operations() {
        return total.get();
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
    public Readings run(Duration time) throws InterruptedException {
        total.set(0);
        List<Integer> cpus = Host.LOCAL.cpus();
        CyclicBarrier together = new CyclicBarrier(spec.threads());
        List<Callable<Double>> threads = IntStream.range(0, spec.threads())
                .<Callable<Double>>mapToObj(number -> () -> {
                    try {
                        pin(number, cpus.get(number));
                    } finally {
                        together.await();
                    }
                    long began = System.nanoTime();
                    long updates = 0;
                    do {
                        update(first + (long) number * spec.stride(), UPDATES_PER_LOOK);
                        updates += UPDATES_PER_LOOK;
                    } while (System.nanoTime() - began < time.toNanos());
                    double rate = 1e9 * updates / (System.nanoTime() - began);
                    total.addAndGet(updates);
                    return rate;
                })
                .toList();
        try (ExecutorService pool =
                Executors.newThreadPerTaskExecutor(Thread.ofPlatform().factory())) {
            double rate = 0;
            for (Future<Double> thread : pool.invokeAll(threads)) {
                rate += thread.get();
            }
            return new Readings.Builder("workload")
                    .gain("updates", "millions/s", rate / 1e6)
                    .gain("tps", "updates/s", rate)
                    .build();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Unavailable refusal ? refusal : new IllegalStateException(e);
        }
    }

    private void pin(int number, int cpu) {
        Affinity.pin(List.of(cpu));
        String allowed = Host.LOCAL
                .field("/proc/thread-self/status", "Cpus_allowed_list")
                .orElse("");
        pinned.add(Evidence.of(
                "thread " + number, "on CPU " + cpu, "on CPU " + allowed, allowed.equals(Integer.toString(cpu))));
    }

    @Override
    public List<Evidence> evidence() {
        int line = Host.LOCAL.cacheLine();
        return Stream.concat(
                        Stream.of(Evidence.of(
                                "first record",
                                spec.offset() % line + " mod " + line,
                                first % line + " mod " + line,
                                first % line == spec.offset() % line)),
                        pinned.stream())
                .toList();
    }
}

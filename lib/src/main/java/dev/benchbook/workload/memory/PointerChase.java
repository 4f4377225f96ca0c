package dev.benchbook.workload.memory;

import dev.benchbook.host.Host;
import dev.benchbook.model.Readings;
import dev.benchbook.model.TreatmentSpec.Pages;
import dev.benchbook.model.WorkloadSpec;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** Each cache line of the working set holds the address of another, and together they make one cycle. */
final class PointerChase implements Microbenchmark {
    private static final int LOADS_PER_LOOK = 1 << 12;
    private static final ValueLayout.OfLong POINTER = ValueLayout.JAVA_LONG_UNALIGNED;

    private long position;
    private long loads;

    PointerChase(WorkloadSpec.Chase spec, Pages pages, RandomGenerator random) {
        long line = Host.LOCAL.cacheLine();
        long lines = spec.bytes() / line;
        long base = MemoryRegion.mmap(spec.bytes(), pages, false).address();
        for (long i = 0; i < lines; i++) {
            MemoryRegion.ALL.set(POINTER, base + i * line, base + i * line);
        }
        for (long i = lines - 1; i > 0; i--) { // Sattolo's shuffle
            long other = base + random.nextLong(i) * line;
            long own = MemoryRegion.ALL.get(POINTER, base + i * line);
            MemoryRegion.ALL.set(POINTER, base + i * line, MemoryRegion.ALL.get(POINTER, other));
            MemoryRegion.ALL.set(POINTER, other, own);
        }
        position = base;
        for (int i = 0; i < 100_000; i++) {
            position = follow(position, 16);
        } // so that it is fully compiled, however short the warm-up
    }

    @Override
    public long operations() {
        return loads;
    }

    @Override
    public long address() {
        return position;
    }

    private static long follow(long from, int steps) {
        long at = from;
        for (int i = 0; i < steps; i++) {
            at = MemoryRegion.ALL.get(POINTER, at);
        }
        return at;
    }

    @Override
    public Readings run(Duration time) {
        long began = System.nanoTime();
        loads = 0;
        long nanos;
        do {
            position = follow(position, LOADS_PER_LOOK);
            loads += LOADS_PER_LOOK;
            nanos = System.nanoTime() - began;
        } while (nanos < time.toNanos());
        return new Readings.Builder("workload")
                .cost("latency", "ns per load", (double) nanos / loads)
                .gain("tps", "loads/s", 1e9 * loads / nanos)
                .build();
    }
}

package dev.benchbook.system.memory;

import static java.time.Duration.ofNanos;

import dev.benchbook.engine.slice.Window;
import dev.benchbook.host.Host;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.system.PageKind;
import dev.benchbook.text.Units;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;

/** Each cache line of the working set holds the address of another, and together they make one cycle. */
final class PointerChase implements Microbenchmark {
    private static final int LOADS_PER_BATCH = 1 << 12;
    private static final ValueLayout.OfLong POINTER = ValueLayout.JAVA_LONG_UNALIGNED;

    /** Enough loads to bring the page tables of a large working set back into the caches. */
    private static final long MIN_LEAD_IN = 1 << 14;

    /** The number of uncounted loads at the start of a slice. */
    private final long leadIn;

    private final BatchTimes times = new BatchTimes();
    private long position;
    private long loads;
    private long countedLoads;
    private long countedNanos;

    private PointerChase(long position, long leadIn) {
        this.position = position;
        this.leadIn = leadIn;
    }

    static PointerChase map(Host host, WorkloadSpec.Chase spec, PageKind pages, RandomGenerator random) {
        long line = host.cacheLine();
        long lines = spec.bytes() / line;
        long base = MemoryRegion.mmap(host, spec.bytes(), pages, false).address();
        for (long i = 0; i < lines; i++) {
            MemoryRegion.ALL.set(POINTER, base + i * line, base + i * line);
        }
        for (long i = lines - 1; i > 0; i--) { // Sattolo's shuffle
            long other = base + random.nextLong(i) * line;
            long own = MemoryRegion.ALL.get(POINTER, base + i * line);
            MemoryRegion.ALL.set(POINTER, base + i * line, MemoryRegion.ALL.get(POINTER, other));
            MemoryRegion.ALL.set(POINTER, other, own);
        }
        // One pass over the cycle refills the caches. They hold almost none of a much larger working set.
        long cache = lastLevelCache(host);
        long position = base;
        // So that it is fully compiled, however short the warm-up.
        for (int i = 0; i < 100_000; i++) {
            position = follow(position, 16);
        }
        return new PointerChase(position, spec.bytes() <= 4 * cache ? Math.min(lines, cache / line) : MIN_LEAD_IN);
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

    private static long lastLevelCache(Host host) {
        String caches = "/sys/devices/system/cpu/cpu0/cache/";
        return host.list(caches, "index\\d+").stream()
                .flatMap(index -> host.read(caches + index + "/size").stream())
                .mapToLong(size -> Long.parseLong(size.replace("K", "")) * Units.KB)
                .max()
                .orElse(32 * Units.MB);
    }

    @Override
    public void run(long nanos, boolean slice) {
        long deadline = System.nanoTime() + nanos;
        for (long left = slice ? leadIn : 0; left > 0; left -= LOADS_PER_BATCH) {
            batch();
        }
        long began = System.nanoTime();
        long now = began;
        do {
            long before = now;
            batch();
            countedLoads += LOADS_PER_BATCH;
            now = System.nanoTime();
            times.add(now - before);
        } while (now - deadline < 0 || now - began < nanos / 2);
        countedNanos += now - began;
        times.endSlice();
    }

    private void batch() {
        position = follow(position, LOADS_PER_BATCH);
        loads += LOADS_PER_BATCH;
    }

    @Override
    public void reset() {
        loads = 0;
        countedLoads = 0;
        countedNanos = 0;
        times.reset();
    }

    @Override
    public Duration shortestSlice() {
        return sliceFor(ofNanos((long) ((double) leadIn * countedNanos / Math.max(1, countedLoads))));
    }

    /**
     * The caches take several lead-ins to settle, and until then small pages look slower than they are. So a slice lasts ten.
     * Where that is too long to give, it still counts for as long as its lead-in takes.
     */
    static Duration sliceFor(Duration leadInTime) {
        Duration settled = Collections.min(List.of(leadInTime.multipliedBy(10), Window.LONGEST_SLICE));
        return Collections.max(List.of(settled, leadInTime.multipliedBy(2)));
    }

    @Override
    public Readings readings() {
        double rate = LOADS_PER_BATCH * times.batchesPerSecond();
        return new Readings.Builder("workload")
                .cost("latency", "ns per load", 1e9 / rate)
                .gain("tps", "loads/s", rate)
                .build();
    }
}

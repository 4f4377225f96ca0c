package dev.benchbook.workload.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.benchbook.host.Host;
import dev.benchbook.host.Mapping;
import dev.benchbook.model.Evidence;
import dev.benchbook.model.Readings;
import dev.benchbook.model.TreatmentSpec.Pages;
import dev.benchbook.model.Units;
import dev.benchbook.model.WorkloadSpec;
import java.time.Duration;
import java.util.List;

/** Asks for a shared segment of exactly the size given, writes to each of its pages, and sees what it got. */
final class FirstTouch implements Microbenchmark {
    private static final long SMALLEST_PAGE = 4 * Units.KB;

    private final WorkloadSpec.Segment spec;
    private final Pages pages;
    private MemoryRegion region;
    private long segments;

    FirstTouch(WorkloadSpec.Segment spec, Pages pages) {
        this.spec = spec;
        this.pages = pages;
        region = touched();
    }

    private MemoryRegion touched() {
        long bytes = spec.bytes();
        MemoryRegion fresh = spec.sysv() ? MemoryRegion.shmget(bytes, pages) : MemoryRegion.mmap(bytes, pages, true);
        for (long at = 0; at < bytes; at += SMALLEST_PAGE) {
            MemoryRegion.ALL.set(JAVA_BYTE, fresh.address() + at, (byte) 1);
        }
        return fresh;
    }

    @Override
    public long operations() {
        return segments;
    }

    @Override
    public long address() {
        return region.address();
    }

    @Override
    public Readings run(Duration time) {
        long nanos = 0;
        segments = 0;
        do {
            region.close();
            long began = System.nanoTime();
            region = touched();
            nanos += System.nanoTime() - began;
            segments++;
        } while (nanos < time.toNanos());
        return new Readings.Builder("workload")
                .gain("first_touch", "MB/s", 1e9 * segments * spec.bytes() / Units.MB / nanos)
                .gain("tps", "segments/s", 1e9 * segments / nanos)
                .cost("mapped", "kB", (double) mapping().bytes() / Units.KB)
                .gain("page_size", "kB", (double) mapping().pageSize() / Units.KB)
                .build();
    }

    private Mapping mapping() {
        return Mapping.around(address(), Host.LOCAL.read("/proc/self/smaps").orElse(""));
    }

    @Override
    public List<Evidence> evidence() {
        String asked = spec.sysv() ? "shmget" : "mmap";
        String found = mapping().name().startsWith("/SYSV") ? "shmget" : "mmap";
        return List.of(Evidence.of("segment", "from " + asked, "from " + found, asked.equals(found)));
    }
}

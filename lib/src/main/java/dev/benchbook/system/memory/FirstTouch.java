package dev.benchbook.system.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;

import dev.benchbook.host.Host;
import dev.benchbook.host.Mapping;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.system.PageKind;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Allocates a shared segment of exactly the given size, writes to each page, and reports the mapped size and page size.
 */
final class FirstTouch implements Microbenchmark {
    private static final long SMALLEST_PAGE = 4 * Units.KB;

    private final WorkloadSpec.Segment spec;
    private final Host host;
    private final PageKind pages;
    private MemoryRegion region;
    private long segments;
    private long countedNanos;

    private FirstTouch(Host host, WorkloadSpec.Segment spec, PageKind pages, MemoryRegion region) {
        this.host = host;
        this.spec = spec;
        this.pages = pages;
        this.region = region;
    }

    static FirstTouch map(Host host, WorkloadSpec.Segment spec, PageKind pages) {
        return new FirstTouch(host, spec, pages, allocateAndTouch(host, spec, pages));
    }

    private static MemoryRegion allocateAndTouch(Host host, WorkloadSpec.Segment spec, PageKind pages) {
        long bytes = spec.bytes();
        MemoryRegion fresh =
                spec.sysv() ? MemoryRegion.shmget(bytes, pages) : MemoryRegion.mmap(host, bytes, pages, true);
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
    public void run(long nanos, boolean slice) {
        long until = countedNanos + nanos;
        do {
            region.close();
            long began = System.nanoTime();
            region = allocateAndTouch(host, spec, pages);
            countedNanos += System.nanoTime() - began;
            segments++;
        } while (countedNanos < until);
    }

    @Override
    public void reset() {
        segments = 0;
        countedNanos = 0;
    }

    /** At least the time for one segment: Linux finishes clearing or freeing pages before it stops a process. */
    @Override
    public Duration shortestSlice() {
        return ofNanos(Math.max(ofMillis(20).toNanos(), countedNanos / Math.max(1, segments)));
    }

    @Override
    public Readings readings() {
        return new Readings.Builder("workload")
                .gain("first_touch", "MB/s", 1e9 * segments * spec.bytes() / Units.MB / countedNanos)
                .gain("tps", "segments/s", 1e9 * segments / countedNanos)
                .cost("mapped", "kB", (double) mapping().bytes() / Units.KB)
                .gain("page_size", "kB", (double) mapping().pageSize() / Units.KB)
                .build();
    }

    private Mapping mapping() {
        return Mapping.around(
                address(), QuietFiles.read(Path.of("/proc/self/smaps")).orElse(""));
    }

    @Override
    public List<Evidence> evidence() {
        String asked = spec.sysv() ? "shmget" : "mmap";
        String found = mapping().name().startsWith("/SYSV") ? "shmget" : "mmap";
        return List.of(Evidence.of("segment", "from " + asked, "from " + found, asked.equals(found)));
    }
}

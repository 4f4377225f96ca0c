package dev.benchbook.system.program;

import dev.benchbook.host.Host;
import dev.benchbook.process.ProcessGroup;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. Looks at a program's processes, and keeps their peak memory and a snapshot of the largest. */
public final class MemoryInspector {
    /** Reading smaps takes time in proportion to the memory, so it is read again only after this much growth. */
    private static final double GROWTH = 1.1;

    private static final long SMALL_BYTES = 4 * Units.MB;

    private final Host host;
    private final ProcessGroup group;
    private @Nullable ProcessSnapshot snapshot;
    private long snapshotBytes;
    private long peakInUse;
    private long peakCounted;
    private long peakMapped;
    private long largestSeen;
    private int mostProcesses = 1;

    /** The sizes in a process's status file. {@code own} is its anonymous memory, with explicit huge pages. */
    private record Sizes(long pid, long own, long files, long mapped) {
        static Sizes of(long pid) {
            String status = QuietFiles.read(Path.of("/proc/" + pid + "/status")).orElse("");
            ToLongFunction<String> bytes = name -> Host.amountOf(status, name).orElse(0L);
            return new Sizes(
                    pid,
                    bytes.applyAsLong("RssAnon") + bytes.applyAsLong("RssShmem") + bytes.applyAsLong("HugetlbPages"),
                    bytes.applyAsLong("RssFile"),
                    bytes.applyAsLong("VmData"));
        }

        /** Its share of the pages that it has in common with others, such as after a fork. */
        long proportional() {
            String rollup =
                    QuietFiles.read(Path.of("/proc/" + pid + "/smaps_rollup")).orElse("");
            return Stream.of("Pss_Anon", "Pss_Shmem", "Private_Hugetlb")
                    .mapToLong(name -> Host.amountOf(rollup, name).orElse(0L))
                    .sum();
        }
    }

    /** It takes no snapshot of a process with less than {@code leastBytes}. */
    public MemoryInspector(Host host, ProcessGroup group, long leastBytes) {
        this.host = host;
        this.group = group;
        snapshotBytes = (long) (leastBytes / GROWTH);
    }

    /** A child that has not yet become the program is still the runner, with the runner's memory and variables. */
    private boolean isProgram(long pid) {
        try {
            return !Files.isSameFile(Path.of("/proc/" + pid + "/exe"), Path.of("/proc/" + group.leader() + "/exe"));
        } catch (IOException e) {
            return false;
        }
    }

    public void look() {
        List<Sizes> all = group.processes().stream()
                .filter(this::isProgram)
                .map(Sizes::of)
                .filter(sizes -> sizes.own() > 0)
                .toList();
        if (all.isEmpty()) {
            return;
        }

        mostProcesses = Math.max(mostProcesses, all.size());
        peakMapped = Math.max(peakMapped, all.stream().mapToLong(Sizes::mapped).sum());
        long counted = all.stream().mapToLong(Sizes::own).sum();
        Sizes largest = Collections.max(all, Comparator.comparingLong(Sizes::own));
        largestSeen = Math.max(largestSeen, largest.own());
        if (counted > peakCounted) {
            peakCounted = counted;
            long inUse = counted > GROWTH * largest.own()
                    ? all.stream().mapToLong(Sizes::proportional).sum()
                    : counted;
            peakInUse = Math.max(peakInUse, inUse + largest.files());
        }
        if (largest.own() > GROWTH * snapshotBytes) {
            // One that is ending, or has become another program, may have been read half way.
            ProcessSnapshot.of(host, largest.pid())
                    .filter(_ -> Sizes.of(largest.pid()).own() >= largest.own())
                    .ifPresent(taken -> {
                        snapshot = taken;
                        snapshotBytes = largest.own();
                    });
        }
    }

    /** Takes a snapshot whatever its size. That of a process at its exit has all the libraries that it loaded. */
    void lookAtExit() {
        snapshotBytes = 0;
        look();
    }

    /** Whether what it has seen is too little for huge pages. It may also be a process that is just starting. */
    boolean isSmall() {
        return snapshotBytes < SMALL_BYTES;
    }

    /** Whether its snapshot is small, though it glimpsed a larger process or Linux's own peak for the run tells of one. */
    boolean missed(ProgramRun run) {
        return isSmall() && (largestSeen >= SMALL_BYTES || run.peakBytes() > peakInUse + 2 * SMALL_BYTES);
    }

    Optional<ProcessSnapshot> snapshot() {
        return Optional.ofNullable(snapshot);
    }

    long snapshotBytes() {
        return snapshotBytes;
    }

    /** The most resident memory that the processes had together, with explicit huge pages. */
    public long peakInUse() {
        return peakInUse;
    }

    /** The bytes that a pool with pages of this size needs for it. Linux reserves pages for all that is mapped, and each process rounds up its heap and any block of over a page. */
    long poolBytes(long pageSize) {
        return (Math.ceilDiv(peakMapped + peakMapped / 4, pageSize) + (peakMapped < pageSize ? 1L : 2L) * mostProcesses)
                * pageSize;
    }
}

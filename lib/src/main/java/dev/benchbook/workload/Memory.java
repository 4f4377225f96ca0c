package dev.benchbook.workload;

import dev.benchbook.model.workload.WorkloadSpec;
import java.util.List;

/** Microbenchmarks of memory, for an experiment with no server. Each trial is a fresh process, and {@code HugePages} chooses its pages. */
public final class Memory {
    private Memory() {}

    /**
     * Follows pointers through the cache lines of a working set such as {@code "64MB"} in random order, each load waiting
     * for the last. The headline is {@code latency}, in nanoseconds a load. Sweep it as {@code "workingSet"}.
     */
    public static Workload pointerChase(String workingSet) {
        return new Plain(new WorkloadSpec.Chase(workingSet));
    }

    /** Pinned threads that each update a record of their own in one array. The headline is {@code updates} a second. */
    public static Records adjacentRecords() {
        return new Records(new WorkloadSpec.Records(0, 64, 2, List.of()));
    }

    /**
     * Makes a shared segment with mmap and touches all of it, over and over. The headline is {@code first_touch} in MB/s;
     * {@code mapped} and {@code page_size} say what the kernel gave.
     */
    public static Workload mmap(String size) {
        return new Plain(new WorkloadSpec.Segment(size, false));
    }

    /** Like {@link #mmap} with a System V segment, which for explicit huge pages is made with SHM_HUGETLB. */
    public static Workload shmget(String size) {
        return new Plain(new WorkloadSpec.Segment(size, true));
    }

    private static final class Plain extends Workload {
        Plain(WorkloadSpec spec) {
            super(spec);
        }
    }

    /** Threads that update adjacent records. Where two records have a cache line in common, that is false sharing. */
    public static final class Records extends Workload {
        private Records(WorkloadSpec spec) {
            super(spec);
        }

        /** The bytes from the start of a cache line to the first record, a multiple of 8. 0 unless set. */
        public Records offset(int bytes) {
            return new Records(spec.with("offset", bytes));
        }

        /** The size of a record, a multiple of 8. 64 unless set. */
        public Records stride(int bytes) {
            return new Records(spec.with("stride", bytes));
        }

        /** The number of threads, each pinned to a CPU of its own. 2 unless set. */
        public Records threads(int threads) {
            return new Records(spec.with("threads", threads));
        }

        /**
         * The offsets in a record of the 8-byte fields that an update increments atomically. The first and last word
         * unless set.
         */
        public Records fields(int... offsets) {
            return new Records(spec.with("fields", offsets));
        }
    }
}

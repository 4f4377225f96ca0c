package dev.benchbook.process;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.benchbook.failure.Unavailable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/**
 * Internal. The CPU affinity, NUMA memory policy and transparent huge page flag of a process or thread. Children
 * inherit all three.
 *
 * @param cpus empty for any CPU
 * @param nodes the NUMA nodes that memory comes from; empty for the kernel's default
 */
public record Affinity(List<Integer> cpus, List<Integer> nodes, boolean noTransparentPages) {
    public static final Affinity ANYWHERE = new Affinity(List.of(), List.of(), false);

    private static final int MASK_BITS = 8192;
    private static final int MPOL_BIND = 2;
    private static final int MPOL_INTERLEAVE = 3;
    private static final int PR_SET_THP_DISABLE = 41;

    public Affinity withCpus(List<Integer> others) {
        return new Affinity(others, nodes, noTransparentPages);
    }

    public Affinity withNodes(List<Integer> others) {
        return new Affinity(cpus, others, noTransparentPages);
    }

    public Affinity withoutTransparentPages() {
        return new Affinity(cpus, nodes, true);
    }

    /** Pins the calling thread. */
    public static void pin(List<Integer> cpus) {
        if (!cpus.isEmpty()) {
            check(move(0, cpus), "run on CPUs " + cpus);
        }
    }

    /**
     * Sets the CPU affinity of a process, or of the calling thread if {@code pid} is 0. Returns 0 or the negated errno.
     */
    public static int move(long pid, List<Integer> cpus) {
        try (Arena arena = Arena.ofConfined()) {
            return Libc.call("sched_setaffinity", pid, MASK_BITS / 8, mask(arena, cpus));
        }
    }

    /** The CPUs that a thread may run on; none if it has ended. */
    static List<Integer> cpusOf(long thread) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocate(JAVA_LONG, MASK_BITS / Long.SIZE);
            Libc.call("sched_getaffinity", thread, MASK_BITS / 8, mask.address());
            return BitSet.valueOf(mask.toArray(JAVA_LONG)).stream().boxed().toList();
        }
    }

    /**
     * Starts the process from a thread that has this affinity, so that it applies from the process's first instruction.
     */
    Process start(ProcessBuilder builder) throws IOException {
        if (equals(ANYWHERE)) {
            return builder.start();
        }
        FutureTask<Process> start = new FutureTask<>(() -> {
            pin(cpus);
            bindMemory();
            synchronized (Affinity.class) { // this flag is per process; the others are per thread
                check(
                        Libc.call("prctl", PR_SET_THP_DISABLE, noTransparentPages ? 1 : 0),
                        "switch transparent huge pages off");
                try {
                    return builder.start();
                } finally {
                    Libc.call("prctl", PR_SET_THP_DISABLE, 0);
                }
            }
        });
        CompletableFuture.runAsync(start, task -> new Thread(task).start()).join();
        if (start.state() == Future.State.FAILED) {
            throw start.exceptionNow() instanceof RuntimeException failure
                    ? failure
                    : new UncheckedIOException(new IOException(start.exceptionNow()));
        }
        return start.resultNow();
    }

    private void bindMemory() {
        if (!nodes.isEmpty()) {
            long setMempolicy =
                    switch (System.getProperty("os.arch")) {
                        case "amd64" -> 238;
                        case "aarch64", "riscv64" -> 237;
                        case "ppc64le" -> 261;
                        default -> throw new Unavailable("NUMA placement is not known for this kind of CPU.");
                    };
            try (Arena arena = Arena.ofConfined()) {
                check(
                        Libc.call(
                                "syscall",
                                setMempolicy,
                                nodes.size() == 1 ? MPOL_BIND : MPOL_INTERLEAVE,
                                mask(arena, nodes),
                                MASK_BITS),
                        "take memory from NUMA nodes " + nodes);
            }
        }
    }

    private static long mask(Arena arena, List<Integer> members) {
        BitSet bits = new BitSet();
        members.forEach(bits::set);
        return arena.allocateFrom(JAVA_LONG, Arrays.copyOf(bits.toLongArray(), MASK_BITS / Long.SIZE))
                .address();
    }

    private static void check(int result, String action) {
        if (result < 0) {
            throw new Unavailable("Linux does not let this process " + action + " (" + Libc.error(result)
                    + "). In a container, ask for that right.");
        }
    }
}

package dev.benchbook.process;

import dev.benchbook.text.Units;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Internal. Where a program's stack and mappings lie, drawn from a seed in place of Linux's own randomisation. The layout is worth about
 * a percent of throughput. That cancels between programs with the same seed, and averages out over seeds.
 */
public record AddressLayout(long seed) {
    /** Linux puts the mappings below the stack's limit, but leaves at least this much for the stack. */
    private static final long LEAST_STACK_GAP = 128 * Units.MB;

    private static final long PAGE = 4 * Units.KB;
    private static final int MAPPING_POSITIONS = 1 << 18;

    /** The range over which Linux itself shifts the stack within its pages. */
    private static final int STACK_POSITIONS = 8192;

    /** A container's system call filter, or a hard limit on the stack, can rule it out. */
    public static boolean isSupported() {
        return Command.of(argvPrefix(MAPPING_POSITIONS, 0), "true")
                        .unprivileged()
                        .attempt()
                        .status()
                == 0;
    }

    public List<String> argvPrefix() {
        RandomGenerator random = new SplittableRandom(seed).split();
        return argvPrefix(random.nextInt(MAPPING_POSITIONS), random.nextInt(STACK_POSITIONS));
    }

    /** The environment lies at the top of the stack, so its size shifts the rest. */
    private static List<String> argvPrefix(int mappingPages, int stackBytes) {
        return List.of(
                "prlimit", "--stack=" + (LEAST_STACK_GAP + PAGE * mappingPages) + ":",
                "setarch", "--addr-no-randomize",
                "env", "BENCHBOOK_STACK_PADDING=" + "x".repeat(stackBytes));
    }
}

package dev.benchbook.kernel.benchmark;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.benchbook.analysis.Compare;
import dev.benchbook.host.Host;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.process.Command;
import dev.benchbook.system.PageKind;
import dev.benchbook.text.Units;
import dev.benchbook.workload.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * The workload's own loop and the same one in C take turns on one ring, each going on where the other stopped. In
 * processes of their own they would differ more by their physical pages and by the machine's other guests.
 */
final class Chase {
    private static final Duration TURN = Duration.ofMillis(10);
    private static final int TURNS = 30;
    private static final long LOADS_PER_LOOK = 1 << 12;

    private final MethodHandle follow;
    private final Object ring;
    private final Field position;
    private final Method run;
    private final Method reset;
    private final Method readings;

    private Chase(MethodHandle follow, String size) throws ReflectiveOperationException {
        this.follow = follow;
        Class<?> type = Class.forName("dev.benchbook.system.memory.PointerChase");
        Method map = type.getDeclaredMethod(
                "map", Host.class, WorkloadSpec.Chase.class, PageKind.class, RandomGenerator.class);
        position = type.getDeclaredField("position");
        run = type.getMethod("run", long.class, boolean.class);
        reset = type.getMethod("reset");
        readings = type.getMethod("readings");
        AccessibleObject.setAccessible(new AccessibleObject[] {map, position, run, reset, readings}, true);
        ring = map.invoke(
                null, Host.LOCAL, Memory.pointerChase(size).spec(), PageKind.ORDINARY, new SplittableRandom());
    }

    static void run() throws Throwable {
        Path library = Path.of("chase.so").toAbsolutePath();
        Command.of(
                        System.getenv("BENCHBOOK_CC"),
                        "-O2",
                        "-shared",
                        "-fPIC",
                        "-o",
                        library,
                        Benchmarks.CHECKOUT.resolve("benchmarks/chase.c"))
                .attempt()
                .orFail("compile the C loop");
        MethodHandle follow = Linker.nativeLinker()
                .downcallHandle(
                        SymbolLookup.libraryLookup(library, Arena.global()).findOrThrow("follow"),
                        FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
        for (String size : List.of("16kB", "4MB", "256MB")) {
            double[] inC = new double[8];
            double[] inJava = new double[inC.length];
            for (int round = 0; round < inC.length; round++) {
                Chase chase = new Chase(follow, size);
                for (int turn = -TURNS / 3; turn < TURNS; turn++) {
                    inC[round] += chase.inC() * (turn < 0 ? 0 : 1.0 / TURNS);
                    inJava[round] += chase.inJava() * (turn < 0 ? 0 : 1.0 / TURNS);
                }
            }
            Benchmarks.say(
                    Units.format(
                            "Java over C, %s (%.1f ns)",
                            size, Arrays.stream(inC).average().orElseThrow()),
                    Compare.paired(inC, inJava));
        }
    }

    private double inJava() throws ReflectiveOperationException {
        reset.invoke(ring);
        run.invoke(ring, TURN.toNanos(), false);
        return ((Readings) readings.invoke(ring))
                .metric("latency")
                .orElseThrow()
                .value();
    }

    private double inC() throws Throwable {
        long at = position.getLong(ring);
        long began = System.nanoTime();
        long loads = 0;
        long nanos;
        do {
            at = (long) follow.invokeExact(at, LOADS_PER_LOOK);
            loads += LOADS_PER_LOOK;
            nanos = System.nanoTime() - began;
        } while (nanos < TURN.toNanos());
        position.setLong(ring, at);
        return (double) nanos / loads;
    }
}

package dev.benchbook.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.benchbook.failure.Unavailable;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Internal. Calls into Linux's C library. A call that fails returns the negated errno. */
@SuppressWarnings("restricted")
public final class Libc {
    public static final int SIGINT = 2;
    public static final int SIGQUIT = 3;
    public static final int SIGKILL = 9;
    public static final int SIGTERM = 15;
    public static final int SIGCONT = 18;
    public static final int SIGSTOP = 19;

    private static final int ARGUMENTS = 6;
    private static final Map<String, MethodHandle> FUNCTIONS = new ConcurrentHashMap<>();

    private Libc() {}

    public static void requireLinux() {
        if (!isLinux()) {
            throw new Unavailable("This needs Linux, and the machine runs " + System.getProperty("os.name")
                    + ". Run it on a Linux machine; its results can be loaded and analysed here.");
        }
    }

    public static boolean isLinux() {
        return System.getProperty("os.name").equals("Linux");
    }

    /** Calls a function that returns an int. */
    public static int call(String name, long... arguments) {
        return (int) call(name, false, arguments);
    }

    /** Calls a function that returns a pointer or a long. */
    public static long callWide(String name, long... arguments) {
        return call(name, true, arguments);
    }

    /** On 64-bit Linux the first six integer arguments go in registers, so one signature serves every function. */
    private static long call(String name, boolean wide, long... arguments) {
        MethodHandle function = FUNCTIONS.computeIfAbsent(
                name,
                _ -> Linker.nativeLinker()
                        .downcallHandle(
                                Linker.nativeLinker().defaultLookup().findOrThrow(name),
                                FunctionDescriptor.of(
                                        JAVA_LONG,
                                        Collections.nCopies(ARGUMENTS, JAVA_LONG)
                                                .toArray(MemoryLayout[]::new)),
                                Linker.Option.captureCallState("errno")));
        long[] a = Arrays.copyOf(arguments, ARGUMENTS);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            long raw = (long) function.invokeExact(state, a[0], a[1], a[2], a[3], a[4], a[5]);
            long result = wide ? raw : (int) raw;
            return result == -1 ? -state.get(JAVA_INT, 0) : result;
        } catch (Throwable e) {
            throw new IllegalStateException(name, e);
        }
    }

    /** The strerror message for a failed call's result. */
    public static String error(long result) {
        return MemorySegment.ofAddress(callWide("strerror", -result))
                .reinterpret(256)
                .getString(0);
    }

    /** Returns whether the signal was sent. */
    public static boolean kill(long pid, int signal) {
        return call("kill", pid, signal) == 0;
    }

    public static int userId() {
        return call("geteuid");
    }
}

package dev.benchbook.kernel.shell.interrupt;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.benchbook.kernel.shell.output.Interrupt;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Stops a thread that loops inside the JDK or a library, where there are no {@link InterruptCheck} calls. Uses JVMTI's
 * StopThread, since {@code Thread.stop} no longer works. The foreign function API cannot pass Java objects, so this
 * class is a thread, and JNI reads the arguments by name from the current thread's fields. The constants are indexes
 * into the function tables of jni.h and jvmti.h.
 */
@SuppressWarnings("restricted")
public final class ForcedStop extends Thread {
    private static final int PATIENCE_MILLIS = 30_000;
    private static final int JNI_21 = 0x00150000;
    private static final int JVMTI_1_2 = 0x30010200;
    private static final int GET_ENV = 6;
    private static final int FIND_CLASS = 6;
    private static final int NEW_GLOBAL_REF = 21;
    private static final int DELETE_GLOBAL_REF = 22;
    private static final int GET_OBJECT_CLASS = 31;
    private static final int GET_FIELD_ID = 94;
    private static final int GET_OBJECT_FIELD = 95;
    private static final int GET_STATIC_METHOD_ID = 113;
    private static final int CALL_STATIC_OBJECT_METHOD_A = 116;
    private static final int STOP_THREAD = 6;
    private static final int ADD_CAPABILITIES = 141;
    private static final int CAN_SIGNAL_THREAD = 1 << 10;

    final Object victim;
    final Object error = new Interrupt();

    private final List<Object> references = new ArrayList<>();
    private volatile boolean expired;

    private ForcedStop(Thread victim) {
        super("forced stop");
        this.victim = victim;
    }

    /**
     * Makes the thread throw at its next safepoint, if it is running. Waits until the JVM has the request, so that it
     * cannot hit later work. Does nothing if the JVM does not support it.
     */
    public static void force(Thread victim) {
        if (victim.getState() == State.RUNNABLE) {
            ForcedStop stop = new ForcedStop(victim);
            stop.start();
            try {
                stop.join(PATIENCE_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            stop.expired = true;
        }
    }

    @Override
    public void run() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ADDRESS);
            Path library = Path.of(System.getProperty("java.home"), "lib", "server", System.mapLibraryName("jvm"));
            Linker.nativeLinker()
                    .downcallHandle(
                            SymbolLookup.libraryLookup(library, Arena.global()).findOrThrow("JNI_GetCreatedJavaVMs"),
                            FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, ADDRESS))
                    .invoke(out, 1, arena.allocate(JAVA_INT));
            MethodHandle getEnv = function(out.get(ADDRESS, 0), GET_ENV, FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT));
            getEnv.invoke(out, JNI_21);
            MemorySegment jni = out.get(ADDRESS, 0);
            getEnv.invoke(out, JVMTI_1_2);
            MemorySegment jvmti = out.get(ADDRESS, 0);
            function(jvmti, ADD_CAPABILITIES, FunctionDescriptor.ofVoid(ADDRESS))
                    .invoke(arena.allocateFrom(JAVA_INT, CAN_SIGNAL_THREAD, 0, 0, 0));
            stopVictim(arena, jni, jvmti);
        } catch (Throwable e) {
            // CellThread abandons the target thread after a timeout.
        }
    }

    private void stopVictim(Arena arena, MemorySegment jni, MemorySegment jvmti) throws Throwable {
        FunctionDescriptor lookUp = pointers(3);
        Object threadClass = object(jni, FIND_CLASS, arena.allocateFrom("java/lang/Thread"));
        Object currentThread = function(jni, GET_STATIC_METHOD_ID, lookUp)
                .invoke(threadClass, arena.allocateFrom("currentThread"), arena.allocateFrom("()Ljava/lang/Thread;"));
        Object self = object(jni, CALL_STATIC_OBJECT_METHOD_A, threadClass, currentThread, MemorySegment.NULL);
        Object ownClass = object(jni, GET_OBJECT_CLASS, self);
        List<Object> fields = new ArrayList<>();
        for (String name : List.of("victim", "error")) {
            fields.add(object(
                    jni,
                    GET_OBJECT_FIELD,
                    self,
                    function(jni, GET_FIELD_ID, lookUp)
                            .invoke(ownClass, arena.allocateFrom(name), arena.allocateFrom("Ljava/lang/Object;"))));
        }
        MethodHandle stopThread = function(jvmti, STOP_THREAD, FunctionDescriptor.ofVoid(ADDRESS, ADDRESS));
        // Getting here takes seconds on a busy machine.
        if (!expired && ((Thread) victim).getState() == State.RUNNABLE) {
            stopThread.invokeWithArguments(fields);
        }
        for (Object reference : references) {
            function(jni, DELETE_GLOBAL_REF, FunctionDescriptor.ofVoid(ADDRESS)).invoke(reference);
        }
    }

    /**
     * Calls a JNI function that returns a local reference, and converts that to a global reference. A local reference's
     * slot is reused after the thread's next native method, so both calls are combined in one method handle that passes
     * the reference as a long.
     */
    private Object object(MemorySegment jni, int index, Object... arguments) throws Throwable {
        Object reference = MethodHandles.filterReturnValue(
                        function(jni, index, pointers(arguments.length).changeReturnLayout(JAVA_LONG)),
                        function(jni, NEW_GLOBAL_REF, FunctionDescriptor.of(ADDRESS, JAVA_LONG)))
                .invokeWithArguments(arguments);
        if (MemorySegment.NULL.equals(reference)) {
            throw new IllegalStateException("JNI function " + index + " gave nothing");
        }
        references.add(reference);
        return reference;
    }

    private static FunctionDescriptor pointers(int count) {
        return FunctionDescriptor.of(
                ADDRESS, Collections.nCopies(count, ADDRESS).toArray(MemoryLayout[]::new));
    }

    /** A function of an environment's table, with the environment bound as its first argument. */
    private static MethodHandle function(MemorySegment environment, int index, FunctionDescriptor rest) {
        MemorySegment table = environment.reinterpret(ADDRESS.byteSize()).get(ADDRESS, 0);
        MemorySegment code = table.reinterpret((index + 1) * ADDRESS.byteSize()).getAtIndex(ADDRESS, index);
        return Linker.nativeLinker()
                .downcallHandle(code, rest.insertArgumentLayouts(0, ADDRESS))
                .bindTo(environment);
    }
}

package dev.benchbook.kernel.shell.evaluation;

import static java.util.Objects.requireNonNull;

import dev.benchbook.display.Rendering;
import dev.benchbook.kernel.shell.classpath.CellLoader;
import dev.benchbook.kernel.shell.classpath.ReplacedClasses;
import dev.benchbook.kernel.shell.interrupt.CellThread;
import dev.benchbook.model.BenchbookException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;
import jdk.jshell.spi.SPIResolutionException;
import org.jspecify.annotations.Nullable;

/** Runs JShell's compiled snippets in this JVM, so that the kernel gets the original values and exceptions. */
public final class InProcessExecutor implements ExecutionControl, ExecutionControlProvider {
    private static final int MAX_CAUSES = 30;

    private final CellLoader loader;
    private final CellThread thread;
    private final VariableValues values;
    private final ReplacedClasses replaced;
    private boolean running = true;
    private @Nullable Object value;
    private @Nullable Throwable thrown;

    public InProcessExecutor(CellLoader loader, CellThread thread, VariableValues values, ReplacedClasses replaced) {
        this.replaced = replaced;
        this.loader = loader;
        this.thread = thread;
        this.values = values;
    }

    /** Declares snippets without running their initialisers. */
    void withoutRunning(Runnable declare) {
        running = false;
        try {
            declare.run();
        } finally {
            running = true;
        }
    }

    /** Returns the value of the last snippet and drops the reference to it. */
    @Nullable
    Object takeValue() {
        Object taken = value;
        value = null;
        return taken;
    }

    boolean hasStaticState(String wrapper) {
        return loader.hasStaticState(wrapper);
    }

    /** What the last snippet threw. */
    Throwable thrown() {
        return requireNonNull(thrown);
    }

    /** A throwable and its causes, outermost first. */
    static List<Throwable> chain(Throwable outermost) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable t = outermost; t != null && !chain.contains(t) && chain.size() < MAX_CAUSES; t = t.getCause()) {
            chain.add(t);
        }
        return chain;
    }

    @Override
    public void load(ClassBytecodes[] classes) {
        for (ClassBytecodes compiled : classes) {
            loader.put(compiled.name(), compiled.bytecodes());
        }
        for (ClassBytecodes compiled : classes) {
            values.loaded(compiled.name(), loader);
            replaced.loaded(compiled.name());
            thread.activity().addClass(compiled.name());
        }
    }

    @Override
    public void redefine(ClassBytecodes[] classes) throws ClassInstallException {
        if (!loader.swap(
                Arrays.stream(classes).collect(Collectors.toMap(ClassBytecodes::name, ClassBytecodes::bytecodes)))) {
            throw new ClassInstallException("needs a new class", new boolean[classes.length]);
        }
    }

    @Override
    public String invoke(String className, String methodName) throws RunException {
        if (!running) {
            return "";
        }
        if (!loader.has(className)) { // JShell reports success after a crash of the compiler
            thrown = new BenchbookException(
                    "The JDK's compiler crashed on this code. It does so for some variables declared with var whose type cannot be written down. Declare those with a type.");
            throw forJShell(thrown);
        }
        thread.activity().addClass(className);
        try {
            value = thread.call(() -> {
                Method method = loader.loadClass(className).getMethod(methodName);
                method.setAccessible(true);
                return method.invoke(null);
            });
            return "";
        } catch (ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            thrown = cause instanceof InvocationTargetException wrapper ? requireNonNull(wrapper.getCause()) : cause;
            throw forJShell(thrown);
        }
    }

    /** Wraps the exception so that JShell maps its stack frames to snippet lines. */
    private static RunException forJShell(Throwable thrown) {
        if (thrown instanceof SPIResolutionException unresolved) {
            return new ResolutionException(unresolved.id(), unresolved.getStackTrace());
        }
        UserException inner = null;
        for (Throwable link : chain(thrown).reversed()) {
            UserException outer = new UserException("", link.getClass().getName(), link.getStackTrace());
            inner = (UserException) outer.initCause(inner);
        }
        return requireNonNull(inner);
    }

    @Override
    public String varValue(String className, String varName) {
        return Rendering.text(values.get(varName));
    }

    @Override
    public void addToClasspath(String path) {
        loader.add(Path.of(path));
    }

    @Override
    public void stop() {
        thread.activity().cell().interrupt();
    }

    @Override
    public Object extensionCommand(String command, Object argument) throws NotImplementedException {
        throw new NotImplementedException(command);
    }

    @Override
    public void close() {
        thread.activity().cell().interrupt();
    }

    @Override
    public String name() {
        return "benchbook";
    }

    @Override
    public ExecutionControl generate(ExecutionEnv environment, Map<String, String> parameters) {
        return this;
    }
}

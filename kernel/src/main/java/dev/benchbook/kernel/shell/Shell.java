package dev.benchbook.kernel.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.benchbook.display.Answers;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Rendering;
import dev.benchbook.display.Shown;
import dev.benchbook.kernel.shell.assistance.CodeAnalysis;
import dev.benchbook.kernel.shell.classpath.CellLoader;
import dev.benchbook.kernel.shell.classpath.ClassIndex;
import dev.benchbook.kernel.shell.classpath.IndexedFileManager;
import dev.benchbook.kernel.shell.classpath.ReplacedClasses;
import dev.benchbook.kernel.shell.classpath.SystemClassPath;
import dev.benchbook.kernel.shell.evaluation.CellFailure;
import dev.benchbook.kernel.shell.evaluation.ErrorMessages;
import dev.benchbook.kernel.shell.evaluation.Evaluator;
import dev.benchbook.kernel.shell.evaluation.InProcessExecutor;
import dev.benchbook.kernel.shell.evaluation.Variable;
import dev.benchbook.kernel.shell.evaluation.VariableValues;
import dev.benchbook.kernel.shell.interrupt.CellThread;
import dev.benchbook.kernel.shell.interrupt.ForcedStop;
import dev.benchbook.kernel.shell.jdk.ExitGuard;
import dev.benchbook.kernel.shell.jdk.JShellPatches;
import dev.benchbook.kernel.shell.output.CellExecution;
import dev.benchbook.kernel.shell.output.StreamRouter;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import org.jspecify.annotations.Nullable;

/** A notebook's Java session. One thread uses it, except where a method says otherwise. */
public final class Shell {
    private final VariableValues values = new VariableValues();
    private final ErrorMessages errorMessages = new ErrorMessages();
    private final CellLoader loader = new CellLoader();
    private final CellThread thread = new CellThread(loader);
    private final ClassIndex classes = new ClassIndex();
    private final Map<Path, Optional<String>> libraries = new LinkedHashMap<>();
    private final ReplacedClasses replaced = new ReplacedClasses(loader);
    private final JShell jshell;
    private final CompletableFuture<Boolean> completionRequested = new CompletableFuture<>();
    private final Evaluator evaluator;
    private final CodeAnalysis codeAnalysis;
    private boolean noticeIsDue;

    private Shell(boolean patched) {
        noticeIsDue = !patched;
        loader.setDefaultAssertionStatus(true);
        InProcessExecutor executor = new InProcessExecutor(loader, thread, values, replaced);
        jshell = JShell.builder()
                .executionEngine(executor, Map.of())
                .compilerOptions("-proc:none", "-parameters")
                .fileManager(standard -> new IndexedFileManager(standard, classes, completionRequested))
                .build();
        evaluator = new Evaluator(jshell, executor, values, errorMessages);
        codeAnalysis = new CodeAnalysis(jshell, values, () -> completionRequested.complete(true));
    }

    /** Redirects this JVM's standard streams to the cells. */
    public static Shell start() {
        StreamRouter.install();
        return new Shell(JShellPatches.install());
    }

    /** The work of one cell. */
    public interface Work {
        void run() throws CellFailure;
    }

    /** Runs the work with this cell as the current one, which an interrupt stops. */
    public void inCell(CellExecution cell, Work work) throws CellFailure {
        thread.begin(cell);
        try {
            if (cell.isInterrupted()) {
                throw CellFailure.interrupted();
            }
            if (noticeIsDue) {
                noticeIsDue = false;
                new PrintStream(cell.err(), true, UTF_8).println(JShellPatches.NOTICE);
            }
            work.run();
        } finally {
            thread.end();
            cell.flush();
            replaced.release(() -> variables().stream().flatMap(variable -> Stream.ofNullable(variable.value())));
        }
    }

    /** Runs Java code, and renders the value of its last expression if that has no semicolon. */
    public List<Bundle> evaluate(CellExecution cell, String code, int firstLine) throws CellFailure {
        Optional<Evaluator.Value> value = evaluator.evaluate(cell, code, firstLine);
        return value.isEmpty() ? List.of() : call(cell, () -> result(value.get().object()));
    }

    /** An answer is displayed, because it may have to be marked as out of date, and JupyterLab updates no result. */
    private static List<Bundle> result(@Nullable Object value) {
        if (Answers.measured(value).isPresent()) {
            Shown.of(value);
            return List.of();
        }
        return Rendering.of(value);
    }

    /** Runs a task as if it were code in the cell: it can print, and it can be interrupted. */
    public <T> T call(CellExecution cell, Callable<T> task) throws CellFailure {
        try {
            return thread.call(task);
        } catch (ExecutionException e) {
            throw errorMessages.exception(cell, requireNonNull(e.getCause()), null);
        }
    }

    /** Runs a task outside any cell, and stops it if it takes too long. Any thread may call this. */
    public <T> T callAside(Callable<T> task, Duration limit)
            throws ExecutionException, TimeoutException, InterruptedException {
        FutureTask<T> future = new FutureTask<>(task);
        Thread aside = Thread.ofPlatform().daemon().start(future);
        try {
            return future.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            aside.interrupt();
            ForcedStop.force(aside);
            throw e;
        }
    }

    /** Prints a line under the latest cell. Any thread may call this. */
    public void tell(String line) {
        System.err.println(line);
    }

    /** Spares the processes that the running cell has started so far, if it is interrupted. */
    public void keepProcesses() {
        thread.activity().keepProcesses();
    }

    public CodeAnalysis assistant() {
        return codeAnalysis;
    }

    /** Adds a jar or a directory of classes. Returns the name of a jar whose classes are used in place of some of its own. */
    public Optional<String> addLibrary(Path library) {
        if (!libraries.containsKey(library)) {
            Optional<String> shadowing =
                    loader.shadowing(library).filter(name -> !name.equals(String.valueOf(library.getFileName())));
            classes.add(library);
            ExitGuard.install();
            jshell.addToClasspath(library.toString());
            SystemClassPath.add(library, loader);
            libraries.put(library, shadowing);
        }
        return requireNonNull(libraries.get(library));
    }

    public List<Path> libraries() {
        return List.copyOf(libraries.keySet());
    }

    /** The variables, with their values as they are now. Any thread may call this. */
    public List<Variable> variables() {
        return evaluator.variableTypes().entrySet().stream()
                .map(variable -> new Variable(variable.getKey(), variable.getValue(), values.get(variable.getKey())))
                .toList();
    }
}

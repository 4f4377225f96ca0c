package dev.benchbook.kernel.shell;

import static java.util.Objects.requireNonNull;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Rendering;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import jdk.jshell.JShell;
import org.jspecify.annotations.Nullable;

/** A notebook's Java session. One thread uses it, but any may call {@link #interrupt}. */
public final class Shell {
    private final VariableValues values = new VariableValues();
    private final ErrorMessages errorMessages = new ErrorMessages();
    private final CellLoader loader = new CellLoader();
    private final CellThread thread = new CellThread(loader);
    private final ClassIndex classes = new ClassIndex();
    private final List<Path> libraries = new ArrayList<>();
    private final JShell jshell;
    private final CompletableFuture<Boolean> completionRequested = new CompletableFuture<>();
    private final Evaluator evaluator;
    private final CodeAnalysis codeAnalysis;

    /** Redirects this JVM's standard streams to the cells. */
    public Shell() {
        StreamRouter.install();
        loader.setDefaultAssertionStatus(true);
        InProcessExecutor executor = new InProcessExecutor(loader, thread, values);
        jshell = JShell.builder()
                .executionEngine(executor, Map.of())
                .compilerOptions("-proc:none", "-parameters")
                .fileManager(standard -> new IndexedFileManager(standard, classes, completionRequested))
                .build();
        evaluator = new Evaluator(jshell, executor, values, errorMessages);
        codeAnalysis = new CodeAnalysis(jshell, values, () -> completionRequested.complete(true));
    }

    /** The work of one cell. */
    public interface Work {
        void run() throws CellFailure;
    }

    /** Runs the work with this cell as the current one, which {@link #interrupt} stops. */
    public void inCell(CellExecution cell, Work work) throws CellFailure {
        thread.begin(cell);
        try {
            work.run();
        } finally {
            thread.end();
            cell.flush();
        }
    }

    /** Runs Java code, and renders the value of its last expression if that has no semicolon. */
    public List<Bundle> evaluate(CellExecution cell, String code, int firstLine) throws CellFailure {
        Optional<Evaluator.Value> value = evaluator.evaluate(cell, code, firstLine);
        return value.isEmpty()
                ? List.of()
                : call(cell, () -> Rendering.of(value.get().object()));
    }

    /** Runs a task as if it were code in the cell: it can print, and it can be interrupted. */
    public <T> T call(CellExecution cell, Callable<T> task) throws CellFailure {
        try {
            return thread.call(task);
        } catch (ExecutionException e) {
            throw errorMessages.exception(cell, requireNonNull(e.getCause()), null);
        }
    }

    public void interrupt() {
        thread.interrupt();
    }

    public CodeAnalysis assistant() {
        return codeAnalysis;
    }

    /** Adds a jar or a directory of classes. */
    public void addLibrary(Path library) {
        if (!libraries.contains(library)) {
            classes.add(library);
            ExitGuard.install();
            jshell.addToClasspath(library.toString());
            libraries.add(library);
        }
    }

    public List<Path> libraries() {
        return List.copyOf(libraries);
    }

    /** A variable of the notebook. */
    public record Variable(
            String name, String type, @Nullable Object value) {}

    public List<Variable> variables() {
        return jshell.variables()
                .filter(variable -> jshell.status(variable).isDefined())
                .map(variable -> new Variable(variable.name(), variable.typeName(), values.get(variable.name())))
                .toList();
    }
}

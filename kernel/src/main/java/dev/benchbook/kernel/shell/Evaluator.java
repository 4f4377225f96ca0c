package dev.benchbook.kernel.shell;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.Diag;
import jdk.jshell.ExpressionSnippet;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.UnresolvedReferenceException;
import jdk.jshell.VarSnippet;
import org.jspecify.annotations.Nullable;

/** Evaluates a cell's snippets. Variables keep their values across redeclarations, or the user is warned. */
final class Evaluator {
    private static final String RESULT = "$result";

    private final JShell jshell;
    private final InProcessExecutor executor;
    private final VariableValues values;
    private final ErrorMessages errorMessages;
    private final DefaultImports defaultImports;

    /** Whether JShell has recompiled dependent snippets since the last {@link #restoreVariables}. */
    private boolean dependentsRecompiled;

    private int resultCount;

    Evaluator(JShell jshell, InProcessExecutor executor, VariableValues values, ErrorMessages errorMessages) {
        this.jshell = jshell;
        this.executor = executor;
        this.values = values;
        this.errorMessages = errorMessages;
        defaultImports = new DefaultImports(jshell);
    }

    /** The value of a cell's last expression, which may be null. */
    record Value(@Nullable Object object) {}

    Optional<Value> evaluate(CellExecution cell, String code, int firstLine) throws CellFailure {
        ExitGuard.installFor(code);
        Map<DeclarationSnippet, CellSnippet> declared = new LinkedHashMap<>();
        Optional<Value> value = Optional.empty();
        try {
            for (CellSnippet cellSnippet :
                    TypeHeader.withPermits(CellSnippet.split(jshell.sourceCodeAnalysis(), code, firstLine))) {
                value = evaluate(cell, cellSnippet, declared);
            }
            reportIncomplete(cell, declared);
            return value;
        } finally {
            restoreVariables();
            if (!values.lost().isEmpty()) {
                cell.print(
                        "stderr",
                        "These variables lost their values, because their types changed: "
                                + String.join(", ", values.lost()) + ". Run the cells that set them again.\n");
                values.lost().clear();
            }
        }
    }

    private Optional<Value> evaluate(
            CellExecution cell, CellSnippet cellSnippet, Map<DeclarationSnippet, CellSnippet> declared)
            throws CellFailure {
        if (cell.isInterrupted()) {
            throw errorMessages.exception(cell, new InterruptCheck.Interrupt(), null);
        }
        if (TypeHeader.of(cellSnippet.source()).isEmpty()) {
            restoreVariables();
        }
        defaultImports.removeShadowedBy(cellSnippet);
        List<SnippetEvent> events = eval(cellSnippet);
        Optional<Value> value = Optional.empty();
        Object object = executor.takeValue();
        dependentsRecompiled |= events.stream().anyMatch(event -> event.causeSnippet() != null);
        List<SnippetEvent> direct =
                events.stream().filter(event -> event.causeSnippet() == null).toList();
        direct.forEach(event -> errorMessages.remember(event.snippet(), cell, cellSnippet));
        for (SnippetEvent event : direct) {
            Snippet snippet = event.snippet();
            if (event.status() == Snippet.Status.REJECTED
                    || (snippet instanceof VarSnippet && !event.status().isDefined())) {
                CellFailure failure = rejection(snippet, cellSnippet);
                reinstate(events, snippet);
                throw failure;
            }
            if (snippet instanceof VarSnippet temporary && isTemporary(snippet)) {
                jshell.drop(temporary); // it would keep its value alive, and slow down every later compilation
                values.forget(temporary.name());
            } else if (snippet instanceof VarSnippet variable) {
                if (event.exception() == null && !readsItself(variable)) {
                    values.lost().remove(variable.name());
                }
            } else if (snippet instanceof DeclarationSnippet declaration) {
                declared.put(declaration, cellSnippet);
            }
            throwIfFailed(cell, event);
            if (snippet.subKind() == Snippet.SubKind.ASSIGNMENT_SUBKIND) {
                values.lost().remove(((ExpressionSnippet) snippet).name());
            } else if (!cellSnippet.terminated()
                    && (snippet.kind() == Snippet.Kind.EXPRESSION || isTemporary(snippet))) {
                value = Optional.of(new Value(object));
            }
        }
        return value;
    }

    /** Assigns a likely expression to an Object variable, which saves JShell a compilation to infer its type. */
    private List<SnippetEvent> eval(CellSnippet cellSnippet) {
        if (cellSnippet.isLikelyValue()) {
            List<SnippetEvent> events =
                    jshell.eval("Object " + RESULT + ++resultCount + " = " + cellSnippet.source() + "\n;");
            if (events.getFirst().status() == Snippet.Status.VALID) {
                return events;
            }
        }
        return jshell.eval(cellSnippet.source());
    }

    private static boolean isTemporary(Snippet snippet) {
        return snippet.subKind() == Snippet.SubKind.TEMP_VAR_EXPRESSION_SUBKIND
                || (snippet instanceof VarSnippet variable && variable.name().startsWith(RESULT));
    }

    private static boolean readsItself(VarSnippet variable) {
        String name = "(?<![\\w.$])" + Pattern.quote(variable.name()) + "(?![\\w$(])";
        return Pattern.compile(name + "\\s*=.*" + name, Pattern.DOTALL)
                .matcher(SourceMask.blank(variable.source()))
                .find();
    }

    private void throwIfFailed(CellExecution cell, SnippetEvent event) throws CellFailure {
        if (event.exception() instanceof UnresolvedReferenceException unresolved) {
            DeclarationSnippet used = unresolved.getSnippet();
            throw new CellFailure(
                    "CompileError",
                    used.name() + " cannot be used yet. It needs: "
                            + Stream.concat(
                                            jshell.unresolvedDependencies(used),
                                            jshell.diagnostics(used)
                                                    .map(error -> ErrorMessages.plain(error.getMessage(Locale.ROOT))))
                                    .collect(joining(", ")));
        }
        if (event.exception() != null) {
            throw errorMessages.exception(cell, executor.thrown(), event.exception());
        }
    }

    private CellFailure rejection(Snippet snippet, CellSnippet cellSnippet) {
        List<Diag> errors = jshell.diagnostics(snippet).filter(Diag::isError).toList();
        if (errors.isEmpty() && snippet instanceof DeclarationSnippet declaration) {
            List<String> missing = jshell.unresolvedDependencies(declaration).toList();
            if (!missing.isEmpty()) {
                List<String> lines = ErrorMessages.undeclared(cellSnippet, declaration.name(), missing);
                return new CellFailure("CompileError", lines.getFirst(), lines);
            }
        }
        return ErrorMessages.compileError(cellSnippet, errors);
    }

    /** Restores the previous declaration, which JShell discards even if its replacement does not compile. */
    private void reinstate(List<SnippetEvent> events, Snippet failed) {
        if (jshell.status(failed).isActive()) {
            jshell.drop(failed);
        }
        for (SnippetEvent event : events) {
            if (event.status() == Snippet.Status.OVERWRITTEN
                    && failed.equals(event.causeSnippet())
                    && !declareAgain(event.snippet(), event.snippet().source())
                    && event.snippet() instanceof VarSnippet variable) {
                restoreVariable(variable);
            }
        }
    }

    /**
     * Redeclares the variables that JShell suspended because their initialisers no longer compile. Their values are
     * still valid.
     */
    private void restoreVariables() {
        if (dependentsRecompiled) {
            dependentsRecompiled = false;
            jshell.variables()
                    .filter(variable -> !jshell.status(variable).isDefined())
                    .toList()
                    .forEach(this::restoreVariable);
        }
    }

    private void restoreVariable(VarSnippet variable) {
        // Try both type names: the simple one may have become ambiguous, and the qualified one may no longer exist.
        String full = values.typeName(variable.name());
        if (Stream.of(variable.typeName(), full)
                .noneMatch(type -> declareAgain(variable, type + " " + variable.name() + ";"))) {
            values.lost().add(variable.name());
        }
    }

    private boolean declareAgain(Snippet old, String source) {
        List<SnippetEvent> events = new ArrayList<>();
        executor.withoutRunning(() -> events.addAll(jshell.eval(source)));
        errorMessages.inherit(old, events.getFirst().snippet());
        return events.getFirst().status().isDefined();
    }

    /** An unresolved reference only prints a warning, since a later cell may declare it. Any other error throws. */
    private void reportIncomplete(CellExecution cell, Map<DeclarationSnippet, CellSnippet> declared)
            throws CellFailure {
        for (Map.Entry<DeclarationSnippet, CellSnippet> entry : declared.entrySet()) {
            DeclarationSnippet snippet = entry.getKey();
            if (!jshell.status(snippet).isActive() || jshell.status(snippet) == Snippet.Status.VALID) {
                continue;
            }
            List<String> missing = jshell.unresolvedDependencies(snippet).toList();
            if (missing.isEmpty()) {
                throw rejection(snippet, entry.getValue());
            }
            cell.print(
                    "stderr",
                    String.join("\n", ErrorMessages.undeclared(entry.getValue(), snippet.name(), missing)) + "\n");
        }
    }
}

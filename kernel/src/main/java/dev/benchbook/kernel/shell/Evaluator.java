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

/** Evaluates the pieces of a cell, and sees to it that a declaration costs no variable its value unannounced. */
final class Evaluator {
    private static final String RESULT = "$result";

    private final JShell jshell;
    private final InProcessExecutor engine;
    private final VariableValues values;
    private final ErrorMessages failures;
    private final DefaultImports prelude;

    /** Whether a declaration has made JShell recompile others since variables were last looked after. */
    private boolean disturbed;

    private int results;

    Evaluator(JShell jshell, InProcessExecutor engine, VariableValues values, ErrorMessages failures) {
        this.jshell = jshell;
        this.engine = engine;
        this.values = values;
        this.failures = failures;
        prelude = new DefaultImports(jshell);
    }

    /** The value that a cell ends in, which may be null. */
    record Value(@Nullable Object object) {}

    Optional<Value> evaluate(CellExecution cell, String code, int firstLine) throws CellFailure {
        ExitGuard.installFor(code);
        Map<DeclarationSnippet, CellSnippet> declared = new LinkedHashMap<>();
        Optional<Value> value = Optional.empty();
        try {
            for (CellSnippet piece :
                    TypeHeader.withPermits(CellSnippet.split(jshell.sourceCodeAnalysis(), code, firstLine))) {
                value = evaluate(cell, piece, declared);
            }
            reportIncomplete(cell, declared);
            return value;
        } finally {
            reviveVariables();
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
            CellExecution cell, CellSnippet piece, Map<DeclarationSnippet, CellSnippet> declared) throws CellFailure {
        if (cell.isInterrupted()) {
            throw failures.exception(cell, new InterruptCheck.Interrupt(), null);
        }
        if (TypeHeader.of(piece.source()).isEmpty()) {
            reviveVariables();
        }
        prelude.makeRoomFor(piece);
        List<SnippetEvent> events = eval(piece);
        Optional<Value> value = Optional.empty();
        Object object = engine.takeValue();
        disturbed |= events.stream().anyMatch(event -> event.causeSnippet() != null);
        List<SnippetEvent> own =
                events.stream().filter(event -> event.causeSnippet() == null).toList();
        own.forEach(event -> failures.remember(event.snippet(), cell, piece));
        for (SnippetEvent event : own) {
            Snippet snippet = event.snippet();
            if (event.status() == Snippet.Status.REJECTED
                    || (snippet instanceof VarSnippet && !event.status().isDefined())) {
                CellFailure failure = rejection(snippet, piece);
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
                declared.put(declaration, piece);
            }
            throwIfFailed(cell, event);
            if (snippet.subKind() == Snippet.SubKind.ASSIGNMENT_SUBKIND) {
                values.lost().remove(((ExpressionSnippet) snippet).name());
            } else if (!piece.terminated() && (snippet.kind() == Snippet.Kind.EXPRESSION || isTemporary(snippet))) {
                value = Optional.of(new Value(object));
            }
        }
        return value;
    }

    /** JShell compiles an expression one more time to learn its type. Given a type, it does not. */
    private List<SnippetEvent> eval(CellSnippet piece) {
        if (piece.isLikelyValue()) {
            List<SnippetEvent> events = jshell.eval("Object " + RESULT + ++results + " = " + piece.source() + "\n;");
            if (events.getFirst().status() == Snippet.Status.VALID) {
                return events;
            }
        }
        return jshell.eval(piece.source());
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
            throw failures.exception(cell, engine.thrown(), event.exception());
        }
    }

    private CellFailure rejection(Snippet snippet, CellSnippet piece) {
        List<Diag> errors = jshell.diagnostics(snippet).filter(Diag::isError).toList();
        if (errors.isEmpty() && snippet instanceof DeclarationSnippet declaration) {
            List<String> missing = jshell.unresolvedDependencies(declaration).toList();
            if (!missing.isEmpty()) {
                List<String> lines = ErrorMessages.undeclared(piece, declaration.name(), missing);
                return new CellFailure("CompileError", lines.getFirst(), lines);
            }
        }
        return ErrorMessages.compileError(piece, errors);
    }

    /** JShell discards a declaration even if its replacement does not compile. This brings it back. */
    private void reinstate(List<SnippetEvent> events, Snippet failed) {
        if (jshell.status(failed).isActive()) {
            jshell.drop(failed);
        }
        for (SnippetEvent event : events) {
            if (event.status() == Snippet.Status.OVERWRITTEN
                    && failed.equals(event.causeSnippet())
                    && !declareAgain(event.snippet(), event.snippet().source())
                    && event.snippet() instanceof VarSnippet variable) {
                revive(variable);
            }
        }
    }

    /** JShell suspends a variable whose initialiser no longer compiles, though its value is as good as ever. */
    private void reviveVariables() {
        if (disturbed) {
            disturbed = false;
            jshell.variables()
                    .filter(variable -> !jshell.status(variable).isDefined())
                    .toList()
                    .forEach(this::revive);
        }
    }

    private void revive(VarSnippet variable) {
        // The short name of its type may have become ambiguous; the full one may name a class that is gone.
        String full = values.typeName(variable.name());
        if (Stream.of(variable.typeName(), full)
                .noneMatch(type -> declareAgain(variable, type + " " + variable.name() + ";"))) {
            values.lost().add(variable.name());
        }
    }

    private boolean declareAgain(Snippet old, String source) {
        List<SnippetEvent> events = new ArrayList<>();
        engine.withoutRunning(() -> events.addAll(jshell.eval(source)));
        failures.inherit(old, events.getFirst().snippet());
        return events.getFirst().status().isDefined();
    }

    /** A declaration may use what a later cell declares, so that is a notice; any other fault in it is an error. */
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

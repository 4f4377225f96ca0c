package dev.benchbook.kernel.shell.evaluation;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.kernel.shell.interrupt.CellTask;
import dev.benchbook.kernel.shell.output.CellExecution;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jshell.Diag;
import jdk.jshell.Snippet;
import org.jspecify.annotations.Nullable;

/** Formats compile errors and exceptions with cell numbers and line numbers. */
public final class ErrorMessages {
    private static final int MAX_FRAMES = 30;
    private static final Pattern WRAPPER = Pattern.compile("(REPL\\.)?\\$JShell\\$\\d+[A-Z]*[.$]?");

    /** A name that was looked for in the snippet's wrapper or in a class of the user's, and not as a member of a value. */
    private static final Pattern MISSING_NAME =
            Pattern.compile("symbol: +\\w+ (\\w+).*(?:$|\\n *location: (?!variable|package))");

    private static final List<String> HIDDEN_FRAME_PREFIXES = List.of(
            "dev.benchbook.kernel.",
            "jdk.internal.reflect.",
            "java.lang.reflect.Method",
            "java.util.concurrent.FutureTask",
            "java.lang.invoke.");

    private final Map<String, Origin> origins = new HashMap<>();

    private record Origin(int cell, CellSnippet cellSnippet) {}

    void remember(Snippet snippet, CellExecution cell, CellSnippet cellSnippet) {
        origins.put(snippet.id(), new Origin(cell.number(), cellSnippet));
    }

    /** Gives a redeclared snippet the cell and line of the original. */
    void inherit(Snippet from, Snippet to) {
        Optional.ofNullable(origins.get(from.id())).ifPresent(origin -> origins.put(to.id(), origin));
    }

    static CellFailure compileError(CellSnippet cellSnippet, List<Diag> errors) {
        List<String> lines = new ArrayList<>();
        for (Diag error : errors) {
            List<String> message = plain(error.getMessage(Locale.ROOT))
                    .lines()
                    .filter(line -> !line.strip().matches("location: class\\s*"))
                    .toList();
            int start = (int) (error.getStartPosition() >= 0 ? error.getStartPosition() : error.getPosition());
            // A call in a chain starts where the chain does, and the compiler's own position is at its dot.
            if (cellSnippet.lineAt((int) error.getPosition()) > cellSnippet.lineAt(start)) {
                start = (int) error.getPosition();
            }
            lines.add("line " + cellSnippet.lineAt(start) + ": " + message.getFirst());
            lines.addAll(cellSnippet.quote(start, (int) error.getEndPosition()));
            lines.addAll(message.subList(1, message.size()));
        }
        if (lines.isEmpty()) {
            lines.add("line " + cellSnippet.line() + ": this is not valid Java");
            lines.addAll(cellSnippet.quote(0, 1));
        }
        return new CellFailure("CompileError", lines.getFirst(), lines);
    }

    /** The simple names that the compiler could not find, given its errors and JShell's unresolved references. */
    static List<String> missingNames(List<Diag> errors, List<String> unresolved) {
        return Stream.concat(
                        errors.stream()
                                .flatMap(error -> MISSING_NAME
                                        .matcher(error.getMessage(Locale.ROOT))
                                        .results())
                                .map(found -> found.group(1)),
                        unresolved.stream().map(name -> name.replaceAll("^\\w+ |\\(.*", "")))
                .toList();
    }

    /** Error lines that mark the first use of an undeclared name. JShell formats such names like "method g(int)". */
    static List<String> undeclared(CellSnippet cellSnippet, String name, List<String> missing) {
        String first = missing.getFirst().replaceAll("^\\w+ |\\(.*", "");
        Matcher use =
                Pattern.compile("\\b" + Pattern.quote(first) + "\\b").matcher(SourceMask.blank(cellSnippet.source()));
        int start = use.find() ? use.start() : 0;
        List<String> lines = new ArrayList<>();
        lines.add("line " + cellSnippet.lineAt(start) + ": " + name + " cannot be used until this is declared: "
                + String.join(", ", missing));
        lines.addAll(cellSnippet.quote(start, start + first.length()));
        return lines;
    }

    /**
     * Describes an exception.
     *
     * @param translated JShell's copy of it, whose frames name snippets, if a snippet threw it
     */
    public CellFailure exception(CellExecution cell, Throwable thrown, @Nullable Throwable translated) {
        List<Throwable> chain = InProcessExecutor.chain(thrown);
        List<Throwable> copies = translated == null ? chain : InProcessExecutor.chain(translated);
        if (cell.isInterrupted()) {
            return CellFailure.interrupted(frames(cell, copies.getFirst()).stream()
                    .filter(frame -> frame.contains("line "))
                    .limit(3)
                    .toList());
        }
        String message = plain(requireNonNullElse(thrown.getMessage(), ""));
        if (thrown instanceof BenchbookException) {
            return new CellFailure(BenchbookException.class.getSimpleName(), message);
        }
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < chain.size(); i++) {
            lines.add((i == 0 ? "" : "Caused by: ") + plain(chain.get(i).toString()));
            lines.addAll(frames(cell, copies.get(Math.min(i, copies.size() - 1))));
            Arrays.stream(chain.get(i).getSuppressed())
                    .forEach(other -> lines.add("    Suppressed: " + plain(other.toString())));
        }
        if (thrown instanceof OutOfMemoryError) {
            lines.add("The heap holds " + Units.size(Runtime.getRuntime().maxMemory())
                    + ". Set large variables to null, or start Jupyter with BENCHBOOK_JAVA_OPTIONS=-Xmx<size>.");
        }
        return new CellFailure(plain(thrown.getClass().getName()), message, lines);
    }

    private List<String> frames(CellExecution cell, Throwable thrown) {
        List<String> all = Arrays.stream(thrown.getStackTrace())
                .takeWhile(frame -> !frame.getClassName().startsWith(CellTask.class.getName()))
                .filter(frame -> HIDDEN_FRAME_PREFIXES.stream().noneMatch(frame.getClassName()::startsWith))
                .map(frame -> "    at " + describe(cell, frame))
                .toList();
        List<String> lines = new ArrayList<>();
        for (int i = 0, next; i < all.size(); i = next) {
            next = i + 1;
            while (next < all.size() && all.get(next).equals(all.get(i))) {
                next++;
            }
            lines.add(all.get(i) + (next - i > 1 ? " (" + (next - i) + " times)" : ""));
        }
        if (lines.size() > MAX_FRAMES) {
            List<String> middle = lines.subList(MAX_FRAMES - 5, lines.size() - 5);
            String gap = "    … " + middle.size() + " more";
            middle.clear();
            middle.add(gap);
        }
        return lines;
    }

    private String describe(CellExecution cell, StackTraceElement frame) {
        String file = requireNonNullElse(frame.getFileName(), "");
        Origin origin = file.startsWith("#") ? origins.get(file.substring(1)) : null;
        if (origin == null) {
            return plain(frame.getClassName() + "." + frame.getMethodName()) + "(" + file + ":" + frame.getLineNumber()
                    + ")";
        }
        CellSnippet cellSnippet = origin.cellSnippet();
        List<String> source = (cellSnippet.before() + cellSnippet.source() + cellSnippet.after())
                .lines()
                .toList();
        int offset = Math.clamp(frame.getLineNumber() - 1L, 0, source.size() - 1);
        String method = frame.getMethodName().startsWith("lambda$")
                ? "a lambda"
                : frame.getMethodName().startsWith("do_it$")
                        ? ""
                        : plain(
                                frame.getClassName().isEmpty()
                                        ? frame.getMethodName()
                                        : frame.getClassName() + "." + frame.getMethodName());
        return "line " + (cellSnippet.line() + offset)
                + (origin.cell() == cell.number() ? "" : " of cell [" + origin.cell() + "]")
                + (method.isEmpty() ? "" : ", in " + method) + ": "
                + source.get(offset).strip();
    }

    /** Removes the names of JShell's wrapper classes from the text. */
    public static String plain(String text) {
        return WRAPPER.matcher(text).replaceAll("");
    }
}

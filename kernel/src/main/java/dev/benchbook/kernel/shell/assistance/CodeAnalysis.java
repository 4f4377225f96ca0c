package dev.benchbook.kernel.shell.assistance;

import static java.util.stream.Collectors.joining;

import dev.benchbook.kernel.shell.evaluation.CellSnippet;
import dev.benchbook.kernel.shell.evaluation.ErrorMessages;
import dev.benchbook.kernel.shell.evaluation.SourceMask;
import dev.benchbook.kernel.shell.evaluation.TypeHeader;
import dev.benchbook.kernel.shell.evaluation.VariableValues;
import dev.benchbook.kernel.shell.jdk.CompilationScope;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SourceCodeAnalysis;

/** Completion, inspection and completeness checks, none of which runs the code. Offsets count UTF-16 units. */
public final class CodeAnalysis {
    private static final int MAX_OVERLOADS = 12;
    private static final Pattern DECLARED = Pattern.compile("[\\w>\\]]\\s+([\\p{L}_]\\w*)\\s*[=:](?![=:])");

    private static final Pattern TYPE_NAME = Pattern.compile("(?<![\\w.$])(?:[\\w$]+\\.)*\\p{Lu}[\\w$]*$");

    private final JShell jshell;
    private final VariableValues values;

    private final Runnable indexPackages;

    public CodeAnalysis(JShell jshell, VariableValues values, Runnable indexPackages) {
        this.indexPackages = indexPackages;
        this.jshell = jshell;
        this.values = values;
    }

    /** A completion, and what it is: function, class, variable, module, magic or path. */
    public record Match(String text, String type) {}

    /** The texts that could replace everything from {@code start} to the cursor. */
    public record Completions(int start, List<Match> matches) {}

    /** Whether code is complete enough to run. UNTERMINATED code is, but another line could continue it. */
    public enum Readiness {
        COMPLETE,
        UNTERMINATED,
        INCOMPLETE,
        INVALID
    }

    public Completions complete(String code, int cursor) {
        indexPackages.run();
        int word = wordStart(code, cursor);
        String typed = code.substring(word, cursor);
        boolean member = code.substring(0, word).stripTrailing().endsWith(".");
        CompilationScope.begin(name -> !member && name.startsWith(typed));
        Question query = withContext(code.substring(0, cursor));
        int[] anchor = {query.code().length()};
        Stream<String> known =
                jshell
                        .sourceCodeAnalysis()
                        .completionSuggestions(query.code(), query.code().length(), anchor)
                        .stream()
                        .sorted(Comparator.comparing(suggestion -> !suggestion.matchesType()))
                        .map(SourceCodeAnalysis.Suggestion::continuation);
        int start = Math.clamp((long) anchor[0] - query.shift(), 0, cursor);
        List<Match> matches = Stream.concat(declaredIn(code.substring(0, start), code.substring(start, cursor)), known)
                .filter(text -> !text.startsWith("$") && !text.startsWith("do_it$") && !text.equals("REPL."))
                .distinct()
                .map(text -> new Match(text, typeOf(text)))
                .toList();
        return new Completions(start, matches);
    }

    private static int wordStart(String code, int end) {
        int start = end;
        while (start > 0 && Character.isJavaIdentifierPart(code.charAt(start - 1))) {
            start--;
        }
        return start;
    }

    /** The text so far of a string literal that is open at the end of the code. */
    public static Optional<String> openString(String code) {
        int quote = SourceMask.blank(code).indexOf('"');
        return quote < 0 ? Optional.empty() : Optional.of(code.substring(quote + 1));
    }

    public static boolean endsInComment(String code) {
        String blank = SourceMask.blank(code + "x");
        return blank.endsWith(" ") || blank.contains("/*");
    }

    /** The variables that earlier lines of the cell declare, which JShell does not offer before they have run. */
    private static Stream<String> declaredIn(String earlier, String typed) {
        return typed.isEmpty() || earlier.stripTrailing().endsWith(".")
                ? Stream.empty()
                : DECLARED.matcher(SourceMask.blank(earlier))
                        .results()
                        .map(found -> found.group(1))
                        .filter(name -> name.startsWith(typed));
    }

    private static String typeOf(String completion) {
        if (completion.endsWith("(") || completion.endsWith("()")) {
            return "function";
        }
        if (completion.endsWith(".")) {
            return "module";
        }
        return completion.matches("\\p{Lu}.*\\p{Ll}.*") ? "class" : "variable";
    }

    /** The code passed to JShell. An offset in it equals the offset in the cell plus {@code shift}. */
    private record Question(String code, int shift) {}

    /**
     * JShell analyses one snippet at a time. Earlier lines of the cell have not run but may declare names that the last
     * snippet uses, so they are prepended as the start of a block.
     */
    private Question withContext(String code) {
        List<CellSnippet> snippets = code.indexOf(';') < 0 && code.indexOf('}') < 0
                ? List.of()
                : CellSnippet.split(jshell.sourceCodeAnalysis(), code, 1);
        if (snippets.isEmpty()) {
            return new Question(code, 0);
        }
        CellSnippet last = snippets.getLast();
        int start = last.terminated() && readiness(last.source()) == Readiness.COMPLETE
                ? code.length()
                : code.lastIndexOf(last.typed());
        String current = code.substring(start);
        String earlier = snippets.stream()
                .filter(snippet -> start == code.length() || !snippet.equals(last))
                .map(CellSnippet::source)
                .filter(source ->
                        !source.startsWith("import") && (TypeHeader.of(source).isPresent() || source.endsWith(";")))
                .collect(joining("\n"));
        String prefix = earlier.isEmpty() || current.startsWith("import") ? "" : "{" + earlier + "\n";
        return new Question(prefix + current, prefix.length() - start);
    }

    /** The signature and documentation of the name at the cursor, or else of the call that the cursor is in. */
    public Optional<String> inspect(String code, int cursor) {
        int end = cursor;
        while (end < code.length() && Character.isJavaIdentifierPart(code.charAt(end))) {
            end++;
        }
        String upToName = code.substring(0, end);
        CompilationScope.begin(_ -> false);
        Matcher type = TYPE_NAME.matcher(upToName).region(upToName.lastIndexOf('\n') + 1, end);
        boolean isType = type.find() && !(code.startsWith("(", end) && upToName.matches("(?s).*\\bnew\\s+[\\w.]+"));
        for (String candidate : List.of(
                isType ? "boolean $ = null instanceof " + type.group() : "",
                upToName,
                upToName + "(",
                upToName.replaceFirst("\\)$", ""),
                upToName.replaceFirst("(?<![\\w.$])((?:[\\w$]+\\.)*\\p{Lu}[\\w$]*)\\.(\\w+)$", "(($1) null).$2("),
                code.substring(0, openCall(upToName) + 1))) {
            String queryCode = withContext(candidate).code();
            List<SourceCodeAnalysis.Documentation> found = candidate.isBlank()
                    ? List.of()
                    : jshell.sourceCodeAnalysis().documentation(queryCode, queryCode.length(), true);
            if (!found.isEmpty()) {
                return Optional.of(found.stream()
                        .limit(MAX_OVERLOADS)
                        .map(this::describe)
                        .distinct()
                        .collect(joining("\n\n")));
            }
        }
        return Optional.empty();
    }

    private static int openCall(String code) {
        String blank = SourceMask.blank(code);
        int depth = 0;
        for (int i = blank.length() - 1; i >= 0; i--) {
            depth += blank.charAt(i) == ')' ? 1 : blank.charAt(i) == '(' ? -1 : 0;
            if (depth < 0) {
                return i;
            }
        }
        return -1;
    }

    private String describe(SourceCodeAnalysis.Documentation documentation) {
        String signature = ErrorMessages.plain(documentation.signature())
                .replace(" extends Object", "")
                .replaceAll("\\b(?:[a-z]\\w*\\.)+(?=[A-Z]\\w*[^\\w].)", "");
        Object value = values.get(signature.split(":")[0]);
        if (value instanceof Number || value instanceof Boolean) {
            return signature + " = " + value;
        }
        String javadoc = documentation.javadoc() != null
                ? documentation.javadoc()
                : LibraryDocs.find(signature).orElse("");
        return (signature + "\n" + Javadoc.readable(javadoc).indent(4)).stripTrailing();
    }

    public Readiness readiness(String code) {
        SourceCodeAnalysis analysis = jshell.sourceCodeAnalysis();
        List<CellSnippet> snippets = CellSnippet.split(analysis, code, 1);
        if (snippets.isEmpty()) {
            return Readiness.COMPLETE;
        }
        CellSnippet last = snippets.getLast();
        return switch (analysis.analyzeCompletion(last.source()).completeness()) {
            case DEFINITELY_INCOMPLETE, CONSIDERED_INCOMPLETE -> Readiness.INCOMPLETE;
            case UNKNOWN -> Readiness.INVALID;
            case COMPLETE, COMPLETE_WITH_SEMI, EMPTY ->
                snippets.stream().anyMatch(this::isMalformed)
                        ? Readiness.INVALID
                        : last.terminated() || last.source().stripTrailing().endsWith("}")
                                ? Readiness.COMPLETE
                                : Readiness.UNTERMINATED;
        };
    }

    /** JShell also calls a {@code var} erroneous if its initialiser uses a name that has not been run yet. */
    private boolean isMalformed(CellSnippet snippet) {
        return jshell
                .sourceCodeAnalysis()
                .wrappers(snippet.source().replaceFirst("^(final\\s+)?var\\b", "Object"))
                .stream()
                .anyMatch(wrapper -> wrapper.kind() == Snippet.Kind.ERRONEOUS);
    }
}

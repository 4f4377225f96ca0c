package dev.benchbook.kernel.shell.evaluation;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jshell.SourceCodeAnalysis;

/**
 * One declaration, statement or expression of a cell.
 *
 * @param source what JShell is given
 * @param line the line of the cell that it starts on, from 1
 * @param before the text ahead of it on that line
 * @param after the text behind it on its last line
 * @param terminated whether the user ended it with a semicolon or a brace
 */
public record CellSnippet(String source, int line, String before, String after, boolean terminated) {
    /** Added where the user left it out; on a line of its own, in case the last line ends in a comment. */
    private static final String SEMICOLON = "\n;";

    private static final Pattern NO_VALUE =
            Pattern.compile("(?s).*[};]|System\\.(out|err).*|[^(]*[^=!<>(]=[^=].*|(?!new\\b)[\\w.]+\\s+\\w.*");
    private static final Pattern LEADING_TRIVIA = Pattern.compile("(?:\\s++|//[^\\n]*+|/\\*(?!\\*)[\\s\\S]*?\\*/)*+");

    /**
     * Splits code into snippets. Any remainder that does not parse becomes the last one, for the compiler to report.
     */
    public static List<CellSnippet> split(SourceCodeAnalysis analysis, String code, int firstLine) {
        List<CellSnippet> snippets = new ArrayList<>();
        int line = firstLine;
        int counted = 0;
        for (int start = skipTrivia(code, 0); start < code.length(); ) {
            SourceCodeAnalysis.CompletionInfo info = analysis.analyzeCompletion(code.substring(start));
            if (info.completeness() == SourceCodeAnalysis.Completeness.EMPTY) {
                break;
            }
            boolean whole =
                    info.completeness().isComplete() && info.completeness() != SourceCodeAnalysis.Completeness.UNKNOWN;
            int end = whole ? code.length() - info.remaining().length() : code.length();
            line += (int) code.substring(counted, start)
                    .chars()
                    .filter(c -> c == '\n')
                    .count();
            counted = start;
            String source = code.substring(start, end);
            boolean terminated = SourceMask.blank(source).stripTrailing().endsWith(";");
            boolean lacksSemicolon = info.completeness() == SourceCodeAnalysis.Completeness.COMPLETE_WITH_SEMI;
            snippets.add(new CellSnippet(
                    lacksSemicolon ? source + SEMICOLON : source,
                    line,
                    code.substring(code.lastIndexOf('\n', start - 1) + 1, start),
                    code.substring(end).lines().findFirst().orElse(""),
                    terminated));
            start = skipTrivia(code, end);
        }
        return snippets;
    }

    private static int skipTrivia(String code, int from) {
        Matcher trivia = LEADING_TRIVIA.matcher(code).region(from, code.length());
        return trivia.lookingAt() ? trivia.end() : from;
    }

    /**
     * A heuristic for whether this is an expression whose value should be shown. The compiler makes the final check.
     */
    boolean isLikelyValue() {
        return !terminated
                && !NO_VALUE.matcher(SourceMask.blank(source).strip()).matches();
    }

    /** The source as the user typed it. */
    public String typed() {
        return !terminated && source.endsWith(SEMICOLON)
                ? source.substring(0, source.length() - SEMICOLON.length())
                : source;
    }

    CellSnippet with(String otherSource) {
        return new CellSnippet(otherSource, line, before, after, terminated);
    }

    /** The cell's line number at an offset into the source. */
    int lineAt(int offset) {
        return line
                + (int) source.substring(0, Math.clamp(offset, 0, source.length()))
                        .chars()
                        .filter(c -> c == '\n')
                        .count();
    }

    /** The line that holds this range of the source, and carets under the range. */
    List<String> quote(int from, int to) {
        String text = before + source + after;
        int start = before.length() + Math.clamp(from, 0, source.stripTrailing().length());
        int lineStart = text.lastIndexOf('\n', start - 1) + 1;
        String quoted = text.substring(lineStart).lines().findFirst().orElse("");
        int width = Math.max(1, Math.min(to - from, lineStart + quoted.length() - start));
        return List.of(
                "    " + quoted,
                "    " + text.substring(lineStart, start).replaceAll("[^\t]", " ") + "^".repeat(width));
    }
}

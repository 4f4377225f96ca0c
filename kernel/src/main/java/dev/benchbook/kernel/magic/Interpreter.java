package dev.benchbook.kernel.magic;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.display.Bundle;
import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.kernel.shell.assistance.CodeAnalysis;
import dev.benchbook.kernel.shell.assistance.JmhNames;
import dev.benchbook.kernel.shell.evaluation.CellFailure;
import dev.benchbook.kernel.shell.output.CellExecution;
import dev.benchbook.text.Spelling;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs, completes and inspects whole cells: Java with magics in between. */
public final class Interpreter {
    private static final Pattern MAGIC_LINE = Pattern.compile("(?m)^[ \\t]*(%%?[A-Za-z]\\w*|!)[ \\t]*(.*)$");
    private static final Pattern MAGIC_START = Pattern.compile("(?m)^[ \\t]*(%%?\\w*)\\z");
    private static final Pattern OTHER_LANGUAGE = Pattern.compile("(?m)^[ \\t]*%%(?!time\\b|jmh\\b)[A-Za-z]");
    private static final Pattern JMH = Pattern.compile("(?m)^[ \\t]*%%jmh\\b");
    private static final Pattern NEGATION = Pattern.compile("(true|false)\\s*;?|[(!].*|[\\w.]+\\(.*");

    private final Shell shell;
    private final SortedMap<String, Magic> magics = new TreeMap<>();

    public Interpreter(Shell shell) {
        this.shell = shell;
    }

    /** Built lazily to keep startup fast, since most cells have no magic. */
    private SortedMap<String, Magic> magicsByName() {
        if (magics.isEmpty()) {
            Stream.of(
                            new JavaMagics(shell, this).all(),
                            new LibraryMagics(shell).all(),
                            new MachineMagics(shell).all(),
                            List.of(new SqlMagic(shell).magic(), new PgbenchMagic(shell).magic()),
                            ReadyCells.magics())
                    .flatMap(List::stream)
                    .forEach(magic -> magics.put(magic.name(), magic));
        }
        return magics;
    }

    /** A block of Java code if {@code magic} is empty, otherwise a call of that magic. */
    private record Part(String magic, String argument, String body, int line) {}

    Collection<Magic> magics() {
        return magicsByName().values();
    }

    /** Runs a cell and returns the rendered outputs of its final value. */
    public List<Bundle> run(CellExecution cell, String code, int firstLine) throws CellFailure {
        List<Part> parts = split(code.replace("\r\n", "\n"), firstLine);
        for (Part part : parts) {
            if (!part.magic().isEmpty() && !magicsByName().containsKey(part.magic())) {
                throw new CellFailure(
                        "UnknownMagic",
                        "line " + part.line() + ": there is no magic " + part.magic() + "."
                                + Spelling.suggestion(
                                        part.magic(), magicsByName().keySet()) + " %help lists them all.");
            }
        }
        List<Bundle> result = List.of();
        boolean fromMagic = false;
        for (Part part : parts) {
            if (fromMagic) {
                result.forEach(bundle -> cell.show("", bundle));
            }
            fromMagic = !part.magic().isEmpty();
            result = fromMagic
                    ? requireNonNull(magicsByName().get(part.magic()))
                            .action()
                            .run(new Magic.Call(cell, part.argument(), part.body(), part.line() + 1))
                    : shell.evaluate(cell, part.body(), part.line());
        }
        return result;
    }

    private List<Part> split(String code, int firstLine) {
        List<Part> parts = new ArrayList<>();
        IntUnaryOperator lineAt = offset -> firstLine
                + (int) code.chars().limit(offset).filter(c -> c == '\n').count();
        int start = 0;
        for (Matcher line = MAGIC_LINE.matcher(code); start < code.length() && line.find(); ) {
            String java = code.substring(start, line.start());
            if (isMagic(java, line.group(1), line.group(2).strip())) {
                parts.add(new Part("", "", java, lineAt.applyAsInt(start)));
                start = line.group(1).startsWith("%%") ? code.length() : line.end();
                parts.add(new Part(
                        line.group(1),
                        line.group(2).strip(),
                        code.substring(Math.min(line.end() + 1, start), start),
                        lineAt.applyAsInt(line.start())));
            }
        }
        parts.add(new Part("", "", code.substring(start), lineAt.applyAsInt(start)));
        parts.removeIf(part -> part.magic().isEmpty() && part.body().isBlank());
        return parts;
    }

    /**
     * A line that starts with % or ! is Java, not a magic, if it is inside a text block, a comment or an expression, or
     * if the ! is a boolean negation.
     */
    private boolean isMagic(String javaBefore, String name, String argument) {
        if (name.equals("!")
                && (NEGATION.matcher(argument).matches()
                        || shell.variables().stream()
                                .anyMatch(variable -> variable.type().equalsIgnoreCase("boolean")
                                        && argument.matches(Pattern.quote(variable.name()) + "\\b.*")))) {
            return false;
        }
        return javaBefore.isBlank()
                || switch (shell.assistant().readiness(javaBefore)) {
                    case COMPLETE -> true;
                    case UNTERMINATED -> magicsByName().containsKey(name) && !argument.startsWith("=");
                    case INCOMPLETE, INVALID -> false;
                };
    }

    public CodeAnalysis.Readiness readiness(String code) {
        List<Part> parts = split(code, 1);
        if (parts.isEmpty()) {
            return CodeAnalysis.Readiness.COMPLETE;
        }
        if (parts.getLast().magic().isEmpty()) {
            return shell.assistant().readiness(parts.getLast().body());
        }
        // In a console, an empty line ends the body of a cell magic.
        boolean open = parts.getLast().magic().startsWith("%%") && !code.matches("(?s).*\\n\\s*");
        return open ? CodeAnalysis.Readiness.INCOMPLETE : CodeAnalysis.Readiness.COMPLETE;
    }

    public CodeAnalysis.Completions complete(String code, int cursor) {
        String before = code.substring(0, cursor);
        Matcher name = MAGIC_START.matcher(before);
        if (name.find()) {
            return new CodeAnalysis.Completions(
                    name.start(1),
                    magicsByName().keySet().stream()
                            .filter(magic -> magic.startsWith(name.group(1)) || magic.startsWith("%" + name.group(1)))
                            .map(magic -> new CodeAnalysis.Match(magic, "magic"))
                            .toList());
        }
        Matcher line = MAGIC_LINE.matcher(before.substring(before.lastIndexOf('\n') + 1));
        if (line.matches()
                && Set.of("%load", "%classpath", "%jars", "%loadFromPOM").contains(line.group(1))) {
            return new CodeAnalysis.Completions(cursor - line.group(2).length(), files(line.group(2)));
        }
        if (line.matches() && line.group(1).equals("%cell")) {
            return new CodeAnalysis.Completions(
                    cursor - line.group(2).length(),
                    ReadyCells.names().stream()
                            .filter(cell -> cell.startsWith(line.group(2)))
                            .map(cell -> new CodeAnalysis.Match(cell, "magic"))
                            .toList());
        }
        String java = withoutMagics(before);
        Optional<String> literal = CodeAnalysis.openString(java);
        if (literal.isPresent()) {
            return new CodeAnalysis.Completions(cursor - literal.get().length(), files(literal.get()));
        }
        if (CodeAnalysis.endsInComment(java) || OTHER_LANGUAGE.matcher(before).find()) {
            return new CodeAnalysis.Completions(cursor, List.of());
        }
        return JMH.matcher(before).find()
                ? new JmhNames(shell.assistant()).complete(java)
                : shell.assistant().complete(java, cursor);
    }

    private static List<CodeAnalysis.Match> files(String typed) {
        String directory = typed.substring(0, typed.lastIndexOf('/') + 1);
        return Arrays.stream(
                        requireNonNullElse(new File(directory.isEmpty() ? "." : directory).listFiles(), new File[0]))
                .map(file -> directory + file.getName() + (file.isDirectory() ? "/" : ""))
                .filter(path -> path.startsWith(typed))
                .sorted()
                .map(path -> new CodeAnalysis.Match(path, "path"))
                .toList();
    }

    public Optional<String> inspect(String code, int cursor) {
        Matcher line = MAGIC_LINE.matcher(code).region(code.lastIndexOf('\n', cursor - 1) + 1, code.length());
        Magic magic = line.lookingAt() ? magicsByName().get(line.group(1)) : null;
        return magic != null
                ? Optional.of(magic.usage() + "\n    " + magic.summary())
                : JmhNames.help(code, cursor)
                        .filter(_ -> JMH.matcher(code).find())
                        .or(() -> shell.assistant().inspect(withoutMagics(code), cursor));
    }

    private String withoutMagics(String code) {
        return MAGIC_LINE
                .matcher(code)
                .replaceAll(line -> magicsByName().containsKey(line.group(1)) && line.end() < code.length()
                        ? " ".repeat(line.group().length())
                        : Matcher.quoteReplacement(line.group()));
    }
}

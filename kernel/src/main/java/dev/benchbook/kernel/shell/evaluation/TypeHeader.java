package dev.benchbook.kernel.shell.evaluation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The head of a type declaration.
 *
 * @param rest what stands between the name and the body, without type arguments and record components
 * @param body the offset of the opening brace
 */
public record TypeHeader(String name, boolean sealed, String rest, int body) {
    private static final Pattern HEAD = Pattern.compile(
            "((?:\\s|@[\\w.]+|[a-z-]+\\s)*?)(?:class|interface|record|enum)\\s+([\\p{L}\\w$]+)([^{;=]*)\\{");
    private static final Pattern BRACKETS = Pattern.compile("<[^<>]*>|\\([^()]*\\)");

    public static Optional<TypeHeader> of(String source) {
        String code = SourceMask.blank(source);
        for (String flat = ""; !flat.equals(code); ) {
            flat = code;
            code = BRACKETS.matcher(flat)
                    .replaceAll(found -> " ".repeat(found.group().length()));
        }
        Matcher head = HEAD.matcher(code);
        return head.lookingAt()
                ? Optional.of(new TypeHeader(
                        head.group(2),
                        List.of(head.group(1).split("\\s+")).contains("sealed"),
                        head.group(3),
                        head.end() - 1))
                : Optional.empty();
    }

    private boolean mentions(String word) {
        return List.of(rest.split("permits")[0].split("[\\s,]+")).contains(word);
    }

    /**
     * Adds a permits clause to each sealed type that lacks one, listing its subtypes in the same cell. Java infers that
     * clause within a file, but JShell compiles each type as a separate file.
     */
    static List<CellSnippet> withPermits(List<CellSnippet> snippets) {
        if (snippets.stream().noneMatch(snippet -> snippet.source().contains("sealed"))) {
            return snippets;
        }
        List<TypeHeader> all = snippets.stream()
                .flatMap(snippet -> of(snippet.source()).stream())
                .toList();
        return snippets.stream()
                .map(snippet -> of(snippet.source())
                        .filter(type -> type.sealed() && !type.rest().contains("permits"))
                        .map(type -> type.permitting(snippet, all))
                        .orElse(snippet))
                .toList();
    }

    private CellSnippet permitting(CellSnippet snippet, List<TypeHeader> all) {
        List<String> subtypes = new ArrayList<>();
        all.stream().filter(type -> type.mentions(name)).forEach(type -> subtypes.add(type.name()));
        if (subtypes.isEmpty()) {
            return snippet;
        }
        Matcher nested = HEAD.matcher(SourceMask.blank(snippet.source()))
                .region(body + 1, snippet.source().length());
        while (nested.find()) {
            of(nested.group())
                    .filter(type -> type.mentions(name))
                    .ifPresent(type -> subtypes.add(name + "." + type.name()));
        }
        return snippet.with(snippet.source().substring(0, body) + " permits " + String.join(", ", subtypes) + " "
                + snippet.source().substring(body));
    }
}

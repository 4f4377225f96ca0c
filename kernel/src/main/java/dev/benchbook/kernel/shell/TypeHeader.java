package dev.benchbook.kernel.shell;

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
record TypeHeader(String name, boolean sealed, String rest, int body) {
    private static final Pattern HEAD = Pattern.compile(
            "((?:\\s|@[\\w.]+|[a-z-]+\\s)*?)(?:class|interface|record|enum)\\s+([\\p{L}\\w$]+)([^{;=]*)\\{");
    private static final Pattern BRACKETS = Pattern.compile("<[^<>]*>|\\([^()]*\\)");

    static Optional<TypeHeader> of(String source) {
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
     * In a file, a sealed type permits the subtypes beside it. JShell compiles each type as a file of its own, so the
     * subtypes of the same cell are written out.
     */
    static List<CellSnippet> withPermits(List<CellSnippet> pieces) {
        if (pieces.stream().noneMatch(piece -> piece.source().contains("sealed"))) {
            return pieces;
        }
        List<TypeHeader> all =
                pieces.stream().flatMap(piece -> of(piece.source()).stream()).toList();
        return pieces.stream()
                .map(piece -> of(piece.source())
                        .filter(type -> type.sealed() && !type.rest().contains("permits"))
                        .map(type -> type.permitting(piece, all))
                        .orElse(piece))
                .toList();
    }

    private CellSnippet permitting(CellSnippet piece, List<TypeHeader> all) {
        List<String> subtypes = new ArrayList<>();
        all.stream().filter(type -> type.mentions(name)).forEach(type -> subtypes.add(type.name()));
        if (subtypes.isEmpty()) {
            return piece;
        }
        Matcher nested = HEAD.matcher(SourceMask.blank(piece.source()))
                .region(body + 1, piece.source().length());
        while (nested.find()) {
            of(nested.group())
                    .filter(type -> type.mentions(name))
                    .ifPresent(type -> subtypes.add(name + "." + type.name()));
        }
        return piece.with(piece.source().substring(0, body) + " permits " + String.join(", ", subtypes) + " "
                + piece.source().substring(body));
    }
}

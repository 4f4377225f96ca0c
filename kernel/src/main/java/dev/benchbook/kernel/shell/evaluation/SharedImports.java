package dev.benchbook.kernel.shell.evaluation;

import dev.benchbook.text.Resources;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jshell.Diag;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;

/**
 * The imports that every notebook starts with, and those with a star that it adds. They form one snippet, because each
 * snippet costs a compilation, and because JShell recompiles the whole notebook after a star import of its own. A type
 * that the user declares or imports replaces the default import of the same simple name.
 */
final class SharedImports {
    private static final Pattern IMPORTED =
            Pattern.compile("import\\s+(?!module\\b).*\\.\\s*(\\w+|\\*)\\s*;?\\s*", Pattern.DOTALL);

    /** Imported only when a name is missing without them, so that they never make a name ambiguous or take a user's. */
    private static final List<String> WHEN_NEEDED = List.of(
            "static dev.benchbook.IJava",
            "static tech.tablesaw.aggregate.AggregateFunctions",
            "java.time",
            "java.nio.file",
            "java.net",
            "java.util.prefs");

    private final JShell jshell;
    private final List<String> imports = new ArrayList<>(
            Resources.text(SharedImports.class, "default-imports.jsh").lines().toList());

    SharedImports(JShell jshell) {
        this.jshell = jshell;
        declareValid();
    }

    void removeShadowedBy(CellSnippet cellSnippet) {
        Optional<String> name = imported(cellSnippet)
                .or(() -> TypeHeader.of(cellSnippet.source()).map(TypeHeader::name))
                .filter(found -> !found.equals("*"));
        if (name.isPresent()
                && imports.removeIf(
                        line -> line.endsWith("." + name.get() + ";") && !line.equals(cellSnippet.source()))) {
            declareValid();
        }
    }

    private static Optional<String> imported(CellSnippet cellSnippet) {
        Matcher imported = IMPORTED.matcher(cellSnippet.source());
        return imported.matches() ? Optional.of(imported.group(1)) : Optional.empty();
    }

    /** Takes the snippet if it is a star import that compiles. */
    boolean take(CellSnippet cellSnippet) {
        if (!imported(cellSnippet).equals(Optional.of("*"))) {
            return false;
        }
        String line =
                SourceMask.blank(cellSnippet.source()).replaceAll("\\s+", " ").replaceFirst("[ ;]*$", ";");
        return imports.contains(line) || add(line);
    }

    /** Adds the import that declares one of these missing names, if there is one, and returns it. */
    Optional<String> addFor(List<String> missing) {
        return WHEN_NEEDED.stream()
                .filter(source -> missing.stream().anyMatch(name -> declares(source, name)))
                .map(source -> "import " + source + ".*;")
                .filter(line -> !imports.contains(line))
                .findFirst()
                .filter(this::add);
    }

    private static boolean declares(String source, String name) {
        try {
            if (!source.startsWith("static ")) {
                return Class.forName(source + "." + name, false, null) != null;
            }
            Class<?> type =
                    Class.forName(source.substring("static ".length()), false, SharedImports.class.getClassLoader());
            return Stream.<Member>concat(Stream.of(type.getDeclaredFields()), Stream.of(type.getDeclaredMethods()))
                    .anyMatch(member -> member.getName().equals(name));
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    private boolean add(String line) {
        imports.add(line);
        if (declare().isPresent()) {
            remove(line);
        }
        return imports.contains(line);
    }

    void remove(String line) {
        imports.remove(line);
        declareValid();
    }

    private void declareValid() {
        declare().ifPresent(error -> {
            throw new IllegalStateException("The library is damaged: " + error.getMessage(Locale.ROOT));
        });
    }

    /** JShell keys a snippet by its first import, so the first is one that no cell is likely to repeat. */
    private Optional<Diag> declare() {
        Snippet snippet = jshell.eval("import jdk.jshell.spi.SPIResolutionException;" + String.join("", imports))
                .getFirst()
                .snippet();
        return jshell.diagnostics(snippet).filter(Diag::isError).findFirst();
    }
}

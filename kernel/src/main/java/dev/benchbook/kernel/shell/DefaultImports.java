package dev.benchbook.kernel.shell;

import dev.benchbook.model.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;

/**
 * The imports that every notebook starts with. They form one snippet, because each snippet costs a compilation. A type
 * that the user declares or imports replaces the default import of the same simple name.
 */
final class DefaultImports {
    private static final Pattern IMPORTED =
            Pattern.compile("import\\s+(?!module\\b).*\\.\\s*(\\w+)\\s*;?\\s*", Pattern.DOTALL);

    private final JShell jshell;
    private final List<String> imports = new ArrayList<>(
            Resources.text(DefaultImports.class, "default-imports.jsh").lines().toList());

    DefaultImports(JShell jshell) {
        this.jshell = jshell;
        declare();
    }

    void removeShadowedBy(CellSnippet cellSnippet) {
        Matcher imported = IMPORTED.matcher(cellSnippet.source());
        Optional<String> name = imported.matches()
                ? Optional.of(imported.group(1))
                : TypeHeader.of(cellSnippet.source()).map(TypeHeader::name);
        if (name.isPresent()
                && imports.removeIf(
                        line -> line.endsWith("." + name.get() + ";") && !line.equals(cellSnippet.source()))) {
            declare();
        }
    }

    /** JShell keys a snippet by its first import, so the first is one that no cell is likely to repeat. */
    private void declare() {
        Snippet snippet = jshell.eval("import jdk.jshell.spi.SPIResolutionException;" + String.join("", imports))
                .getFirst()
                .snippet();
        jshell.diagnostics(snippet).findFirst().ifPresent(error -> {
            throw new IllegalStateException("The library is damaged: " + error.getMessage(Locale.ROOT));
        });
    }
}

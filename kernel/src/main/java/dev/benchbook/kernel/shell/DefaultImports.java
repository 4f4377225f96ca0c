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
 * The imports of a fresh notebook. They are one snippet, as each snippet costs a run of the compiler. A type that the
 * user declares or imports takes the place of one of the same name here.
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

    void makeRoomFor(CellSnippet piece) {
        Matcher imported = IMPORTED.matcher(piece.source());
        Optional<String> name = imported.matches()
                ? Optional.of(imported.group(1))
                : TypeHeader.of(piece.source()).map(TypeHeader::name);
        if (name.isPresent()
                && imports.removeIf(line -> line.endsWith("." + name.get() + ";") && !line.equals(piece.source()))) {
            declare();
        }
    }

    /** JShell files a snippet under its first import, so that is one which no cell has a reason to repeat. */
    private void declare() {
        Snippet snippet = jshell.eval("import jdk.jshell.spi.SPIResolutionException;" + String.join("", imports))
                .getFirst()
                .snippet();
        jshell.diagnostics(snippet).findFirst().ifPresent(error -> {
            throw new IllegalStateException("The library is damaged: " + error.getMessage(Locale.ROOT));
        });
    }
}

package dev.benchbook.kernel.shell.assistance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.benchbook.process.Command;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Finds the library's documentation comments in its sources, which JShell does only for the JDK. */
final class LibraryDocs {
    private static final Pattern MEMBER =
            Pattern.compile("(?:.*[ .])?(\\w+)(?:<[^(]*>)?\\.(?:<[^(]*>)?(\\w+)(?:\\((.*)\\).*|:.*)");

    private LibraryDocs() {}

    /** The Javadoc for a signature in JShell's format, such as {@code Experiment Experiment.rounds(int rounds)}. */
    static Optional<String> find(String signature) {
        Matcher member = MEMBER.matcher(signature);
        boolean isMember = member.matches();
        String type = isMember ? member.group(1) : signature.replaceAll("<.*|.*[.:]", "");
        try {
            Optional<String> source = source(type);
            return source.isEmpty()
                    ? Optional.empty()
                    : comment(source.get(), isMember ? member.group(2) : type, isMember ? member.group(3) : null);
        } catch (IOException e) {
            return Optional.empty(); // without sources.zip, only the signature is shown
        }
    }

    private static Optional<String> source(String type) throws IOException {
        Path archive = Path.of(Command.ownClassPath()).resolveSibling("sources.zip");
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            Optional<? extends ZipEntry> entry = zip.stream()
                    .filter(file -> file.getName().endsWith("/" + type + ".java"))
                    .findFirst();
            return entry.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new String(zip.getInputStream(entry.get()).readAllBytes(), UTF_8));
        }
    }

    private static Optional<String> comment(String source, String name, @Nullable String parameters)
            throws IOException {
        JavacTask task = (JavacTask) ToolProvider.getSystemJavaCompiler()
                .getTask(
                        null,
                        null,
                        _ -> {},
                        List.of("-proc:none"),
                        null,
                        List.of(SimpleJavaFileObject.forSource(URI.create("source:/Library.java"), source)));
        CompilationUnitTree unit = task.parse().iterator().next();
        ClassTree type = (ClassTree) unit.getTypeDecls().getFirst();
        return Stream.concat(Stream.of(type), type.getMembers().stream())
                .filter(tree -> switch (tree) {
                    case MethodTree method ->
                        method.getName().contentEquals(name) && parameters != null && takes(method, parameters);
                    case VariableTree field -> field.getName().contentEquals(name) && parameters == null;
                    case ClassTree named -> named.getSimpleName().contentEquals(name);
                    default -> false;
                })
                .findFirst()
                .map(tree -> Trees.instance(task).getDocComment(TreePath.getPath(unit, tree)));
    }

    private static boolean takes(MethodTree method, String parameters) {
        return bare(parameters)
                .equals(bare(method.getParameters().stream()
                        .map(parameter -> parameter.getType() + " " + parameter.getName())
                        .collect(joining(", "))));
    }

    /** A parameter list without type arguments, packages, annotations and array marks. */
    private static String bare(String parameters) {
        return parameters.replaceAll("<[^,]*(,[^<>]*>)*|@\\w+ |\\.\\.\\.|\\[]|\\w+\\.(?=\\w)", "");
    }
}

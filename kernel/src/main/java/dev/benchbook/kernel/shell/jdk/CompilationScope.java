package dev.benchbook.kernel.shell.jdk;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import javax.tools.JavaFileObject;
import jdk.jshell.VarSnippet;

/**
 * Keeps the cost of a compilation from growing with the notebook. JShell imports every declaration into every snippet,
 * and shows the compiler every class that it ever made. This leaves out those that the snippet cannot refer to. JShell
 * calls it, through {@link JShellPatches}, on the compiler's thread.
 */
public final class CompilationScope {
    private static final Map<String, Set<String>> TYPE_NAMES = new HashMap<>();
    private static final Map<JavaFileObject, Set<String>> REFERENCES = new WeakHashMap<>();
    private static final Set<String> WRAPPERS = new HashSet<>();
    private static Predicate<String> alsoWanted = _ -> false;

    private CompilationScope() {}

    /** Starts on another snippet. Completion also needs the names that it may offer. */
    public static void begin(Predicate<String> offered) {
        WRAPPERS.clear();
        alsoWanted = offered;
    }

    /** JShell resolves the type of a {@code var} that Java cannot write down again wherever it is used. */
    public static void declared(VarSnippet variable) {
        TYPE_NAMES.put(variable.name(), identifiers(variable.typeName()));
    }

    /** The package declaration and the imports that the body may need. Words in strings and comments count too. */
    public static String imports(String all, String body) {
        Set<String> names = identifiers(body);
        List.copyOf(names).forEach(name -> names.addAll(TYPE_NAMES.getOrDefault(name, Set.of())));
        boolean escaped = body.contains("\\u");
        StringBuilder kept = new StringBuilder();
        for (int start = 0, end; (end = all.indexOf(';', start)) >= 0; start = end + 1) {
            int name = end;
            while (name > start && Character.isJavaIdentifierPart(all.charAt(name - 1))) {
                name--;
            }
            boolean single = name > start && name < end && all.charAt(name - 1) == '.';
            if (!single || escaped || isWanted(all.substring(name, end), names) || isModule(all, start, name)) {
                kept.append(all, start, end + 1);
            }
        }
        WRAPPERS.addAll(WrapperClasses.namedIn(kept + body));
        return kept.toString();
    }

    private static boolean isWanted(String name, Set<String> names) {
        return names.contains(name) || name.startsWith("$JShell$anonymous") || alsoWanted.test(name);
    }

    private static boolean isModule(String all, int start, int end) {
        return all.indexOf("module", start, end) >= 0;
    }

    private static Set<String> identifiers(String code) {
        Set<String> found = new HashSet<>();
        for (int start = 0, end; start < code.length(); start = end + 1) {
            end = start;
            while (end < code.length()
                    && (Character.isJavaIdentifierPart(code.charAt(end)) || Character.isSurrogate(code.charAt(end)))) {
                end++;
            }
            found.add(code.substring(start, end));
        }
        return found;
    }

    /** The compiled classes that the snippets since {@link #begin} can reach. */
    public static Collection<JavaFileObject> classes(Map<String, JavaFileObject> all) {
        if (!(all instanceof NavigableMap<String, JavaFileObject> sorted)) {
            return all.values();
        }
        return WrapperClasses.closure(
                        WRAPPERS,
                        wrapper -> WrapperClasses.within(wrapper, sorted).values().stream()
                                .flatMap(file ->
                                        REFERENCES.computeIfAbsent(file, CompilationScope::references).stream()))
                .stream()
                .flatMap(wrapper -> WrapperClasses.within(wrapper, sorted).values().stream())
                .toList();
    }

    private static Set<String> references(JavaFileObject file) {
        try (InputStream in = file.openInputStream()) {
            return WrapperClasses.namedIn(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

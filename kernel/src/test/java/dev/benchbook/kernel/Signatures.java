package dev.benchbook.kernel;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The signatures of the public API, a line each. As a program, with a release's jars on the class path and its checkout
 * as the argument, it prints the file that pins that release.
 */
final class Signatures {
    private Signatures() {}

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        of(Path.of(arguments[0])).forEach(System.out::println);
    }

    static SortedSet<String> of(Path checkout) throws IOException, ClassNotFoundException {
        SortedSet<String> lines = new TreeSet<>();
        for (String row : Files.readAllLines(checkout.resolve("docs/api.md"))) {
            if (row.startsWith("| `")) {
                String[] cells = row.split("\\|");
                String folder = cells[2].strip().matches("\\w+") ? cells[2].strip() + "/" : "";
                for (String name : cells[1].replaceAll("[` ]", "").split(",")) {
                    String path = "dev/benchbook/" + folder + name;
                    add(
                            Class.forName(path.replace('/', '.')),
                            Files.readString(checkout.resolve("lib/src/main/java/" + path + ".java")),
                            lines);
                }
            }
        }
        return lines;
    }

    private static void add(Class<?> type, String source, Set<String> lines) {
        Consumer<String> line = text -> lines.add(type.getName() + ": " + text);
        Set<String> internal = Pattern.compile("/\\*\\* Internal[^\\n]*\\n\\s+public [^(]*?(\\w+)\\(")
                .matcher(source)
                .results()
                .map(member -> member.group(1))
                .collect(Collectors.toSet());
        line.accept(type.isInterface() ? "interface" : type.isEnum() ? "enum" : type.isRecord() ? "record" : "class");
        Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> parent != Object.class)
                .forEach(parent -> line.accept("is a " + parent.getTypeName()));
        if (type.isEnum()) { // one more constant would break a switch that covers them all
            line.accept("constants "
                    + Arrays.toString(Stream.of(type.getEnumConstants())
                            .map(constant -> ((Enum<?>) constant).name())
                            .toArray()));
        }
        if (type.isInterface()) { // one more would break a class that implements it
            line.accept("abstract methods "
                    + Stream.of(type.getMethods())
                            .filter(method -> Modifier.isAbstract(method.getModifiers()))
                            .map(java.lang.reflect.Method::getName)
                            .sorted()
                            .toList());
        }
        Stream.of(type.getConstructors())
                .filter(_ -> !internal.contains(type.getSimpleName()))
                .forEach(constructor -> line.accept("new" + parameters(constructor)));
        Stream.of(type.getMethods())
                .filter(method -> method.getDeclaringClass().getName().startsWith("dev.benchbook")
                        && !method.isBridge()
                        && !internal.contains(method.getName())
                        && !method.getName().matches("spec|equals|hashCode|toString"))
                .forEach(method -> line.accept((Modifier.isStatic(method.getModifiers()) ? "static " : "")
                        + method.getGenericReturnType().getTypeName() + " " + method.getName() + parameters(method)));
        Stream.of(type.getDeclaredClasses())
                .filter(nested -> Modifier.isPublic(nested.getModifiers()))
                .forEach(nested -> add(nested, source, lines));
    }

    private static String parameters(java.lang.reflect.Executable member) {
        String types = Stream.of(member.getGenericParameterTypes())
                .map(java.lang.reflect.Type::getTypeName)
                .collect(joining(", "));
        return "(" + (member.isVarArgs() ? types.replaceFirst("\\[]$", "...") : types) + ")"
                + Stream.of(member.getExceptionTypes())
                        .map(thrown -> " throws " + thrown.getName())
                        .collect(joining());
    }
}

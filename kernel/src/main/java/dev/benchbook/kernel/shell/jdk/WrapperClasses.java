package dev.benchbook.kernel.shell.jdk;

import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names of the classes that JShell wraps snippets in, such as {@code REPL.$JShell$12B}. The number identifies the
 * declaration, and the letters count its replacements. What a snippet declares is nested in its wrapper.
 */
public final class WrapperClasses {
    private static final String PACKAGE = "REPL.";
    private static final Pattern NAME = Pattern.compile("\\$JShell\\$\\d+[A-Z]*(?:_\\d+[A-Z]*)*");

    private WrapperClasses() {}

    public static boolean isCellCode(String className) {
        return className.startsWith(PACKAGE);
    }

    /** The wrapper that a class is, or is nested in. Empty for a class that no cell declared. */
    public static String of(String className) {
        Matcher name = NAME.matcher(className);
        return isCellCode(className) && name.find() ? className.substring(0, name.end()) : "";
    }

    /** The part of a wrapper's name that its replacements share. */
    public static String declaration(String wrapper) {
        return wrapper.replaceFirst("[A-Z]+$", "");
    }

    public static Set<String> namedIn(String text) {
        return NAME.matcher(text).results().map(name -> PACKAGE + name.group()).collect(Collectors.toSet());
    }

    /** The wrappers that a class file refers to. */
    public static Set<String> namedIn(byte[] classFile) {
        StringBuilder texts = new StringBuilder();
        for (PoolEntry entry : ClassFile.of().parse(classFile).constantPool()) {
            if (entry instanceof Utf8Entry text) {
                texts.append(text.stringValue()).append(' ');
            }
        }
        return namedIn(texts.toString());
    }

    /** These wrappers, and all that they refer to, directly or not. */
    public static Set<String> closure(Collection<String> roots, Function<String, Stream<String>> references) {
        Set<String> found = new HashSet<>(roots);
        for (Deque<String> open = new ArrayDeque<>(found); !open.isEmpty(); ) {
            references.apply(open.pop()).filter(found::add).forEach(open::push);
        }
        return found;
    }

    /** The entries for a wrapper and for the classes that are nested in it. */
    public static <T> Map<String, T> within(String wrapper, NavigableMap<String, T> byClassName) {
        return byClassName.subMap(wrapper, wrapper + (char) ('$' + 1));
    }
}

package dev.benchbook.system.jvm;

import dev.benchbook.process.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * What a JVM makes of the options that were given, from its own list of flags. That covers every way to write one: another flag's
 * name, a file of options, or a variable.
 *
 * @param set the names of those that are neither defaults nor the JVM's own choices
 */
record GivenFlags(Map<String, String> values, Set<String> set) {
    static final GivenFlags NONE = new GivenFlags(Map.of(), Set.of());

    /** A type, a name, a value, a category and an origin. */
    private static final Pattern LINE = Pattern.compile("(?m)^ *\\w+ +(\\w+) +:?= (\\S*) +\\{[^}]*} \\{([^}]*)}");

    /** None if the JVM does not start, which its trial will report. */
    static GivenFlags ask(Jdk jdk, List<String> options, Map<String, String> variables) {
        if (jdk.obstacle().isPresent()
                || (options.isEmpty() && variables.keySet().stream().noneMatch(name -> name.contains("JAVA")))) {
            return NONE;
        }
        List<MatchResult> lines = LINE.matcher(Command.of(
                                jdk.java(),
                                "-XX:+UnlockDiagnosticVMOptions",
                                "-XX:+UnlockExperimentalVMOptions",
                                options,
                                "-XX:+PrintFlagsFinal",
                                "-XX:-UseLargePages",
                                "-version")
                        .withVariables(variables)
                        .in(Path.of("").toAbsolutePath())
                        .attempt()
                        .output())
                .results()
                .toList();
        return new GivenFlags(
                lines.stream()
                        .collect(Collectors.toMap(line -> line.group(1), line -> line.group(2), (_, later) -> later)),
                lines.stream()
                        .filter(line -> !line.group(3).matches("default|ergonomic"))
                        .map(line -> line.group(1))
                        .collect(Collectors.toSet()));
    }

    boolean setsAny(String pattern) {
        return set.stream().anyMatch(name -> name.matches(pattern));
    }

    long bytes(String name) {
        return NumberUtils.toLong(values.get(name));
    }
}

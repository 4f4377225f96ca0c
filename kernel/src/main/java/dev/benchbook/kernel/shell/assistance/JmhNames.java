package dev.benchbook.kernel.shell.assistance;

import dev.benchbook.text.Resources;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Completion and help in the source of a JMH benchmark, which has imports that the notebook lacks. */
public record JmhNames(CodeAnalysis analysis) {
    private static final List<String> PACKAGES = List.of("org.openjdk.jmh.annotations.", "org.openjdk.jmh.infra.");
    /** A name, with any member that is being typed after it. */
    private static final Pattern NAME = Pattern.compile("(?<![\\w.])(\\p{Lu}\\w*|(?<=@))(\\.\\w*)?\\z");

    /** The JMH names that fit, or else what Java offers there. */
    public CodeAnalysis.Completions complete(String code) {
        Matcher name = NAME.matcher(qualifiedVariable(code));
        CodeAnalysis.Completions java = analysis.complete(code, code.length());
        if (!name.find()) {
            return java;
        }
        int typed = name.group().length() - name.group().lastIndexOf('.') - 1;
        String start = name.group();
        List<CodeAnalysis.Match> own = PACKAGES.stream()
                .map(prefix -> (code.endsWith(start)
                        ? prefix + start
                        : "((" + prefix + name.group(1) + ") null)" + name.group(2)))
                .flatMap(query -> analysis.complete(query, query.length()).matches().stream())
                .toList();
        return own.isEmpty()
                ? java
                : new CodeAnalysis.Completions(
                        code.length() - typed,
                        Stream.concat(
                                        own.stream(),
                                        java.matches().stream()
                                                .filter(_ ->
                                                        java.start() == code.length() - typed && !code.endsWith("@")))
                                .distinct()
                                .toList());
    }

    /** With its type in place of a variable whose member is being typed, if that is one of JMH's. */
    private static String qualifiedVariable(String code) {
        Matcher member = Pattern.compile("(?s)\\b(Blackhole|Control|\\w+Params)\\s+(\\w+)\\b.*\\b\\2(\\.\\w*)\\z")
                .matcher(code);
        return member.find() ? member.group(1) + member.group(3) : code;
    }

    /** What the annotation or class at the cursor does under Benchbook. */
    public static Optional<String> help(String code, int cursor) {
        String word = code.substring(0, cursor).replaceFirst("(?s)^.*\\W", "")
                + code.substring(cursor).split("\\W", 2)[0];
        return Resources.text(JmhNames.class, "jmh-help.txt")
                .lines()
                .map(line -> line.split(" \\| ", 2))
                .filter(parts -> parts[0].matches("@?" + Pattern.quote(word) + "(\\(.*)?"))
                .findFirst()
                .map(parts ->
                        parts[0] + "\n" + Javadoc.readable(parts[1]).indent(4).stripTrailing());
    }
}

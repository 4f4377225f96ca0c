package dev.benchbook.model.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.benchbook.failure.Require;
import dev.benchbook.text.Secrets;
import dev.benchbook.text.Spelling;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Internal. A command that is timed from start to exit.
 *
 * @param command the argv or, with {@code shell}, one script
 */
public record ProgramSpec(
        List<String> command, boolean shell, Map<String, String> parameters, Input input, Steps steps, Output output)
        implements WorkloadSpec {
    /** The metrics that every program has. */
    private static final List<String> BUILT_IN = List.of("time", "cpu", "max_rss", "runs", "startup");

    private static final Pattern PLACEHOLDER = Pattern.compile("(?<!\\$)\\{(\\w+)}");
    private static final Pattern SAFE_IN_SHELL = Pattern.compile("(~/)?[\\w\\p{L}\\p{M}\\p{N}.,:/=+@%‹›-]*");

    /** Linux's limit on one argument is 128 kB. */
    private static final int MOST_BYTES = 100_000;

    private static final int MOST_SHOWN = 80;

    /** The working directory, and the file or else the text on standard input. An empty directory is the notebook's. */
    public record Input(String directory, String file, String text) {}

    /** Untimed shell commands, once for the run and before each start of the program. Either may be empty. {@code data} is what a server's dataset is built from before the first. {@code warmupRuns} come before the first trial. */
    public record Steps(
            String prepare,
            String before,
            @Nullable DataSpec data,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) int warmupRuns) {
        public static final Steps NONE = new Steps("", "", null, 0);

        public DataSpec dataOrNone() {
            return requireNonNullElse(data, DataSpec.NONE);
        }
    }

    /** {@code statuses} are the exit statuses that are normal, besides 0. */
    public record Output(
            boolean mayDiffer,
            List<Metric> metrics,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Integer> statuses) {
        public static final Output PLAIN = new Output(false, List.of(), List.of());

        public Output {
            statuses = requireNonNullElse(statuses, List.of());
            statuses.forEach(status ->
                    Require.that(status >= 0 && status <= 255, status + " is no exit status. Give one from 0 to 255."));
        }
    }

    /** A figure that the program prints, which is the one group of a regular expression. */
    public record Metric(String name, String unit, String pattern, boolean higherIsBetter) {
        public Metric {
            Require.that(
                    !name.isBlank() && !BUILT_IN.contains(name),
                    "\"" + name + "\" cannot name a metric. Choose a name other than " + String.join(", ", BUILT_IN)
                            + ".");
            Require.that(
                    Require.pattern(pattern, "The pattern for " + name)
                                    .matcher("")
                                    .groupCount()
                            == 1,
                    "The pattern for " + name
                            + " needs exactly one group, around the number, as in \"tps = ([0-9.]+)\".");
        }
    }

    public ProgramSpec {
        Require.that(!command.isEmpty() && !command.getFirst().isBlank(), "The command is empty. Name a program.");
        Stream.of(
                        command,
                        parameters.values(),
                        List.of(steps.prepare(), steps.before(), input.directory(), input.file()))
                .flatMap(Collection::stream)
                .forEach(text -> {
                    Require.that(
                            text.indexOf(0) < 0,
                            "The command has a NUL character, which no argument can hold. Take it out.");
                    Require.that(
                            text.getBytes(UTF_8).length <= MOST_BYTES,
                            "An argument is longer than the limit of " + MOST_BYTES + " bytes. Put it in a file.");
                });
        parameters.forEach((name, value) -> {
            Require.that(
                    name.matches("[A-Za-z_]\\w*"),
                    "\"" + name + "\" cannot name a parameter. Use letters, digits and underscores.");
            requireSafe(name, value, Stream.of(shell ? command.getFirst() : "", steps.prepare(), steps.before()));
        });
        Require.that(
                output.metrics().stream().map(Metric::name).distinct().count()
                        == output.metrics().size(),
                "Two metrics have the same name. Rename one.");
    }

    private static void requireSafe(String name, String value, Stream<String> scripts) {
        Require.that(
                SAFE_IN_SHELL.matcher(value).matches() || !placeholders(scripts).contains(name),
                "The value of " + name + ", " + Secrets.value(name, value)
                        + ", has characters that the shell would interpret. Write \"$" + name
                        + "\" in the script, in place of {" + name + "}.");
    }

    /** The script of a command such as bash -c SCRIPT. */
    private Stream<String> scriptInArgv() {
        return command.stream()
                .dropWhile(word -> !word.matches("(.*/)?(ba|da|z|k|a|fi)?sh"))
                .dropWhile(word -> !word.matches("-[a-zA-Z]*c[a-zA-Z]*"))
                .dropWhile(word -> word.matches("-\\S*"))
                .limit(1);
    }

    /** A command with nothing else set. */
    public static ProgramSpec of(List<String> command, boolean shell) {
        return new ProgramSpec(command, shell, Map.of(), new Input("", "", ""), Steps.NONE, Output.PLAIN);
    }

    /** The names that stand in braces in these texts. */
    public static List<String> placeholders(Stream<String> texts) {
        return texts.flatMap(text -> PLACEHOLDER.matcher(text).results())
                .map(found -> found.group(1))
                .toList();
    }

    /** The text with each parameter's value in place of its {name}. */
    public String fill(String text) {
        return filled(text, (_, value) -> value);
    }

    private String filled(String text, BinaryOperator<String> shown) {
        return PLACEHOLDER.matcher(text).replaceAll(found -> {
            String value = parameters.get(found.group(1));
            return Matcher.quoteReplacement(value == null ? found.group() : shown.apply(found.group(1), value));
        });
    }

    public List<String> argv() {
        return shell
                ? List.of("sh", "-c", fill(command.getFirst()))
                : command.stream().map(this::fill).toList();
    }

    public ProgramSpec withParameter(String name, Object value) {
        return withParameters(Map.of(name, value.toString()));
    }

    public ProgramSpec withParameters(Map<String, String> added) {
        Map<String, String> more = new TreeMap<>(parameters);
        more.putAll(added);
        added.forEach((name, value) -> requireSafe(name, value, scriptInArgv()));
        return new ProgramSpec(command, shell, more, input, steps, output);
    }

    /** The same, with its directory taken from this one unless it is absolute. */
    public ProgramSpec below(Path directory) {
        return new ProgramSpec(
                command,
                shell,
                parameters,
                new Input(directory.resolve(input.directory()).toString(), input.file(), input.text()),
                steps,
                output);
    }

    private String texts() {
        return String.join("\n", command) + "\n"
                + String.join("\n", steps.prepare(), steps.before(), input.directory(), input.file());
    }

    /** Whether its commands or paths have this parameter, as {name} or $name. */
    public boolean mentions(String name) {
        return Pattern.compile("[{$]" + Pattern.quote(name) + "\\b")
                .matcher(texts())
                .find();
    }

    /** Only a parameter that is set or mentioned can be swept, so that a misspelt one is not measured for nothing. */
    @Override
    public WorkloadSpec swept(String name, Object value) {
        Require.that(
                parameters.containsKey(name) || mentions(name),
                "The program has no parameter \"" + name + "\"."
                        + Spelling.suggestion(name, placeholders(Stream.of(texts()))) + " Write {" + name
                        + "} in its command, or set it with param if the program reads it from its environment.");
        return withParameter(name, value);
    }

    @Override
    public String mainMetric() {
        return output.metrics().isEmpty() ? "time" : output.metrics().getFirst().name();
    }

    @Override
    public String describe() {
        return StringUtils.abbreviate(
                StringUtils.normalizeSpace(filled(
                        Secrets.hidden(command).stream()
                                .map(word -> word.isEmpty() ? "''" : word)
                                .collect(joining(" ")),
                        Secrets::value)),
                "…",
                MOST_SHOWN);
    }
}

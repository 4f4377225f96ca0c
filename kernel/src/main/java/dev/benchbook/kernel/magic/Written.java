package dev.benchbook.kernel.magic;

import dev.benchbook.experiment.Experiment;
import dev.benchbook.text.Json;
import dev.benchbook.text.Privacy;
import dev.benchbook.text.Secrets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A value together with the Java that makes it, so that what a command has built can be handed on as a cell. */
public record Written<T>(T value, String java) {
    /** What this static method gives for these arguments. */
    public static <T> Written<T> of(T value, String method, Object... arguments) {
        return new Written<>(value, call(method, arguments));
    }

    /** After one more call in a chain. {@code change} must be that method with those arguments. */
    public Written<T> then(UnaryOperator<T> change, String method, Object... arguments) {
        // An experiment is long, and reads best with a call on each line.
        return new Written<>(
                change.apply(value), java + call((value instanceof Experiment ? "\n    ." : ".") + method, arguments));
    }

    public Written<T> thenIf(boolean wanted, UnaryOperator<T> change, String method, Object... arguments) {
        return wanted ? then(change, method, arguments) : this;
    }

    private static String call(String method, Object... arguments) {
        return Stream.of(arguments)
                .flatMap(argument -> argument instanceof List<?> list ? list.stream() : Stream.of(argument))
                .map(Written::literal)
                .collect(Collectors.joining(", ", method + "(", ")"));
    }

    private static String literal(Object value) {
        return switch (value) {
            case Written<?> other -> other.java;
            case Path path -> call("Path.of", path.toString());
            case Duration time ->
                time.toMillis() % 1000 == 0 ? call("ofSeconds", time.toSeconds()) : call("ofMillis", time.toMillis());
            case String text -> quoted(text);
            case Long whole when whole > Integer.MAX_VALUE -> whole + "L";
            default -> value.toString();
        };
    }

    /** A cell gets shared, so it takes the home directory and any secret from where it runs. */
    private static String quoted(String text) {
        return Secrets.withMarksAs(
                        Json.write(Privacy.withHomeMark(Secrets.hidden(text))),
                        name -> "\" + System.getenv(\"" + name + "\") + \"")
                .replace(Privacy.HOME_MARK, "\" + System.getProperty(\"user.home\") + \"")
                .replaceAll("^\"\" \\+ | \\+ \"\"$", "");
    }
}

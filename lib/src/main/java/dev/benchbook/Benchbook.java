package dev.benchbook;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.analysis.Conclusion;
import dev.benchbook.display.Displayable;
import dev.benchbook.display.MediaTypes;
import dev.benchbook.display.Screen;
import dev.benchbook.display.Shown;
import dev.benchbook.model.BenchbookException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that are imported in every notebook. */
public final class Benchbook {
    /** A parameter's environment variable is this prefix and its name. In a notebook that a run has saved, a property is set as well. */
    private static final String PARAMETER = "BENCHBOOK_PARAM_";

    private Benchbook() {}

    /** Shows a value under the cell. Keep what it returns to replace the value in place later. */
    public static Shown display(@Nullable Object value) {
        return Shown.of(value);
    }

    /** Shows a value as a media type, such as a string as "text/html" or a file as "image/png". Returns the display's ID. */
    public static String display(@Nullable Object value, String mediaType, String... alternatives) {
        return Shown.of(MediaTypes.of(
                        value,
                        Stream.concat(Stream.of(mediaType), Stream.of(alternatives))
                                .toList()))
                .toString();
    }

    /** Removes the cell's output at once. */
    public static void clearOutput() {
        clearOutput(false);
    }

    /**
     * Removes the cell's output.
     *
     * @param wait whether to keep it until the next output arrives, which avoids flicker
     */
    public static void clearOutput(boolean wait) {
        Screen.current().clear(wait);
    }

    /** The notebook parameter given by {@code benchbook run -p name=value}, or else the fallback. */
    public static String param(String name, String fallback) {
        return param(name, fallback, text -> text, "text");
    }

    /** The whole number given by {@code benchbook run -p name=value}, or else the fallback. */
    public static int param(String name, int fallback) {
        return param(name, fallback, Integer::valueOf, "a whole number");
    }

    /** The number given by {@code benchbook run -p name=value}, or else the fallback. */
    public static double param(String name, double fallback) {
        return param(name, fallback, Double::valueOf, "a number such as 0.5");
    }

    private static <T> T param(String name, T fallback, Function<String, T> parse, String expected) {
        String given = System.getProperty("benchbook.param." + name, System.getenv(PARAMETER + name));
        try {
            return given == null ? fallback : parse.apply(given);
        } catch (NumberFormatException e) {
            throw new BenchbookException("Parameter " + name + " is \"" + given + "\". Give " + expected + ".", e);
        }
    }

    /** How large a run was asked for by {@code benchbook run --size}; quick unless told. */
    public static Size size() {
        String given =
                System.getProperty("benchbook.size", requireNonNullElse(System.getenv("BENCHBOOK_SIZE"), "quick"));
        return Arrays.stream(Size.values())
                .filter(size -> size.name().equalsIgnoreCase(given))
                .findFirst()
                .orElseThrow(() ->
                        new BenchbookException("BENCHBOOK_SIZE is \"" + given + "\". Set it to smoke, quick or full."));
    }

    /** A notebook's conclusion, a paragraph for each of these, or for each element of a list. Comparisons and results give their verdicts, under
     * when and on what they were measured. Once it is on display, a later run of the same experiment marks it as out of date. A smoke run is marked as too short. */
    public static Displayable conclusion(Object... sentences) {
        List<Object> parts = new ArrayList<>(
                size() == Size.SMOKE ? List.of("This is a smoke run, too short to conclude from") : List.of());
        Stream.of(sentences).forEach(sentence -> parts.add(requireNonNullElse(sentence, "null")));
        return Conclusion.of(parts);
    }
}

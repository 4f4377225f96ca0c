package dev.benchbook;

import dev.benchbook.display.Displayable;
import dev.benchbook.display.MediaTypes;
import dev.benchbook.display.Shown;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that notebooks written for IJava or JJava call. The kernel imports them when a cell first needs one. */
public final class IJava {
    private IJava() {}

    /** The same as {@code System.out.printf}. */
    @SuppressWarnings("AnnotateFormatMethod")
    public static void printf(String format, @Nullable Object... values) {
        System.out.printf(format, values);
    }

    /** A value as these media types, for {@code display} or as the result of a cell. */
    public static Displayable render(@Nullable Object value, String... mediaTypes) {
        return MediaTypes.of(value, List.of(mediaTypes));
    }

    /** Shows another value in the place of an earlier one. {@code display} is what that function returned. */
    public static void updateDisplay(Object display, @Nullable Object value, String... mediaTypes) {
        (display instanceof Shown shown ? shown : Shown.withId(display.toString())).update(render(value, mediaTypes));
    }
}

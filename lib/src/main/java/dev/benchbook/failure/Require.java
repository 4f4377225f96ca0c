package dev.benchbook.failure;

import dev.benchbook.model.BenchbookException;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Internal. Argument checks that throw {@link BenchbookException}. */
public final class Require {
    private Require() {}

    public static void that(boolean holds, String otherwise) {
        if (!holds) {
            throw new BenchbookException(otherwise);
        }
    }

    public static void atLeast(long least, long given, String name) {
        that(given >= least, name + " is " + given + ". Give " + least + " or more.");
    }

    public static void fraction(double given, String name) {
        that(given > 0 && given < 1, name + " is " + given + ". Give a fraction between 0 and 1, such as 0.02 for 2%.");
    }

    /** {@code what} begins a sentence. */
    public static Pattern pattern(String text, String what) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw new BenchbookException(
                    what + " is not a regular expression: " + e.getDescription() + ". Correct it.", e);
        }
    }
}

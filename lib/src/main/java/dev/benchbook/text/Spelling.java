package dev.benchbook.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Internal. Suggests a correction for a misspelt name. */
public final class Spelling {
    private Spelling() {}

    /** A question such as {@code  Did you mean work_mem?} with its leading space, or nothing if no name is close. */
    public static String suggestion(String written, Collection<String> names) {
        ToIntFunction<String> distance = name -> LevenshteinDistance.getDefaultInstance()
                .apply(written.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
        return names.stream()
                .filter(name -> distance.applyAsInt(name) <= Math.max(2, written.length() / 4))
                .min(Comparator.comparingInt(distance))
                .map(name -> " Did you mean " + name + "?")
                .orElse("");
    }
}

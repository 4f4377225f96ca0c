package dev.benchbook.display;

import com.samskivert.mustache.Mustache;
import dev.benchbook.text.Resources;
import java.io.StringReader;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Internal. Fills the HTML templates. {@code {{name}}} is HTML-escaped, so user text cannot inject markup. */
public final class Template {
    private static final Map<String, com.samskivert.mustache.Template> COMPILED = new ConcurrentHashMap<>();

    private Template() {}

    /** Fills {@code name.html} of this package. */
    public static String fill(String name, Map<String, ?> values) {
        return COMPILED.computeIfAbsent(
                        name,
                        _ -> Mustache.compiler()
                                .emptyStringIsFalse(true)
                                .withLoader(part -> new StringReader(source(part)))
                                .compile(source(name)))
                .execute(values);
    }

    private static String source(String name) {
        return Resources.text(Template.class, name + ".html");
    }
}

package dev.benchbook.display;

import java.util.List;
import java.util.Map;

/**
 * One output in several media types. The viewer shows the richest one that it supports and trusts.
 *
 * @param data the content by media type; binary content is Base64
 * @param metadata hints by media type, such as the size of an image
 */
public record Bundle(Map<String, String> data, Map<String, Object> metadata) implements Displayable {
    /** Plain text. */
    public static Bundle text(String text) {
        return new Bundle(Map.of("text/plain", text), Map.of());
    }

    /** HTML, not escaped, with a plain text fallback for terminals. */
    public static Bundle html(String html, String text) {
        return new Bundle(Map.of("text/html", html, "text/plain", text), Map.of());
    }

    /** The plain text form. */
    public String text() {
        return data.getOrDefault("text/plain", "");
    }

    @Override
    public List<Bundle> render() {
        return List.of(this);
    }
}

package dev.benchbook.display;

import java.awt.image.RenderedImage;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** Internal. Chooses how any value is shown. */
public final class Rendering {
    private static final int MAX_ELEMENTS = 1000;
    private static final int MAX_CHARACTERS = 1_000_000;

    private Rendering() {}

    public static List<Bundle> of(@Nullable Object value) {
        return switch (value) {
            case null -> List.of(Bundle.text("null"));
            case Shown _ -> List.of();
            case Displayable displayable -> displayable.render();
            case RenderedImage image -> List.of(MediaTypes.picture(image));
            case Table table -> TextTable.of(table).render();
            case Column<?> column ->
                TextTable.of(Table.create(column.name(), column)).render();
            default -> fromRenderers(value).orElseGet(() -> List.of(Bundle.text(text(value))));
        };
    }

    private static Optional<List<Bundle>> fromRenderers(Object value) {
        return value.getClass().getName().startsWith("java.")
                ? Optional.empty()
                : ServiceLoader.load(Renderer.class, Renderer.class.getClassLoader()).stream()
                        .flatMap(renderer -> renderer.get().render(value).stream())
                        .findFirst();
    }

    /** Like {@code toString}, but shows the elements of arrays and truncates very long text. */
    public static String text(@Nullable Object value) {
        String text = value != null && value.getClass().isArray() ? elements(value, 0) : String.valueOf(value);
        return text.length() <= MAX_CHARACTERS
                ? text
                : text.substring(0, MAX_CHARACTERS) + "… (" + text.length() + " characters)";
    }

    private static String elements(Object array, int depth) {
        int length = java.lang.reflect.Array.getLength(array);
        StringJoiner joined = new StringJoiner(", ", "[", "]");
        int shown = 0;
        for (; shown < Math.min(length, MAX_ELEMENTS) && joined.length() < MAX_CHARACTERS / 2; shown++) {
            Object element = java.lang.reflect.Array.get(array, shown);
            boolean nested = element != null && element.getClass().isArray();
            joined.add(!nested ? String.valueOf(element) : depth < 8 ? elements(element, depth + 1) : "[…]");
        }
        if (shown < length) {
            joined.add("… (" + length + " elements)");
        }
        return joined.toString();
    }
}

package dev.benchbook.display;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A value on display, which can be replaced in place, also from a later cell. */
public final class Shown {
    private final List<String> ids = new ArrayList<>();

    private Shown() {}

    /** Internal: notebooks call {@code display(value)}. */
    public static Shown of(@Nullable Object value) {
        Shown shown = new Shown();
        shown.update(value);
        return shown;
    }

    /** Shows another value in the same place. */
    public synchronized void update(@Nullable Object value) {
        List<Bundle> bundles = Rendering.of(value);
        Screen screen = Screen.current();
        for (int i = 0; i < Math.max(bundles.size(), ids.size()); i++) {
            Bundle bundle = i < bundles.size() ? bundles.get(i) : Bundle.text("");
            if (i < ids.size()) {
                screen.update(ids.get(i), bundle);
            } else {
                ids.add(UUID.randomUUID().toString());
                screen.show(ids.get(i), bundle);
            }
        }
    }
}

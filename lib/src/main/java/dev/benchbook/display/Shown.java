package dev.benchbook.display;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A value on display, which can be replaced in place, also from a later cell. */
public final class Shown {
    private final String id;
    private int outputs;

    private Shown(String id, int outputs) {
        this.id = id;
        this.outputs = outputs;
    }

    /** Internal: notebooks call {@code display(value)}. */
    public static Shown of(@Nullable Object value) {
        Shown shown = new Shown(UUID.randomUUID().toString(), 0);
        shown.update(value);
        return shown;
    }

    /** Internal. The value that is on display under this ID. */
    public static Shown withId(String id) {
        return new Shown(id, 1);
    }

    /** Shows another value in the same place. */
    public void update(@Nullable Object value) {
        Answers.show(this, value);
    }

    synchronized void draw(@Nullable Object value) {
        List<Bundle> bundles = Rendering.of(value);
        Screen screen = Screen.current();
        for (int i = 0; i < Math.max(bundles.size(), outputs); i++) {
            Bundle bundle = i < bundles.size() ? bundles.get(i) : Bundle.text("");
            String output = i == 0 ? id : id + "-" + i;
            if (i < outputs) {
                screen.update(output, bundle);
            } else {
                outputs++;
                screen.show(output, bundle);
            }
        }
    }

    /** The display's ID, which {@code updateDisplay} takes. */
    @Override
    public String toString() {
        return id;
    }
}

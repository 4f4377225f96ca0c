package dev.benchbook.display;

import java.util.List;

/** A value that renders its own notebook output. */
public interface Displayable {
    /** The outputs that show this value, from top to bottom. */
    List<Bundle> render();
}

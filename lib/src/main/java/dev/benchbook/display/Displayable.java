package dev.benchbook.display;

import java.util.List;

/** A value that says how a notebook shows it. */
public interface Displayable {
    /** The outputs that show this value, from top to bottom. */
    List<Bundle> render();
}

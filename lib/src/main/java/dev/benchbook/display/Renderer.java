package dev.benchbook.display;

import java.util.List;
import java.util.Optional;

/**
 * Internal. Renders values of a third-party type. Found by ServiceLoader, so that packages which depend on this one can
 * provide it.
 */
public interface Renderer {
    /** The outputs for a value, or empty if this renderer does not handle its type. */
    Optional<List<Bundle>> render(Object value);
}

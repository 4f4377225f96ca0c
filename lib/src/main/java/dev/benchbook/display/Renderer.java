package dev.benchbook.display;

import java.util.List;
import java.util.Optional;

/** Internal. Shows values of a foreign type. It is a service, so that the packages above this one can offer it. */
public interface Renderer {
    /** The outputs for a value, if it is of this renderer's kind. */
    Optional<List<Bundle>> render(Object value);
}

package dev.benchbook.model.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Something that was observed while a run went on, and that cannot be worked out from its metrics later.
 *
 * @param variant absent within a trial, and if it concerns the whole run
 * @param message empty if the kind and the figures say it all
 * @param figures none before format 3
 */
public record Warning(
        String kind,
        @Nullable String variant,
        String message,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Double> figures) {
    public static final String BACKGROUND = "background-processes";

    /** With the client's and the server's cores. */
    public static final String CLIENT_BOUND = "client-bound";

    /** With the cores that other processes used. */
    public static final String OTHER_LOAD = "other-load";

    /** With the cores that the notebook's kernel used. */
    public static final String BUSY_KERNEL = "busy-kernel";

    /** With the page faults a second. */
    public static final String FIRST_TOUCH = "first-touch";

    public static final String NOT_PREWARMED = "not-prewarmed";
    public static final String NOT_PREMAPPED = "not-premapped";
    public static final String UNFINISHED = "unfinished";
    public static final String SOME_NODES = "some-nodes";
    public static final String UNLIKE_NODES = "unlike-nodes";

    public Warning {
        figures = requireNonNullElse(figures, List.of());
    }

    public Warning(String kind, @Nullable String variant, String message) {
        this(kind, variant, message, List.of());
    }
}

package dev.benchbook.engine;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.benchbook.failure.BuildFailure;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Internal. A line from a worker to whoever started it. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Event.Progress.class, name = "Progress"),
    @JsonSubTypes.Type(value = Event.Planned.class, name = "Planned"),
    @JsonSubTypes.Type(value = Event.Done.class, name = "Done"),
    @JsonSubTypes.Type(value = Event.Failed.class, name = "Failed"),
    @JsonSubTypes.Type(value = Event.Stored.class, name = "Stored"),
    @JsonSubTypes.Type(value = Event.States.class, name = "States")
})
public sealed interface Event {
    /** What it is doing. {@code left} is absent while that cannot be told. */
    record Progress(String text, @Nullable Duration left) implements Event {}

    /** What a run would do. Sizes are in bytes, and each line of the order is a round. */
    record Planned(
            List<String> order,
            Duration duration,
            long memory,
            long disk,
            List<String> hostChanges,
            List<String> method,
            Map<String, String> notRun)
            implements Event {}

    /** The run is in the store, and the machine is as it was. */
    record Done(String id, String note) implements Event {
        public static Done loaded(String id) {
            return new Done(id, "Loaded the finished run " + id + "; nothing was measured now.");
        }
    }

    /** A file of a run, for the store on the other side. */
    record Stored(String id, String file, String content) implements Event {}

    /** How each of the jobs that were asked about stands. */
    record States(List<String> states) implements Event {}

    /** {@code commit} is the one that did not build, if that is the cause. */
    record Failed(String message, @Nullable String commit) implements Event {
        public static Failed of(BenchbookException cause) {
            return new Failed(
                    String.valueOf(cause.getMessage()), cause instanceof BuildFailure build ? build.commit() : null);
        }

        /** {@code where} goes before the message. */
        public BenchbookException exception(String where) {
            return commit == null ? new BenchbookException(where + message) : new BuildFailure(where + message, commit);
        }
    }

    /** Nothing for a line that is no event, such as a JVM's warning. */
    static Optional<Event> parse(String line) {
        try {
            return line.startsWith("{") ? Optional.of(Json.MAPPER.readValue(line, Event.class)) : Optional.empty();
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }
}

package dev.benchbook.worker;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Internal. A line from a worker to whoever started it. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(Event.Progress.class),
    @JsonSubTypes.Type(Event.Planned.class),
    @JsonSubTypes.Type(Event.Done.class),
    @JsonSubTypes.Type(Event.Failed.class)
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
    record Done(String id, String note) implements Event {}

    record Failed(String message) implements Event {}
}

package dev.benchbook.model.workload;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.benchbook.model.BenchbookException;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. How a load's clients reach their server. */
public enum Transport {
    UNIX,
    TCP;

    @JsonCreator
    static Transport named(String name) {
        return Stream.of(values())
                .filter(transport -> transport.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(
                        () -> new BenchbookException("There is no transport \"" + name + "\". Choose unix or tcp."));
    }

    /** Format 1 stores none, and always used TCP. */
    static Transport stored(@Nullable Transport transport) {
        return requireNonNullElse(transport, TCP);
    }

    public String describe() {
        return this == UNIX ? "over a Unix socket" : "over TCP";
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

package dev.benchbook.engine.slice;

import dev.benchbook.model.run.TrialMethod;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Internal. What is known about a baseline and its variants, and kept from round to round. */
public final class BlockState {
    final MethodChoice choice;

    /** Each variant's measured time in the last round, in nanoseconds. */
    final Map<String, Long> lengths = new HashMap<>();

    /** Whether the variants' writes have been compared, or a whole round has shown that there are none. */
    boolean writesCompared;

    private final Duration pilotTime;
    private @Nullable TrialMethod method;

    public BlockState(MethodChoice choice, Duration pilotTime) {
        this.choice = choice;
        this.pilotTime = pilotTime;
    }

    /** What its pilot may take, besides starting the systems. */
    public Duration pilotTime() {
        return pilotTime;
    }

    /** Empty until the pilot has run, unless none is needed. */
    public Optional<TrialMethod> method() {
        return Optional.ofNullable(method);
    }

    public void use(TrialMethod chosen) {
        method = chosen;
    }

    /** Goes on by the method of a stored round. */
    public void resume(TrialMethod stored) {
        method = stored;
        writesCompared = true;
    }

    /** Whether its variants are to run one at a time. */
    public boolean whole() {
        return method != null && !method.sliced();
    }
}

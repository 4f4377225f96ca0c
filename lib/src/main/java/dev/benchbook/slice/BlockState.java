package dev.benchbook.slice;

import dev.benchbook.model.TrialMethod;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Internal. What the scheduler has learnt about a baseline and its variants, and keeps from round to round. */
public final class BlockState {
    final MethodChoice choice;

    /** Each variant's measured time in the last round, in nanoseconds. */
    final Map<String, Long> lengths = new HashMap<>();

    /** Whether the variants' writes have been compared over a whole trial. */
    boolean writesCompared;

    private @Nullable TrialMethod method;

    public BlockState(MethodChoice choice) {
        this.choice = choice;
    }

    /** Empty until the loads have been observed. */
    public Optional<TrialMethod> method() {
        return Optional.ofNullable(method);
    }

    public void use(TrialMethod chosen) {
        method = chosen;
    }

    /** Whether its variants are to run one at a time. */
    public boolean whole() {
        return method != null && !method.sliced();
    }
}

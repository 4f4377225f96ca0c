package dev.benchbook.engine.slice;

import static java.util.Objects.requireNonNull;

import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.TrialMethod;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** Internal. Takes the trials of a round through warm-up and measurement, by the method that their block has. */
public final class SliceScheduler {
    private final List<VariantProgress> variants;
    private final Turns turns;
    private final BlockState block;

    public SliceScheduler(List<? extends Participant> trials, BlockState block, RandomGenerator random) {
        variants = trials.stream().map(VariantProgress::new).toList();
        turns = new Turns(variants, random);
        this.block = block;
    }

    /**
     * Measures and finishes every trial. Returns false, and leaves them unfinished, if the loads do what the pilot did not see and what rules
     * slices out. The block's state then says whole trials.
     */
    public boolean run() throws InterruptedException {
        TrialMethod method = block.method().orElseThrow();
        Schedule schedule = method.appliedTo(block.choice.schedule());

        for (Phase phase : Phase.values()) {
            for (VariantProgress variant : turns.shuffled()) {
                boolean byTime = method.alternating() && phase == Phase.MEASUREMENT;
                variant.begin(
                        phase,
                        byTime ? schedule.measure() : variant.trial.load().length(phase, phase.lengthIn(schedule)));
            }
            Optional<TrialMethod> instead = Optional.empty();
            if (method.alternating()) {
                turns.alternate(requireNonNull(method.slice()));
            } else if (method.sliced()) {
                instead = turns.run(
                        method, requireNonNull(method.slice()), phase == Phase.WARM_UP ? Map.of() : lengths());
            } else {
                variants.getFirst().runToEnd();
            }
            if (instead.isEmpty()) {
                turns.shuffled().forEach(VariantProgress::endPhase);
                instead = method.sliced() && !block.writesCompared ? againstWrites() : Optional.empty();
            }
            if (instead.isPresent()) {
                block.use(instead.get().withWarmup(method.warmup()));
                return false;
            }
        }
        block.writesCompared = true;
        turns.working().forEach(variant -> block.lengths.put(variant.trial.name(), variant.timeInPhase()));
        variants.forEach(variant -> variant.trial.finish());
        return true;
    }

    private Optional<TrialMethod> againstWrites() {
        return block.choice.againstWrites(turns.working().stream()
                .map(variant -> variant.profile(
                        block.choice.schedule(), Window.UNLIMITED, 0, List.of(), Optional.empty(), Duration.ZERO))
                .toList());
    }

    /** What each took in the last round, or else expects to take. Empty unless that is known for all. */
    private Map<String, Long> lengths() {
        Map<String, Long> lengths = new HashMap<>();
        for (VariantProgress variant : turns.working()) {
            Optional.ofNullable(block.lengths.get(variant.trial.name()))
                    .or(() -> variant.trial.load().expectedLength().map(Duration::toNanos))
                    .ifPresent(length -> lengths.put(variant.trial.name(), length));
        }
        return lengths.size() == turns.working().size() ? lengths : Map.of();
    }
}

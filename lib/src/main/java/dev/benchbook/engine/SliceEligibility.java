package dev.benchbook.engine;

import static java.time.Duration.ofSeconds;

import dev.benchbook.engine.slice.BlockState;
import dev.benchbook.engine.slice.ClientWarmUp;
import dev.benchbook.engine.slice.MethodChoice;
import dev.benchbook.host.Directories;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.probe.ProbeKind;
import dev.benchbook.process.ProcessTree;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.ObjectUtils;

/** What rules slices out for a block before anything has run. The pilot decides the rest from what the loads do. */
final class SliceEligibility {
    /** The pilot takes this part of a block's time, up to a limit that keeps it under a tenth of five minutes. */
    private static final int PILOT_SHARE = 6;

    private static final Duration LONGEST_PILOT = ofSeconds(22);

    /** With less time for each variant, the pilot's share would not hold the fewest repetitions. */
    private static final Duration SHORTEST_RUN = ofSeconds(10);

    /** A pilot that tests no slices runs a program about so often. */
    private static final int RUNS_IN_A_PILOT = 4;

    private SliceEligibility() {}

    /** The block's state at the start of a run: whole trials, or no method yet. */
    static BlockState initialState(Block block, ResolvedExperiment experiment) {
        Optional<String> storage = storageDifference(block);
        boolean onDisk = block.variants().stream()
                .anyMatch(variant -> variant.system().footprint().disk() > 0);
        Set<String> unavailable = experiment.unavailableProbes().keySet();
        Optional<String> againstFreezing = experiment.definition.probes().stream()
                .filter(probe -> !unavailable.contains(probe))
                .flatMap(probe -> ProbeKind.named(probe).againstFreezing().stream())
                .findFirst();
        Optional<String> untested = againstTestingSlices(block.variants(), experiment);
        BlockState state = new BlockState(
                new MethodChoice(
                        experiment.schedule(),
                        timeForEach(experiment),
                        storage,
                        onDisk,
                        againstFreezing.or(() -> untested),
                        experiment.context.measures()),
                pilotTime(block, experiment));
        against(block.variants(), experiment)
                .map(TrialMethod::whole)
                .or(() -> storage.filter(_ -> block.variants().stream()
                                .anyMatch(variant -> variant.driver().surelyWrites()))
                        .map(MethodChoice::forStorage))
                .or(() -> untested.filter(_ -> !mayAlternate(block.variants(), experiment))
                        .map(TrialMethod::whole))
                .ifPresent(state::use);
        return state;
    }

    /** The variant to warm the worker's client up on, in a block that has no pilot to do that. */
    static Optional<ResolvedVariant> forClientWarmUp(Block block, BlockState state) {
        return block.variants().stream()
                .filter(variant -> variant.driver().hasCompiledClient())
                .filter(_ -> state.method().isPresent() && ClientWarmUp.fitsIn(state.pilotTime()))
                .findFirst();
    }

    /** A length that was asked for is not tested, so the pilot then does no more than it must. */
    private static Duration pilotTime(Block block, ResolvedExperiment experiment) {
        return experiment.schedule().slicing().slice() != null
                ? Duration.ZERO
                : ObjectUtils.min(
                        LONGEST_PILOT,
                        timeForEach(experiment)
                                .multipliedBy(block.variants().size())
                                .dividedBy(PILOT_SHARE));
    }

    /** The time that the run is to give each variant. */
    private static Duration timeForEach(ResolvedExperiment experiment) {
        Schedule schedule = experiment.schedule();
        Schedule.Rounds rounds = schedule.order();
        Duration all = schedule.warmup().plus(schedule.measure()).multipliedBy(rounds.rounds());
        Duration budget = rounds.precision() == null
                ? rounds.budget()
                : rounds.precision().budget();
        Duration least = schedule.warmup().plus(schedule.measure()).multipliedBy(rounds.guaranteed());
        return budget == null
                ? all
                : ObjectUtils.min(all, ObjectUtils.max(least, budget.dividedBy(experiment.variants.size())));
    }

    private static Optional<String> storageDifference(Block block) {
        List<Map<String, String>> options = block.variants().stream()
                .map(variant -> variant.system().storageOptions())
                .toList();
        return options.stream()
                .flatMap(own -> own.keySet().stream())
                .filter(name -> options.stream()
                                .map(own -> own.getOrDefault(name, ""))
                                .distinct()
                                .count()
                        > 1)
                .findFirst();
    }

    private static Optional<String> against(List<ResolvedVariant> variants, ResolvedExperiment experiment) {
        Schedule schedule = experiment.schedule();
        if (schedule.order().batched()) {
            return Optional.of("the order is batched");
        }
        if (schedule.slicing().whole()) {
            return Optional.of("that was asked for");
        }
        if (variants.size() == 1) {
            return Optional.of("there is only one variant to run");
        }

        if (!ProcessTree.isSupported()) {
            return Optional.of(
                    "this Linux kernel lacks CONFIG_PROC_CHILDREN, without which not every process can be frozen");
        }
        if (variants.stream()
                .anyMatch(one -> variants.stream()
                        .anyMatch(
                                other -> one.hostChanges().affect(other.system().plan())))) {
            return Optional.of("the variants need different machine-wide settings");
        }
        if (!ResolvedVariant.fit(variants, experiment.context.host())) {
            return Optional.of("memory does not hold all the variants at once");
        }
        if (variants.stream()
                        .mapToLong(variant -> variant.system().footprint().disk())
                        .sum()
                > Directories.space(Directories.scratch())) {
            return Optional.of("the disk does not hold all the variants at once");
        }
        return variants.stream()
                .flatMap(variant -> variant.system().againstSlices().stream())
                .findFirst();
    }

    private static Optional<String> againstTestingSlices(
            List<ResolvedVariant> variants, ResolvedExperiment experiment) {
        Schedule.Slices asked = experiment.schedule().slicing();
        return variants.stream()
                .flatMap(variant -> variant.driver().againstSlices(asked).stream())
                .findFirst()
                .or(() -> Optional.of("the run is too short for a pilot to test slices")
                        .filter(_ -> asked.slice() == null && !hasTimeForPilot(variants, experiment)));
    }

    /** Runs that start afresh need only a short pilot to alternate. It may take a third as long as the rounds. */
    private static boolean mayAlternate(List<ResolvedVariant> variants, ResolvedExperiment experiment) {
        Duration pilot = variants.stream()
                .map(variant -> variant.system()
                        .operationTime()
                        .multipliedBy(RUNS_IN_A_PILOT)
                        .plusMillis(500))
                .reduce(Duration.ZERO, Duration::plus);
        return variants.stream().allMatch(variant -> variant.system().startsAfresh())
                && pilot.multipliedBy(3).compareTo(timeForEach(experiment).multipliedBy(variants.size())) <= 0;
    }

    /** A pilot does each operation at least three times, which must not eat up a time budget. */
    private static boolean hasTimeForPilot(List<ResolvedVariant> variants, ResolvedExperiment experiment) {
        Duration least = variants.stream()
                .map(variant -> variant.driver()
                        .operationTime()
                        .plus(variant.system().operationTime())
                        .multipliedBy(3))
                .reduce(Duration.ZERO, Duration::plus);
        Duration share = timeForEach(experiment).multipliedBy(variants.size()).dividedBy(10);
        return timeForEach(experiment).compareTo(SHORTEST_RUN) >= 0
                && (experiment.schedule().order().budget() == null
                        || least.compareTo(ObjectUtils.max(share, SHORTEST_RUN)) <= 0);
    }
}

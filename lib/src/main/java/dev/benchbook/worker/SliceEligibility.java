package dev.benchbook.worker;

import dev.benchbook.host.Directories;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.TrialMethod;
import dev.benchbook.probe.ProbeKind;
import dev.benchbook.process.ProcessTree;
import dev.benchbook.slice.BlockState;
import dev.benchbook.slice.MethodChoice;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What rules slices out for a block before anything has run. The scheduler decides the rest from what the loads do. */
final class SliceEligibility {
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
        BlockState state = new BlockState(new MethodChoice(experiment.schedule(), storage, onDisk, againstFreezing));
        against(block.variants(), experiment)
                .map(TrialMethod::whole)
                .or(() -> storage.filter(_ -> block.variants().stream()
                                .anyMatch(variant -> variant.driver().surelyWrites()))
                        .map(MethodChoice::forStorage))
                .ifPresent(state::use);
        return state;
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
        if (schedule.slicing().slice() == null
                && variants.stream()
                                .map(variant -> variant.driver().loadGenerator())
                                .distinct()
                                .count()
                        > 1) {
            return Optional.of("the variants differ in their load generator, and slices do not cost each the same");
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
                .flatMap(variant ->
                        variant.driver().againstSlices(schedule.slicing()).or(variant.system()::againstSlices).stream())
                .findFirst();
    }
}

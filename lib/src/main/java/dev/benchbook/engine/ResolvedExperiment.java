package dev.benchbook.engine;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Journal;
import dev.benchbook.host.Machine;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.ServerBuild;
import dev.benchbook.probe.ProbeKind;
import dev.benchbook.process.Libc;
import dev.benchbook.source.SourceBuild;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.PlannedPages;
import dev.benchbook.system.SystemContext;
import dev.benchbook.text.Json;
import dev.benchbook.text.Resources;
import dev.benchbook.treatment.VariantTreatments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A definition resolved against this machine. Making one finds the mistakes that are cheap to find, and changes nothing. */
final class ResolvedExperiment {
    final Definition definition;
    final WorkerContext context;
    final SystemContext shared;
    final List<ResolvedVariant> variants = new ArrayList<>();
    final Machine machine;

    /** Equal for the same definition on the same builds, files and version of Benchbook. */
    final String inputs;

    private final Map<List<Object>, Optional<String>> probeChecks = new HashMap<>();

    ResolvedExperiment(Definition definition, WorkerContext context) {
        Libc.requireLinux();
        this.definition = definition;
        this.context = context;
        shared = new SystemContext(definition);
        machine = Machine.of(context.host());
        Map<String, WorkloadDriver> drivers = new HashMap<>();
        Map<String, LaunchPlan> plans = new HashMap<>();
        Map<String, List<LaunchPlan>> plansByBlock = new HashMap<>();
        for (Variant variant : definition.variants()) {
            WorkloadDriver driver = context.drivers().apply(variant.workload());
            LaunchPlan plan =
                    new VariantTreatments(variant.treatments()).addTo(driver.plan(context.host(), definition.server()));
            drivers.put(variant.name(), driver);
            plans.put(variant.name(), plan);
            plansByBlock
                    .computeIfAbsent(variant.block(), _ -> new ArrayList<>())
                    .add(plan);
        }
        for (Variant variant : definition.variants()) {
            WorkloadDriver driver = requireNonNull(drivers.get(variant.name()));
            List<LaunchPlan> block = requireNonNull(plansByBlock.get(variant.block()));
            LaunchPlan plan = new PlannedPages(requireNonNull(plans.get(variant.name())))
                    .alignedWith(block)
                    .comparedWith(block);
            variants.add(new ResolvedVariant(variant, driver, driver.system(plan, shared)));
        }
        inputs = Json.fingerprint(List.of(
                definition, variants.stream().map(ResolvedVariant::inputs).toList(), Resources.version()));
    }

    List<SourceBuild> unbuiltSources() {
        return variants.stream()
                .flatMap(variant -> Stream.ofNullable(variant.system().plan().source()))
                .distinct()
                .filter(source -> !source.isBuilt())
                .toList();
    }

    /** Under the machine's lock. What a source installs is known only once it is built, so the experiment is then resolved again. */
    ResolvedExperiment withSourcesBuilt(Journal journal) throws InterruptedException {
        List<SourceBuild> unbuilt = unbuiltSources();
        for (SourceBuild source : unbuilt) {
            source.build(journal, context::progress);
        }
        return unbuilt.isEmpty() ? this : new ResolvedExperiment(definition, context);
    }

    Schedule schedule() {
        return definition.schedule();
    }

    /** Why a probe that was asked for cannot watch this variant, and the remedy. */
    Optional<String> probeObstacle(String probe, ResolvedVariant variant) {
        return probeChecks.computeIfAbsent(
                List.of(probe, variant.system().getClass(), variant.system().build()), _ -> {
                    try {
                        ProbeKind.named(probe).check(variant.system());
                        return Optional.empty();
                    } catch (Unavailable e) {
                        return Optional.of(String.valueOf(e.getMessage()));
                    }
                });
    }

    /** The probes that cannot watch some variant, each with the reason and the remedy. */
    Map<String, String> unavailableProbes() {
        Map<String, String> reasons = new TreeMap<>();
        definition
                .probes()
                .forEach(probe -> variants.forEach(
                        variant -> probeObstacle(probe, variant).ifPresent(reason -> reasons.put(probe, reason))));
        return reasons;
    }

    Map<String, ServerBuild> builds() {
        Map<String, ServerBuild> builds = new TreeMap<>();
        variants.forEach(variant -> variant.system().build().ifPresent(build -> builds.put(variant.name(), build)));
        return builds;
    }

    String fingerprint() {
        return Json.fingerprint(List.of(inputs, machine.identity()));
    }

    /** The variants that cannot run, each with the reason and the remedy. */
    Map<String, String> obstacles() {
        Map<String, String> obstacles = new TreeMap<>();
        variants.forEach(variant -> variant.obstacle().ifPresent(reason -> obstacles.put(variant.name(), reason)));
        return obstacles;
    }

    /** The blocks, less the variants that cannot run. */
    List<Block> blocks(Set<String> notRun) {
        return variants.stream()
                .filter(variant -> !notRun.contains(variant.name()))
                .collect(Collectors.groupingBy(
                        variant -> variant.variant().block(), LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(block -> new Block(block.getKey(), block.getValue()))
                .toList();
    }
}

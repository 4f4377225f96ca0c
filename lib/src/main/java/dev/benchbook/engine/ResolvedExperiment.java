package dev.benchbook.engine;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Journal;
import dev.benchbook.host.Machine;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.ServerBuild;
import dev.benchbook.probe.ProbeKind;
import dev.benchbook.process.Libc;
import dev.benchbook.source.SourceBuild;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NativeOptions;
import dev.benchbook.system.PlannedPages;
import dev.benchbook.system.registry.Systems;
import dev.benchbook.text.Json;
import dev.benchbook.text.Resources;
import dev.benchbook.text.Secrets;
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

/** A definition resolved against this machine. Resolving finds the mistakes that are cheap to find, and changes nothing. */
final class ResolvedExperiment {
    final Definition definition;
    final WorkerContext context;

    final List<ResolvedVariant> variants;
    final Machine machine;

    /** Equal for the same definition on the same builds, files and version of Benchbook. */
    final String inputs;

    private final Map<List<Object>, Optional<String>> probeChecks = new HashMap<>();

    private ResolvedExperiment(
            Definition definition,
            WorkerContext context,
            List<ResolvedVariant> variants,
            Machine machine,
            String inputs) {
        this.definition = definition;
        this.context = context;
        this.variants = variants;
        this.machine = machine;
        this.inputs = inputs;
    }

    static ResolvedExperiment of(Definition definition, WorkerContext context) {
        Libc.requireLinux();
        Secrets.remember(definition);
        Systems systems = context.systems().get();
        Map<Variant, Matching> matched = new HashMap<>();
        Map<Variant, LaunchPlan> plans = new HashMap<>();
        Map<String, List<LaunchPlan>> plansByBlock = new HashMap<>();
        for (Variant variant : definition.variants()) {
            Matching matching = Matching.of(
                    definition.system(), variant, systems, context.drivers().apply(variant.workload()));
            LaunchPlan plan = matching.plan(context.host());
            matched.put(variant, matching);
            plans.put(variant, plan);
            plansByBlock
                    .computeIfAbsent(variant.block(), _ -> new ArrayList<>())
                    .add(plan);
        }
        List<ResolvedVariant> variants = new ArrayList<>();
        for (Variant variant : definition.variants()) {
            Matching matching = requireNonNull(matched.get(variant));
            List<LaunchPlan> block = requireNonNull(plansByBlock.get(variant.block()));
            LaunchPlan plan = new PlannedPages(requireNonNull(plans.get(variant)))
                    .alignedWith(block)
                    .comparedWith(block);
            variants.add(new ResolvedVariant(
                    variant,
                    matching.driver(),
                    matching.resolve(NativeOptions.among(plans.values(), plan), definition)));
        }
        String inputs = Json.fingerprint(List.of(
                definition, variants.stream().map(ResolvedVariant::inputs).toList(), Resources.version()));
        return new ResolvedExperiment(definition, context, variants, Machine.of(context.host()), inputs);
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
        ResolvedExperiment built = unbuilt.isEmpty() ? this : ResolvedExperiment.of(definition, context);
        built.unbuiltSources().stream().findFirst().ifPresent(spoilt -> {
            throw new BenchbookException(
                    "A file that the build of " + spoilt.describe()
                            + " names or installs was changed afterwards, as by another build. Have each write only to its checkout and to \"$PREFIX\".");
        });
        return built;
    }

    /** Those of the system as the experiment names it, which the lengths in its schedule were chosen for. */
    Capabilities untreatedOptions() {
        return context.systems()
                .get()
                .options(definition.system(), definition.variants().getFirst().workload());
    }

    Schedule schedule() {
        return definition.schedule();
    }

    /** Why a probe that was asked for cannot watch this variant, and the remedy. */
    Optional<String> probeObstacle(String probe, ResolvedVariant variant) {
        return probeChecks.computeIfAbsent(
                List.of(
                        probe,
                        variant.system().getClass(),
                        variant.system().build(),
                        NativeOptions.in(variant.system().plan())),
                _ -> {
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

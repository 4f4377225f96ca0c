package dev.benchbook.worker;

import dev.benchbook.host.Host;
import dev.benchbook.host.Machine;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Json;
import dev.benchbook.model.Require;
import dev.benchbook.model.Resources;
import dev.benchbook.model.ServerBuild;
import dev.benchbook.model.Unavailable;
import dev.benchbook.model.Variant;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.postgres.Installation;
import dev.benchbook.postgres.ServerModule;
import dev.benchbook.probe.Probe;
import dev.benchbook.process.Libc;
import dev.benchbook.treatment.LaunchPlan;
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

/** A definition held against this machine. It finds the mistakes that take no work to find, and changes nothing. */
final class ResolvedExperiment {
    final Definition definition;
    final List<ResolvedVariant> subjects = new ArrayList<>();
    final Machine machine;

    /** Equal for the same definition on the same builds, files and version of Benchbook. */
    final String inputs;

    ResolvedExperiment(Definition definition) {
        Libc.requireLinux();
        this.definition = definition;
        machine = Machine.local();
        Map<Optional<String>, Installation> installations = new HashMap<>();
        for (Variant variant : definition.variants()) {
            LaunchPlan setup =
                    new LaunchPlan(Host.LOCAL, definition.server(), variant.treatments(), variant.workload());
            Require.that(
                    (variant.workload() instanceof WorkloadSpec.InProcess) == (definition.server() == null),
                    definition.server() == null
                            ? "The workload needs a server. Write Experiment.of(name, Postgres.find())."
                            : "A Memory workload runs without a server. Write Experiment.of(name).");
            subjects.add(new ResolvedVariant(
                    variant,
                    setup,
                    definition.server() == null
                            ? null
                            : installations.computeIfAbsent(
                                    Optional.ofNullable(setup.binaries()), _ -> Installation.at(setup.binaries()))));
        }
        for (List<ResolvedVariant> block : blocks(Set.of())) {
            List<LaunchPlan> setups =
                    block.stream().map(subject -> subject.setup).toList();
            setups.forEach(setup -> setup.alignWith(setups));
        }
        inputs = Json.fingerprint(List.of(
                definition,
                builds(),
                installations().map(Installation::linkedLibraries).toList(),
                subjects.stream().map(ResolvedVariant::inputs).toList(),
                Resources.version(),
                ServerModule.sourceHash()));
    }

    private Stream<Installation> installations() {
        return subjects.stream()
                .filter(ResolvedVariant::hasServer)
                .map(ResolvedVariant::installation)
                .distinct();
    }

    boolean hasSeveralBuilds() {
        return installations().count() > 1;
    }

    /** Why no variant is prewarmed although that was wanted. To prewarm only some would favour those. */
    Optional<String> againstPrewarming() {
        return installations()
                .filter(installation -> definition.schedule().data().prewarm() && !installation.canPrewarm())
                .map(installation -> "No variant is prewarmed, because a build of "
                        + installation.build().version()
                        + " lacks pg_prewarm. In its source tree run make -C contrib/pg_prewarm install, or install"
                        + " its contrib package; or warm up for longer and say prewarm(false).")
                .findFirst();
    }

    /** The probes that were asked for and cannot run, each with the reason and the remedy. */
    Map<String, String> unavailableProbes() {
        Map<String, String> reasons = new TreeMap<>();
        for (String probe : definition.probes()) {
            try {
                if (definition.server() == null) {
                    Probe.check(probe, null);
                }
                installations().forEach(installation -> Probe.check(probe, installation.program("postgres")));
            } catch (Unavailable e) {
                reasons.put(probe, String.valueOf(e.getMessage()));
            }
        }
        return reasons;
    }

    Map<String, ServerBuild> builds() {
        return subjects.stream()
                .filter(ResolvedVariant::hasServer)
                .collect(Collectors.toMap(
                        ResolvedVariant::name, subject -> subject.installation().build()));
    }

    String fingerprint() {
        return Json.fingerprint(List.of(inputs, machine.identity()));
    }

    /** The variants that cannot run, each with the reason and the remedy. */
    Map<String, String> obstacles() {
        Map<String, String> obstacles = new TreeMap<>();
        subjects.forEach(subject -> subject.obstacle().ifPresent(reason -> obstacles.put(subject.name(), reason)));
        return obstacles;
    }

    /** Each baseline with the variants that are compared with it, less those that cannot run. */
    List<List<ResolvedVariant>> blocks(Set<String> notRun) {
        return List.copyOf(subjects.stream()
                .filter(subject -> !notRun.contains(subject.name()))
                .collect(Collectors.groupingBy(
                        subject -> subject.variant.block(), LinkedHashMap::new, Collectors.toList()))
                .values());
    }
}

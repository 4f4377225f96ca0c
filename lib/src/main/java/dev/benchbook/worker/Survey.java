package dev.benchbook.worker;

import dev.benchbook.host.Host;
import dev.benchbook.host.Machine;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Json;
import dev.benchbook.model.Require;
import dev.benchbook.model.ServerBuild;
import dev.benchbook.model.Variant;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.postgres.Installation;
import dev.benchbook.process.Libc;
import dev.benchbook.treatment.Setup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A definition held against this machine. It finds the mistakes that take no work to find, and changes nothing. */
final class Survey {
    final Definition definition;
    final List<Subject> subjects = new ArrayList<>();
    final Machine machine;

    Survey(Definition definition) {
        Libc.requireLinux();
        this.definition = definition;
        machine = Machine.local();
        Map<Optional<String>, Installation> installations = new HashMap<>();
        for (Variant variant : definition.variants()) {
            Setup setup = new Setup(Host.LOCAL, definition.server(), variant.treatments(), variant.workload());
            Require.that(
                    (variant.workload() instanceof WorkloadSpec.InProcess) == (definition.server() == null),
                    definition.server() == null
                            ? "The workload needs a server. Write Experiment.of(name, Postgres.find())."
                            : "A Memory workload runs without a server. Write Experiment.of(name).");
            subjects.add(new Subject(
                    variant,
                    setup,
                    definition.server() == null
                            ? null
                            : installations.computeIfAbsent(
                                    Optional.ofNullable(setup.binaries()), _ -> Installation.at(setup.binaries()))));
        }
    }

    Map<String, ServerBuild> builds() {
        return subjects.stream()
                .filter(Subject::hasServer)
                .collect(Collectors.toMap(
                        Subject::name, subject -> subject.installation().build()));
    }

    String fingerprint() {
        return Json.fingerprint(List.of(definition, builds(), machine.identity()));
    }

    /** The variants that cannot run, each with the reason and the remedy. */
    Map<String, String> obstacles() {
        Map<String, String> obstacles = new TreeMap<>();
        subjects.forEach(subject -> subject.obstacle().ifPresent(reason -> obstacles.put(subject.name(), reason)));
        return obstacles;
    }

    /** Each baseline with the variants that are compared with it, less those that cannot run. */
    List<List<Subject>> blocks(Set<String> notRun) {
        return List.copyOf(subjects.stream()
                .filter(subject -> !notRun.contains(subject.name()))
                .collect(Collectors.groupingBy(
                        subject -> subject.variant.block(), LinkedHashMap::new, Collectors.toList()))
                .values());
    }
}

package dev.benchbook.system.registry;

import dev.benchbook.model.SystemSpec;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.NamedSystem;
import dev.benchbook.system.SystemKind;
import dev.benchbook.system.jvm.JvmKind;
import dev.benchbook.system.memory.MicrobenchmarkKind;
import dev.benchbook.system.postgres.PostgresKind;
import dev.benchbook.system.program.ProgramKind;
import dev.benchbook.system.service.ServiceKind;
import dev.benchbook.text.Json;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Internal. Every kind of system, for one experiment. */
public record Systems(List<SystemKind<?>> kinds) implements Json.Kinds {
    public Systems() {
        this(List.of(
                new PostgresKind(), new ServiceKind(), new ProgramKind(), new JvmKind(), new MicrobenchmarkKind()));
    }

    /** The system that an experiment names or, if it names none, the workload's own process. Empty for a workload that has none. */
    public Optional<NamedSystem<?>> find(@Nullable SystemSpec system, WorkloadSpec workload) {
        Object stored = system != null ? system : workload;
        return kinds.stream()
                .flatMap(kind -> NamedSystem.of(kind, stored).stream())
                .findFirst();
    }

    /** That system's options before any treatment; none if there is no such system. */
    public Capabilities options(@Nullable SystemSpec system, WorkloadSpec workload) {
        return find(system, workload).map(NamedSystem::options).orElse(Capabilities.NONE);
    }

    @Override
    public List<Class<?>> records() {
        return kinds.stream()
                .<Class<?>>map(SystemKind::record)
                .filter(SystemSpec.class::isAssignableFrom)
                .toList();
    }
}

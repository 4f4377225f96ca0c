package dev.benchbook.system;

import dev.benchbook.host.Host;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Variant;
import java.util.Optional;

/** Internal. A variant's system as the experiment names it, with the kind that knows how to run it. */
public record NamedSystem<S>(SystemKind<S> kind, S spec) {
    public static <S> Optional<NamedSystem<?>> of(SystemKind<S> kind, Object stored) {
        return kind.record().isInstance(stored)
                ? Optional.of(new NamedSystem<>(kind, kind.record().cast(stored)))
                : Optional.empty();
    }

    public Capabilities options() {
        return kind.options(spec);
    }

    /** Before any treatment. */
    public LaunchPlan plan(Host host) {
        return LaunchPlan.of(host, kind.memory(spec), options());
    }

    public SystemUnderTest resolve(LaunchPlan plan, Variant variant, Definition definition) {
        return kind.resolve(spec, plan, variant, definition);
    }
}

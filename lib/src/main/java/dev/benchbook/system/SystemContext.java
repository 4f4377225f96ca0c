package dev.benchbook.system;

import dev.benchbook.model.Definition;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Internal. What the systems and loads of one experiment have in common. */
public final class SystemContext {
    private final Definition definition;
    private final Map<Class<?>, Object> shared = new HashMap<>();

    public SystemContext(Definition definition) {
        this.definition = definition;
    }

    public Definition definition() {
        return definition;
    }

    /** The experiment's one object of this class, such as a cache, which the first caller makes. */
    public <T> T shared(Class<T> type, Supplier<T> make) {
        return type.cast(shared.computeIfAbsent(type, _ -> make.get()));
    }
}

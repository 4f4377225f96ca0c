package dev.benchbook.system;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Internal. What a system offers to loads, treatments and probes, each under its type. A plan has options that treatments change, a
 * resolved system has what needs no running process, and an instance has handles on its processes. Immutable.
 */
public final class Capabilities {
    public static final Capabilities NONE = new Capabilities(Map.of());

    private final Map<Class<?>, Object> offered;

    /** A capability that something cannot do without. {@code lack} is a sentence, without its full stop, on a system that has none. */
    public record Need(Class<?> capability, String lack) {}

    private Capabilities(Map<Class<?>, Object> offered) {
        this.offered = offered;
    }

    public <T> Capabilities with(Class<T> capability, T value) {
        Map<Class<?>, Object> more = new HashMap<>(offered);
        more.put(capability, value);
        return new Capabilities(more);
    }

    public boolean has(Class<?> capability) {
        return offered.containsKey(capability);
    }

    public <T> Optional<T> find(Class<T> capability) {
        return Optional.ofNullable(offered.get(capability)).map(capability::cast);
    }

    /** For one who has made sure, when the experiment was defined, that its system has it. */
    public <T> T get(Class<T> capability) {
        return find(capability).orElseThrow(() -> new IllegalStateException("no " + capability.getSimpleName()));
    }
}

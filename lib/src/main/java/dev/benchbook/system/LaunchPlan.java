package dev.benchbook.system;

import dev.benchbook.host.Host;
import dev.benchbook.host.HostCommands;
import dev.benchbook.process.Affinity;
import dev.benchbook.source.SourceBuild;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Internal. How a variant's system is to be started on one machine. Each treatment returns a changed copy. Making a plan changes nothing.
 *
 * @param options those that only some kinds of system have
 * @param source the build that a treatment makes from source, whether or not it has been made yet
 * @param obstacles why this machine cannot follow the plan, each with the remedy
 */
public record LaunchPlan(
        Host host,
        Capabilities options,
        ProcessOptions process,
        MemoryOptions memory,

        HostOptions hostOptions,
        @Nullable SourceBuild source,
        List<String> obstacles) {

    /**
     * What holds for the whole machine during a trial.
     *
     * @param settings values for files in /proc and /sys
     * @param absent the custom treatments of the variants that it is compared with, which must not be in effect
     */
    public record HostOptions(Map<String, String> settings, List<HostCommands> commands, List<HostCommands> absent) {}

    /** How the system's first process is started. {@code argvPrefix} is a program that goes before it, such as setpriv. */
    public record ProcessOptions(List<String> argvPrefix, Map<String, String> environment, Affinity affinity) {}

    /**
     * The memory that the workload runs on.
     *
     * @param pages absent unless a treatment decides them
     * @param own those that the system's own configuration asks for
     * @param optional whether it starts without those if there are none
     */
    public record MemoryOptions(MemoryKind kind, @Nullable PageKind pages, PageKind own, boolean optional) {}

    /** Where that memory comes from. */
    public enum MemoryKind {
        /** All that an unmodified program allocates. */
        MALLOC,
        JAVA_HEAP,
        PRIVATE,
        SHARED,
        SHMGET
    }

    /** The plan before any treatment. */
    public static LaunchPlan of(Host host, MemoryKind kind, Capabilities options) {
        return new LaunchPlan(
                host,
                options,
                new ProcessOptions(List.of(), Map.of(), Affinity.ANYWHERE),
                new MemoryOptions(kind, null, PageKind.ORDINARY, false),
                new HostOptions(Map.of(), List.of(), List.of()),
                null,
                List.of());
    }

    /** With these of its options changed. It stays as it is if it has none such. */
    public <T> LaunchPlan change(Class<T> capability, UnaryOperator<T> change) {
        return options.find(capability)
                .map(old -> new LaunchPlan(
                        host,
                        options.with(capability, change.apply(old)),
                        process,
                        memory,
                        hostOptions,
                        source,
                        obstacles))
                .orElse(this);
    }

    /** The CPUs of the threads that generate a server's load; none for any. */
    public List<Integer> clientCpus() {
        return options.find(ClientOptions.class).map(ClientOptions::cpus).orElse(List.of());
    }

    public Map<String, String> hostSettings() {
        return hostOptions.settings();
    }

    /** Whether it says which CPUs the system or its clients run on. */
    public boolean pinned() {
        return !process.affinity().cpus().isEmpty() || !clientCpus().isEmpty();
    }

    private static Map<String, String> edited(Map<String, String> map, Consumer<Map<String, String>> edit) {
        Map<String, String> copy = new TreeMap<>(map);
        edit.accept(copy);
        return Collections.unmodifiableMap(copy);
    }

    private LaunchPlan with(ProcessOptions changed) {
        return new LaunchPlan(host, options, changed, memory, hostOptions, source, obstacles);
    }

    public LaunchPlan withArgvPrefix(List<String> prefix) {
        return with(new ProcessOptions(prefix, process.environment(), process.affinity()));
    }

    public LaunchPlan withVariable(String name, String value) {
        return with(new ProcessOptions(
                process.argvPrefix(),
                edited(process.environment(), variables -> variables.put(name, value)),
                process.affinity()));
    }

    public LaunchPlan withAffinity(UnaryOperator<Affinity> change) {
        return with(new ProcessOptions(process.argvPrefix(), process.environment(), change.apply(process.affinity())));
    }

    public LaunchPlan withPages(PageKind pages) {
        return with(new MemoryOptions(memory.kind(), pages, memory.own(), memory.optional()));
    }

    public LaunchPlan withOwnPages(PageKind pages, boolean optional) {
        return with(new MemoryOptions(memory.kind(), memory.pages(), pages, optional));
    }

    private LaunchPlan with(MemoryOptions changed) {
        return new LaunchPlan(host, options, process, changed, hostOptions, source, obstacles);
    }

    public LaunchPlan withHostSettings(Consumer<Map<String, String>> edit) {
        return with(new HostOptions(edited(hostSettings(), edit), hostOptions.commands(), hostOptions.absent()));
    }

    public LaunchPlan withCommands(HostCommands more) {
        return with(new HostOptions(
                hostSettings(),
                Stream.concat(hostOptions.commands().stream(), Stream.of(more)).toList(),
                hostOptions.absent()));
    }

    /** The plan, with the custom treatments of these others as absent, unless it has one of the same name. */
    public LaunchPlan comparedWith(List<LaunchPlan> others) {
        return with(new HostOptions(
                hostSettings(),
                hostOptions.commands(),
                others.stream()
                        .flatMap(other -> other.hostOptions.commands().stream())
                        .filter(other -> hostOptions.commands().stream()
                                .noneMatch(own -> own.name().equals(other.name())))
                        .distinct()
                        .toList()));
    }

    private LaunchPlan with(HostOptions changed) {
        return new LaunchPlan(host, options, process, memory, changed, source, obstacles);
    }

    public LaunchPlan withSource(SourceBuild build) {
        return new LaunchPlan(host, options, process, memory, hostOptions, build, obstacles);
    }

    public LaunchPlan withObstacle(String reasonAndRemedy) {
        return new LaunchPlan(
                host,
                options,
                process,
                memory,
                hostOptions,
                source,
                Stream.concat(obstacles.stream(), Stream.of(reasonAndRemedy)).toList());
    }
}

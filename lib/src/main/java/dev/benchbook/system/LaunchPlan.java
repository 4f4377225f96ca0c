package dev.benchbook.system;

import dev.benchbook.host.Host;
import dev.benchbook.host.HostCommands;
import dev.benchbook.model.ServerSpec;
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
 * @param source the build that a treatment makes from source, whether or not it has been made yet
 * @param obstacles why this machine cannot follow the plan, each with the remedy
 */
public record LaunchPlan(
        Host host,
        ServerOptions server,
        ProcessOptions process,
        MemoryOptions memory,
        JvmOptions jvm,
        HostOptions hostOptions,
        @Nullable SourceBuild source,
        List<String> obstacles) {
    /** {@code home} is absent for the worker's own JDK. Of two options for one flag, the later wins. */
    public record JvmOptions(@Nullable String home, List<String> options) {}

    /**
     * What holds for the whole machine during a trial.
     *
     * @param settings values for files in /proc and /sys
     * @param absent the custom treatments of the variants that it is compared with, which must not be in effect
     */
    public record HostOptions(Map<String, String> settings, List<HostCommands> commands, List<HostCommands> absent) {}

    /** {@code binaries} is absent if the worker is to find a build. */
    public record ServerOptions(@Nullable String binaries, Map<String, String> settings, RamDriveUse ramDrive) {}

    /** Which of a server's files are in memory. */
    public enum RamDriveUse {
        NONE,
        WAL,
        ALL
    }

    /**
     * How the system's first process is started.
     *
     * @param argvPrefix a program that goes before it, such as setpriv
     * @param clientCpus the CPUs of the threads that generate a server's load; none for any
     */
    public record ProcessOptions(
            List<String> argvPrefix, Map<String, String> environment, Affinity affinity, List<Integer> clientCpus) {}

    /** The memory that the workload runs on. {@code pages} is absent unless a treatment decides them. */
    public record MemoryOptions(MemoryKind kind, @Nullable PageKind pages) {}

    /** Where that memory comes from. */
    public enum MemoryKind {
        /** All that an unmodified program allocates. */
        MALLOC,
        JAVA_HEAP,
        PRIVATE,
        SHARED,
        SHMGET,
        SERVER
    }

    /** The plan before any treatment. */
    public static LaunchPlan of(Host host, MemoryKind kind, @Nullable ServerSpec server) {
        return new LaunchPlan(
                host,
                server == null
                        ? new ServerOptions(null, Map.of(), RamDriveUse.NONE)
                        : new ServerOptions(server.binaries(), server.settings(), RamDriveUse.NONE),
                new ProcessOptions(List.of(), Map.of(), Affinity.ANYWHERE, List.of()),
                new MemoryOptions(kind, null),
                new JvmOptions(null, List.of()),
                new HostOptions(Map.of(), List.of(), List.of()),
                null,
                List.of());
    }

    public Map<String, String> hostSettings() {
        return hostOptions.settings();
    }

    public boolean hasJvm() {
        return memory.kind() == MemoryKind.JAVA_HEAP;
    }

    public boolean hasServer() {
        return memory.kind() == MemoryKind.SERVER;
    }

    /** Whether it says which CPUs the system or its clients run on. */
    public boolean pinned() {
        return !process.affinity().cpus().isEmpty() || !process.clientCpus().isEmpty();
    }

    private static Map<String, String> edited(Map<String, String> map, Consumer<Map<String, String>> edit) {
        Map<String, String> copy = new TreeMap<>(map);
        edit.accept(copy);
        return Collections.unmodifiableMap(copy);
    }

    private LaunchPlan with(ServerOptions changed) {
        return new LaunchPlan(host, changed, process, memory, jvm, hostOptions, source, obstacles);
    }

    private LaunchPlan with(ProcessOptions changed) {
        return new LaunchPlan(host, server, changed, memory, jvm, hostOptions, source, obstacles);
    }

    public LaunchPlan withSettings(Consumer<Map<String, String>> edit) {
        return with(new ServerOptions(server.binaries(), edited(server.settings(), edit), server.ramDrive()));
    }

    public LaunchPlan withBinaries(String directory) {
        return with(new ServerOptions(directory, server.settings(), server.ramDrive()));
    }

    public LaunchPlan withRamDrive(RamDriveUse use) {
        return with(new ServerOptions(server.binaries(), server.settings(), use));
    }

    public LaunchPlan withArgvPrefix(List<String> prefix) {
        return with(new ProcessOptions(prefix, process.environment(), process.affinity(), process.clientCpus()));
    }

    public LaunchPlan withVariable(String name, String value) {
        return with(new ProcessOptions(
                process.argvPrefix(),
                edited(process.environment(), variables -> variables.put(name, value)),
                process.affinity(),
                process.clientCpus()));
    }

    public LaunchPlan withAffinity(UnaryOperator<Affinity> change) {
        return with(new ProcessOptions(
                process.argvPrefix(), process.environment(), change.apply(process.affinity()), process.clientCpus()));
    }

    public LaunchPlan withClientCpus(List<Integer> cpus) {
        return with(new ProcessOptions(process.argvPrefix(), process.environment(), process.affinity(), cpus));
    }

    public LaunchPlan withPages(PageKind pages) {
        return new LaunchPlan(
                host, server, process, new MemoryOptions(memory.kind(), pages), jvm, hostOptions, source, obstacles);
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
        return new LaunchPlan(host, server, process, memory, jvm, changed, source, obstacles);
    }

    public LaunchPlan withSource(SourceBuild build) {
        return new LaunchPlan(host, server, process, memory, jvm, hostOptions, build, obstacles);
    }

    public LaunchPlan withJvm(JvmOptions changed) {
        return new LaunchPlan(host, server, process, memory, changed, hostOptions, source, obstacles);
    }

    public LaunchPlan withJvmOptions(List<String> more) {
        return withJvm(new JvmOptions(
                jvm.home(), Stream.concat(jvm.options().stream(), more.stream()).toList()));
    }

    public LaunchPlan withObstacle(String reasonAndRemedy) {
        return new LaunchPlan(
                host,
                server,
                process,
                memory,
                jvm,
                hostOptions,
                source,
                Stream.concat(obstacles.stream(), Stream.of(reasonAndRemedy)).toList());
    }
}

package dev.benchbook.host;

import static java.util.stream.Collectors.joining;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.display.TextTable;
import dev.benchbook.model.run.Fact;
import dev.benchbook.process.Libc;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import tech.tablesaw.api.Table;

/** A machine's hardware and configuration, including anything that could disturb or prevent an experiment. */
public final class Machine implements Displayable {
    private static final String CPU = "/sys/devices/system/cpu";
    private static final String TRANSPARENT = "/sys/kernel/mm/transparent_hugepage";

    private final Host host;
    private final List<Fact> facts = new ArrayList<>();

    Machine(Host host) {
        this.host = host;
        addLasting(
                "System",
                System.getProperty("os.name") + " " + System.getProperty("os.version") + " on "
                        + System.getProperty("os.arch"));
        if (Libc.isLinux()) {
            processors();
            memory();
            environment();
        } else {
            addLasting("CPUs", Integer.toString(Runtime.getRuntime().availableProcessors()));
            addTransient("Experiments", "need Linux; the kernel and the analysis of stored results work here");
        }
        addTransient("Java", Runtime.version().toString());
    }

    /** The machine that this code runs on, as it is now. */
    public static Machine local() {
        return of(Host.LOCAL);
    }

    /** Internal. */
    public static Machine of(Host host) {
        return new Machine(host);
    }

    private void processors() {
        addLasting("Processor", host.field("/proc/cpuinfo", "model name").orElse("not named"));
        List<Integer> online = Host.members(host.read(CPU + "/online").orElse("0"));
        ToLongFunction<String> distinct = file -> online.stream()
                .map(cpu -> host.read(CPU + "/cpu" + cpu + "/topology/" + file))
                .distinct()
                .count();
        addLasting(
                "CPUs",
                Units.format(
                        "%d (cores: %d, sockets: %d), of which this process may use %d",
                        online.size(),
                        distinct.applyAsLong("thread_siblings_list"),
                        distinct.applyAsLong("physical_package_id"),
                        host.cpus().size()));
        String caches = CPU + "/cpu0/cache";
        addLasting(
                "Caches",
                host.list(caches, "index\\d+").stream()
                                .map(index -> caches + "/" + index)
                                .map(cache -> "L" + host.read(cache + "/level").orElse("?")
                                        + host.read(cache + "/type")
                                                .map(type -> type.equals("Unified")
                                                        ? ""
                                                        : type.substring(0, 1).toLowerCase(Locale.ROOT))
                                                .orElse("")
                                        + " "
                                        + host.read(cache + "/size")
                                                .map(size -> Units.size(Units.parseSize(size)))
                                                .orElse("?"))
                                .collect(joining(", "))
                        + host.read(caches + "/index0/coherency_line_size")
                                .map(line -> "; lines of " + line + " bytes")
                                .orElse("not reported"));
    }

    private void memory() {
        addLasting("Memory", Units.size(host.amount("/proc/meminfo", "MemTotal").orElse(0L)));
        addLasting(
                "NUMA nodes",
                host.nodes().isEmpty()
                        ? "not reported"
                        : host.nodes().size() + " (CPUs "
                                + host.nodes().stream()
                                        .map(node -> host.read("/sys/devices/system/node/node" + node + "/cpulist")
                                                .orElse("none"))
                                        .collect(joining(" | "))
                                + ")");
        addTransient(
                "Huge page pools",
                HugePagePool.sizes(host).isEmpty()
                        ? "none"
                        : HugePagePool.sizes(host).stream()
                                .map(size -> new HugePagePool(host, size, null))
                                .map(pool -> Units.size(pool.pageSize()) + ": " + Units.count(pool.size(), "page")
                                        + ", "
                                        + pool.usable() + " usable"
                                        + (pool.obtainable() > pool.usable()
                                                ? ", and " + (pool.obtainable() - pool.usable()) + " more on demand"
                                                : ""))
                                .collect(joining("; ")));
        addTransient(
                "Transparent huge pages",
                host.setting(TRANSPARENT + "/enabled")
                        .map(mode -> "private memory: " + mode + "; shared memory: "
                                + host.setting(TRANSPARENT + "/shmem_enabled").orElse("never"))
                        .orElse("none"));
    }

    private void environment() {
        boolean virtual = host.field("/proc/cpuinfo", "flags").orElse("").contains("hypervisor")
                || host.read("/sys/hypervisor/type").isPresent();
        boolean container = Stream.of("/.dockerenv", "/run/.containerenv", "/run/systemd/container")
                .map(host::file)
                .anyMatch(Files::exists);
        addLasting(
                "Virtualisation", (virtual ? "virtual machine" : "none seen") + (container ? ", in a container" : ""));
        Cgroup cgroup = new Cgroup(host);
        List<String> limits = new ArrayList<>();
        cgroup.memoryHeadroom().ifPresent(headroom -> limits.add(Units.size(headroom) + " of memory left"));
        cgroup.milliCores().ifPresent(milli -> limits.add(Units.figure(milli / 1000.0) + " cores"));
        HugePagePool.sizes(host)
                .forEach(size -> cgroup.hugePageHeadroom(size)
                        .ifPresent(headroom -> limits.add(
                                Units.count(headroom / size, "page") + " of " + Units.size(size) + " left")));
        addTransient("Cgroup limits", limits.isEmpty() ? "none" : String.join(", ", limits));
        addTransient(
                "Hardware counters",
                hasCounters(host)
                        ? "present; perf_event_paranoid is "
                                + host.read("/proc/sys/kernel/perf_event_paranoid")
                                        .orElse("?")
                        : "none");
        List<String> noise = new ArrayList<>();
        if (virtual) {
            noise.add("other guests of the hypervisor");
        }
        quietSettings(host).entrySet().stream()
                .filter(setting -> !host.setting(setting.getKey()).equals(Optional.of(setting.getValue())))
                .map(setting -> setting.getKey().contains("governor")
                        ? "frequency scaling"
                        : setting.getKey().contains("numa") ? "NUMA balancing" : "turbo")
                .distinct()
                .forEach(noise::add);
        host.number(CPU + "/smt/active").filter(on -> on == 1).ifPresent(_ -> noise.add("cores shared by threads"));
        host.amount("/proc/meminfo", "SwapTotal").filter(bytes -> bytes > 0).ifPresent(_ -> noise.add("swap"));
        host.read("/proc/loadavg")
                .map(line -> line.split(" ")[0])
                .filter(load -> Double.parseDouble(load) > 0.5)
                .ifPresent(load -> noise.add("a load average of " + load));
        addTransient("Sources of noise", noise.isEmpty() ? "none seen" : String.join(", ", noise));
    }

    /** Internal. Whether the kernel offers the CPU's performance counters. */
    public static boolean hasCounters(Host host) {
        return !host.list("/sys/bus/event_source/devices", "cpu(_core)?|armv\\d.*")
                .isEmpty();
    }

    /** Internal. The paths and values of the settings that reduce noise, limited to those that this host has. */
    public static SortedMap<String, String> quietSettings(Host host) {
        SortedMap<String, String> settings = new TreeMap<>(Map.of(
                CPU + "/intel_pstate/no_turbo",
                "1",
                CPU + "/cpufreq/boost",
                "0",
                "/proc/sys/kernel/numa_balancing",
                "0"));
        host.list(CPU + "/cpufreq", "policy\\d+")
                .forEach(policy -> settings.put(CPU + "/cpufreq/" + policy + "/scaling_governor", "performance"));
        settings.keySet().removeIf(path -> host.read(path).isEmpty());
        return settings;
    }

    private void addLasting(String name, String value) {
        facts.add(new Fact(name, value, true));
    }

    private void addTransient(String name, String value) {
        facts.add(new Fact(name, value, false));
    }

    /** Internal. The description, as it is stored with results. */
    public List<Fact> facts() {
        return List.copyOf(facts);
    }

    /** Internal. A hash that identifies this machine without revealing its name. */
    public String identity() {
        return Json.fingerprint(List.of(
                JournalReplay.machine(), facts.stream().filter(Fact::lasting).toList()));
    }

    /** The description as a table, with the columns {@code name} and {@code value}. */
    public Table table() {
        return TextTable.table(facts);
    }

    @Override
    public List<Bundle> render() {
        return TextTable.of(facts).render();
    }

    @Override
    public String toString() {
        return TextTable.of(facts).text();
    }
}

package dev.benchbook.treatment;

import static java.util.stream.Collectors.joining;

import dev.benchbook.host.Host;
import dev.benchbook.host.Mapping;
import dev.benchbook.model.Evidence;
import dev.benchbook.model.ServerBuild;
import dev.benchbook.model.TreatmentSpec.Pages;
import dev.benchbook.model.Units;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Sql;
import dev.benchbook.process.Command;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Internal. Reads back from a running process whether it got what its variant asked for. */
public final class ProcessEvidence {
    private ProcessEvidence() {}

    /** The evidence from a server, read by one of its own backends. {@link SettingEvidence} has that on its settings. */
    public static List<Evidence> ofServer(LaunchPlan setup, Cluster cluster, Connection connection) {
        UnaryOperator<String> own = name ->
                Sql.rows(connection, Sql.text("process-file"), name).getFirst().getFirst();
        Mapping shared = sharedMemory(connection);
        List<Evidence> evidence = ofProcess(setup, shared, own);
        String kind =
                setup.settings().getOrDefault("shared_memory_type", "mmap").toLowerCase(Locale.ROOT);
        String found = shared.name().startsWith("/SYSV") ? "sysv" : "mmap";
        if (setup.settings().containsKey("shared_memory_type")) {
            evidence.add(Evidence.of("kind of shared memory", kind, found, kind.equals(found)));
        }
        Integer offset = setup.descriptorOffset();
        if (offset != null) {
            evidence.add(
                    BufferDescriptors.evidence(connection, offset, setup.host().cacheLine()));
        }
        if (setup.walInMemory()) {
            evidence.add(onRamDrive("write-ahead log", cluster.data().resolve("pg_wal/")));
        }
        if (setup.dataInMemory()) {
            evidence.add(onRamDrive("data directory", cluster.data()));
        }
        ServerBuild build = cluster.installation().build();
        boolean same = cluster.installation().isProgramOf(own.apply("maps"));
        evidence.add(Evidence.of(
                "build",
                build.version() + ", " + build.hash().substring(0, 8),
                same
                        ? build.version() + ", " + build.hash().substring(0, 8)
                        : "a build that has changed since the run began",
                same));
        return evidence;
    }

    static Mapping sharedMemory(Connection connection) {
        return Mapping.all(Sql.rows(connection, Sql.text("process-file"), "smaps")
                        .getFirst()
                        .getFirst())
                .stream()
                .filter(Mapping::shared)
                .max(Comparator.comparingLong(Mapping::bytes))
                .orElseThrow();
    }

    /**
     * The evidence from any process.
     *
     * @param memory the mapping that the workload runs on
     * @param own reads one of the process's files in /proc
     */
    public static List<Evidence> ofProcess(LaunchPlan setup, Mapping memory, UnaryOperator<String> own) {
        List<Evidence> evidence = new ArrayList<>(List.of(pages(setup, memory)));
        if (!setup.affinity().cpus().isEmpty()) {
            evidence.add(cpus("CPUs", setup.affinity().cpus(), own.apply("status")));
        }
        if (!setup.affinity().nodes().isEmpty()) {
            evidence.add(nodes(setup.affinity().nodes(), memory, own.apply("numa_maps")));
        }
        setup.knobs().forEach((path, value) -> {
            String now = setup.host().setting(path).orElse("missing");
            evidence.add(Evidence.of(path, value, now, now.equals(value)));
        });
        return evidence;
    }

    /** Why a trial with this evidence does not count. */
    public static Optional<String> refutation(List<Evidence> evidence) {
        return evidence.stream()
                .filter(check -> !check.holds())
                .findFirst()
                .map(check -> "The evidence on " + check.subject() + " does not hold " + check.when()
                        + " measuring: it asked for " + check.expected() + ", and found " + check.found() + ".");
    }

    private static Evidence pages(LaunchPlan setup, Mapping memory) {
        Pages asked = setup.pages();
        boolean explicit = memory.hugetlb();
        long percent = 100 * memory.transparent() / Math.max(1, memory.resident());
        String found = Units.size(memory.bytes()) + " on "
                + (memory.transparent() == 0
                        ? "pages of " + Units.size(memory.pageSize())
                        : "transparent huge pages, for " + percent + "% of what is in use");
        return switch (asked.mode()) {
            case EXPLICIT ->
                Evidence.of(
                        "pages",
                        "pages of " + Units.size(asked.bytes()),
                        found,
                        explicit && memory.pageSize() == asked.bytes());
            case TRANSPARENT ->
                Evidence.of("pages", "transparent huge pages, for 80% or more", found, !explicit && percent >= 80);
            case OFF ->
                Evidence.of(
                        "pages",
                        setup.decidesPages() ? "no huge pages" : "no explicit huge pages",
                        found,
                        !explicit && !(setup.decidesPages() && memory.transparent() > 0));
        };
    }

    /** The evidence from a process's or a thread's status file that it is pinned. */
    public static Evidence cpus(String subject, List<Integer> asked, String status) {
        List<Integer> allowed =
                Host.members(Host.fieldOf(status, "Cpus_allowed_list").orElse(""));
        return Evidence.of(subject, asked.toString(), allowed.toString(), allowed.equals(asked));
    }

    private static Evidence nodes(List<Integer> asked, Mapping memory, String numaMaps) {
        String line = numaMaps.lines()
                .filter(candidate -> Long.parseUnsignedLong(candidate.split(" ")[0], 16) == memory.start())
                .findFirst()
                .orElse("");
        SortedMap<Integer, Long> pages = new TreeMap<>();
        Pattern.compile(" N(\\d+)=(\\d+)")
                .matcher(line)
                .results()
                .forEach(count -> pages.put(Integer.valueOf(count.group(1)), Long.valueOf(count.group(2))));
        long total = pages.values().stream().mapToLong(Long::longValue).sum();
        boolean even = pages.values().stream().allMatch(count -> 2 * count * asked.size() >= total);
        return Evidence.of(
                "NUMA nodes",
                asked.toString(),
                pages.isEmpty()
                        ? "no pages"
                        : pages.entrySet().stream()
                                .map(node -> Math.round(100.0 * node.getValue() / total) + "% on node " + node.getKey())
                                .collect(joining(", ")),
                even && List.copyOf(pages.keySet()).equals(asked));
    }

    private static Evidence onRamDrive(String subject, Path folder) {
        String type = Command.of("stat", "--file-system", "--format=%T", folder)
                .attempt()
                .output()
                .strip();
        return Evidence.of(subject, "on tmpfs", "on " + type, type.equals("tmpfs"));
    }
}

package dev.benchbook.treatment;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.host.Host;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.ProcessView;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * NUMA placement of memory relative to the CPUs. The server runs on the first node, or on the node of its pinned CPUs.
 */
public final class Numa {
    private Numa() {}

    /** Memory from the node that the server runs on. */
    public static Treatment local() {
        return new Treatment(new Placement(Placement.Policy.LOCAL));
    }

    /** Memory from another node. Needs two nodes. */
    public static Treatment remote() {
        return new Treatment(new Placement(Placement.Policy.REMOTE));
    }

    /** Memory from all nodes, page by page in turn. Needs two nodes. */
    public static Treatment interleaved() {
        return new Treatment(new Placement(Placement.Policy.INTERLEAVED));
    }

    @JsonTypeName("Placement")
    record Placement(Policy policy) implements TreatmentKind {
        @Override
        public String call() {
            return "Numa." + policy.name().toLowerCase(Locale.ROOT) + "()";
        }

        enum Policy {
            LOCAL,
            REMOTE,
            INTERLEAVED
        }

        @Override
        public String subject() {
            return "NUMA placement";
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            Host host = plan.host();
            List<Integer> all = host.nodes();
            List<Integer> pinned = plan.process().affinity().cpus();
            if (all.size() < (policy == Policy.LOCAL ? 1 : 2)) {
                return plan.withObstacle("It needs "
                        + (policy == Policy.LOCAL
                                ? "a kernel with NUMA support"
                                : "two nodes, and this machine has " + all.size())
                        + ". Run it on a machine with several NUMA nodes.");
            }
            return all.stream()
                    .filter(node ->
                            !host.cpusOf(node).isEmpty() && host.cpusOf(node).containsAll(pinned))
                    .findFirst()
                    .map(home -> plan.withAffinity(
                            affinity -> affinity.withCpus(pinned.isEmpty() ? host.cpusOf(home) : pinned)
                                    .withNodes(nodes(home, all))))
                    .orElseGet(() -> plan.withObstacle(
                            "The CPUs " + pinned + " are on several NUMA nodes. Choose CPUs of one node."));
        }

        private List<Integer> nodes(int home, List<Integer> all) {
            return switch (policy) {
                case LOCAL -> List.of(home);
                case REMOTE ->
                    all.stream().filter(node -> node != home).limit(1).toList();
                case INTERLEAVED -> all;
            };
        }

        @Override
        public List<Evidence> verify(LaunchPlan plan, ProcessView system) {
            List<Integer> asked = plan.process().affinity().nodes();
            long start = system.memory().start();
            String line = system.procFile("numa_maps")
                    .lines()
                    .filter(candidate -> Long.parseUnsignedLong(candidate.split(" ")[0], 16) == start)
                    .findFirst()
                    .orElse("");
            SortedMap<Integer, Long> pages = new TreeMap<>();
            Pattern.compile(" N(\\d+)=(\\d+)")
                    .matcher(line)
                    .results()
                    .forEach(count -> pages.put(Integer.valueOf(count.group(1)), Long.valueOf(count.group(2))));
            long total = pages.values().stream().mapToLong(Long::longValue).sum();
            boolean even = pages.values().stream().allMatch(count -> 2 * count * asked.size() >= total);
            String found = pages.entrySet().stream()
                    .map(node -> Math.round(100.0 * node.getValue() / total) + "% on node " + node.getKey())
                    .collect(joining(", "));
            return List.of(Evidence.of(
                    "NUMA nodes",
                    asked.toString(),
                    pages.isEmpty() ? "no pages" : found,
                    even && List.copyOf(pages.keySet()).equals(asked)));
        }
    }
}

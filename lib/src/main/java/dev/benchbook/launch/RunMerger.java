package dev.benchbook.launch;

import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.Warning;
import dev.benchbook.store.RunDirectory;
import dev.benchbook.store.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Merges the partial runs of several Slurm nodes into one run. Each round is a statistical block and runs on a single
 * node.
 */
final class RunMerger {
    private RunMerger() {}

    /**
     * Drops the incomplete rounds of an unfinished part. A task that was killed may have lost its servers first, so a
     * round with a failed trial is incomplete too.
     */
    static Run wholeRounds(Run part) {
        if (part.status().ending() != null) {
            return part;
        }
        Map<Integer, Long> counted = part.trials().stream()
                .filter(trial -> trial.failure() == null)
                .collect(Collectors.groupingBy(Trial::round, Collectors.counting()));
        int whole = part.definition().variants().size() - part.status().notRun().size();
        return new Run(
                part.header(),
                part.status(),
                part.trials().stream()
                        .filter(trial -> counted.getOrDefault(trial.round(), 0L) == whole)
                        .toList(),
                part.damaged());
    }

    /** Stores the merged run and returns its id. Nodes are identified by number, not by host name. */
    static String store(List<Run> all, String fingerprint, Store store) {
        List<Run> parts = all.stream().allMatch(part -> part.trials().isEmpty())
                ? all
                : all.stream().filter(part -> !part.trials().isEmpty()).toList();
        List<String> nodes = parts.stream()
                .map(part -> part.header().fingerprint())
                .distinct()
                .toList();
        Run.Header first = parts.getFirst().header();
        Instant started = parts.stream()
                .map(part -> part.header().started())
                .min(Comparator.naturalOrder())
                .orElseThrow();
        Run.Header header = new Run.Header(
                Store.idAt(Instant.now()),
                started,
                first.benchbook(),
                fingerprint,
                first.definition(),
                first.seed(),
                first.machine(),
                first.builds(),
                first.inputs());
        List<Trial> trials = new ArrayList<>();
        Map<String, String> notRun = new TreeMap<>();

        for (Run part : parts) {
            notRun.putAll(part.status().notRun());

            String node = "node " + (nodes.indexOf(part.header().fingerprint()) + 1);
            part.trials().forEach(trial -> trials.add(trial.withDrawn(Trial.NODE, node)));
        }
        trials.sort(Comparator.comparingInt(Trial::round));
        List<Warning> warnings = new ArrayList<>(nodeDifferenceWarnings(parts, nodes));
        notRun.entrySet()
                .removeIf(variant ->
                        trials.stream().anyMatch(trial -> trial.variant().equals(variant.getKey()))
                                && warnings.add(new Warning(
                                        Warning.SOME_NODES,
                                        variant.getKey(),
                                        "It could not run on every node. " + variant.getValue())));

        RunDirectory directory = store.run(first.definition().name(), header.id());
        trials.forEach(trial -> directory.put(
                trial, first.definition().variants().indexOf(first.definition().variant(trial.variant()))));
        directory.put(new Run.Status(
                notRun,
                Map.of(),
                List.of("It ran on " + nodes.size() + " of Slurm's nodes, each round within one."),
                parts.stream()
                        .flatMap(part -> Stream.ofNullable(part.status().ending()))
                        .filter(ending -> !ending.equals(Run.Status.ALL_ROUNDS))
                        .findFirst()
                        .orElse(Run.Status.ALL_ROUNDS),
                warnings,
                trials.size(),
                null));
        directory.begin(header); // last, so that readers never see a partial run
        return header.id();
    }

    private static List<Warning> nodeDifferenceWarnings(List<Run> parts, List<String> nodes) {
        Run.Header first = parts.getFirst().header();
        return parts.stream()
                .map(Run::header)
                .flatMap(
                        other -> Stream.concat(
                                        other.machine().stream()
                                                .filter(fact -> fact.lasting()
                                                        && !first.machine().contains(fact))
                                                .map(fact -> fact.name() + " (" + fact.value() + ")"),
                                        other.builds().equals(first.builds())
                                                ? Stream.empty()
                                                : Stream.of("the server's build"))
                                .reduce((some, more) -> some + "; " + more)
                                .stream()
                                .map(
                                        differences -> new Warning(
                                                Warning.UNLIKE_NODES,
                                                null,
                                                "Node " + (nodes.indexOf(other.fingerprint()) + 1)
                                                        + " differs from node 1 in: " + differences
                                                        + ". The estimate averages over unlike machines. Ask for one kind with constraint(...), or split table() by node.")))
                .distinct()
                .toList();
    }
}

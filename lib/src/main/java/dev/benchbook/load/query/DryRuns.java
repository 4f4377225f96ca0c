package dev.benchbook.load.query;

import dev.benchbook.model.Definition;
import dev.benchbook.model.Variant;
import dev.benchbook.model.workload.QuerySpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Internal. An experiment's dry runs. Variants that have the same query share one, and variants that are compared are treated alike. */
public final class DryRuns {
    private final Map<QuerySpec, DryRun> byQuery = new HashMap<>();

    /** This query, and those of the variants that it shares a baseline with. */
    static List<QuerySpec> comparedWith(QuerySpec query, Definition definition) {
        Set<String> blocks = definition.variants().stream()
                .filter(variant -> variant.workload().equals(query))
                .map(Variant::block)
                .collect(Collectors.toSet());
        return definition.variants().stream()
                .filter(variant -> blocks.contains(variant.block()))
                .map(Variant::workload)
                .filter(QuerySpec.class::isInstance)
                .map(QuerySpec.class::cast)
                .toList();
    }

    void ensure(QuerySpec query, Supplier<DryRun> run) {
        byQuery.computeIfAbsent(query, _ -> run.get());
    }

    /** Empty if it has had none. It is repeated only if all its {@code peers} can be, since a first execution is slower than later ones. */
    Optional<DryRun> of(QuerySpec query, List<QuerySpec> peers) {
        boolean repeatable = peers.stream()
                .flatMap(peer -> Stream.ofNullable(byQuery.get(peer)))
                .allMatch(DryRun::repeatable);
        return Optional.ofNullable(byQuery.get(query)).map(own -> new DryRun(repeatable, own.writes(), own.nanos()));
    }
}

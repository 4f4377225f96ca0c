package dev.benchbook.experiment;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Require;
import dev.benchbook.model.Definition;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.model.workload.QuerySpec;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.system.jvm.BenchmarkJar;
import dev.benchbook.text.Privacy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The factor whose levels are the queries or the benchmarks that every variant has.
 *
 * @param unmatched the others, each with the variants that have it
 */
record Suite(Factor factor, List<Definition.Unmatched> unmatched) {
    /** Empty unless the workloads are suites. */
    static Optional<Suite> of(List<Factor> factors, @Nullable WorkloadSpec shared) {
        Map<String, WorkloadSpec> sides = new LinkedHashMap<>();
        for (Factor.Level level : factors.getFirst().levels) {
            Optional.ofNullable(level.workload() != null ? level.workload() : shared)
                    .ifPresent(load -> sides.put(level.label(), load));
        }
        Optional<WorkloadSpec.Member> kind =
                sides.values().stream().flatMap(load -> load.member().stream()).findFirst();
        if (kind.isEmpty()) {
            return Optional.empty();
        }
        WorkloadSpec.Member member = kind.get();
        Require.that(
                sides.values().stream().allMatch(load -> load.member().equals(kind)),
                member == WorkloadSpec.Member.QUERY
                        ? "Queries can be compared only with Queries. Give every variant those."
                        : "A Jmh.jar can be compared only with a Jmh.jar. Give every variant one.");
        Require.that(
                factors.stream().noneMatch(factor -> factor.name.equals(member.one)),
                "Each " + member.one
                        + " of a suite is measured by itself anyway. Leave out that sweep, and choose with filter(pattern).");
        Map<WorkloadSpec, Map<String, WorkloadSpec>> known = new HashMap<>();
        Function<WorkloadSpec, Map<String, WorkloadSpec>> members = load -> known.computeIfAbsent(load, Suite::members);
        Map<String, List<String>> sidesByName = new LinkedHashMap<>();
        sides.forEach((side, load) -> members.apply(withSweeps(load, factors))
                .keySet()
                .forEach(name -> sidesByName
                        .computeIfAbsent(name, _ -> new ArrayList<>())
                        .add(side)));
        if (sides.values().stream()
                .allMatch(load -> isChosen(load)
                        && members.apply(withSweeps(load, factors)).size() == 1)) {
            return Optional.of(new Suite(
                    factor(
                            member,
                            List.of(sidesByName.keySet().iterator().next()),
                            (load, _) -> members.apply(load).values().iterator().next()),
                    List.of()));
        }
        List<String> common = sidesByName.entrySet().stream()
                .filter(one -> one.getValue().size() == sides.size())
                .map(Map.Entry::getKey)
                .toList();
        common.forEach(sidesByName::remove);
        List<Definition.Unmatched> unmatched = sidesByName.entrySet().stream()
                .map(one -> new Definition.Unmatched(
                        Privacy.label(one.getKey()),
                        one.getValue().stream().map(Privacy::label).toList()))
                .toList();
        Require.that(
                !common.isEmpty(),
                "The variants have no " + member.one + " in common: "
                        + StringUtils.abbreviate(
                                unmatched.stream()
                                        .map(Definition.Unmatched::describe)
                                        .collect(Collectors.joining(", ")),
                                "…",
                                500)
                        + ". Give them the same names.");
        Require.that(
                (long) common.size() * sides.size() <= Design.MAX_VARIANTS,
                member.count(common.size()) + " give more than the limit of " + Design.MAX_VARIANTS
                        + " variants. Choose some with filter(pattern).");
        return Optional.of(new Suite(
                factor(
                        member,
                        common,
                        (load, name) -> requireNonNull(members.apply(load).get(name))),
                unmatched));
    }

    /** Variants that each have a single query, or have each chosen a benchmark, are compared whatever its name. */
    private static boolean isChosen(WorkloadSpec load) {
        return !(load instanceof JmhSpec jar) || !jar.benchmark().isEmpty();
    }

    /** A parameter that is swept is no part of a benchmark's name. */
    private static WorkloadSpec withSweeps(WorkloadSpec load, List<Factor> factors) {
        WorkloadSpec swept = load;
        for (Factor factor : factors) {
            swept = factor.levels.isEmpty()
                    ? swept
                    : factor.levels.getFirst().change().apply(swept);
        }
        return swept;
    }

    private static Map<String, WorkloadSpec> members(WorkloadSpec load) {
        Map<String, WorkloadSpec> members = new LinkedHashMap<>();
        if (load instanceof QuerySpec queries) {
            queries.queries().forEach(query -> members.put(query.name(), queries.withQueries(List.of(query))));
        } else if (load instanceof JmhSpec jar) {
            members.putAll(BenchmarkJar.of(jar).members(jar));
        }
        return members;
    }

    private static Factor factor(
            WorkloadSpec.Member member, List<String> names, BiFunction<WorkloadSpec, String, WorkloadSpec> only) {
        return new Factor(
                member.one,
                names.stream()
                        .map(name -> new Factor.Level(
                                name, member.one + "=" + name, List.of(), null, load -> only.apply(load, name)))
                        .toList());
    }
}

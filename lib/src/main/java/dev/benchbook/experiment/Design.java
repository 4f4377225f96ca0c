package dev.benchbook.experiment;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.model.Definition;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.text.Privacy;
import dev.benchbook.text.Secrets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Crosses factors into variants. A variant's baseline has the first level of the first factor, and the same levels of
 * the others.
 *
 * @param unmatched see {@link Suite}
 */
record Design(List<Variant> variants, List<Definition.Unmatched> unmatched) {
    static final int MAX_VARIANTS = 1000;

    static Design cross(List<Factor> given, List<TreatmentSpec> common, @Nullable WorkloadSpec workload) {
        Optional<Suite> suite = Suite.of(given, workload);
        List<Factor> factors =
                Stream.concat(given.stream(), suite.map(Suite::factor).stream()).toList();
        Require.that(
                factors.stream().map(factor -> factor.name).distinct().count() == factors.size(),
                "Two factors or sweeps have the same name. Give each its own.");
        List<List<Factor.Level>> cells = List.of(List.of());
        for (Factor factor : factors.reversed()) {
            Require.that(!factor.levels.isEmpty(), "\"" + factor.name + "\" has no levels. Give it some.");
            Require.that(
                    (long) cells.size() * factor.levels.size() <= MAX_VARIANTS,
                    "The design has more than " + MAX_VARIANTS + " variants. Take out a factor or some levels.");
            cells = cells.stream()
                    .flatMap(rest -> factor.levels.stream()
                            .map(level -> Stream.concat(Stream.of(level), rest.stream())
                                    .toList()))
                    .toList();
        }
        Map<TreatmentSpec, TreatmentSpec> pinned = new HashMap<>();
        List<Variant> variants = cells.stream()
                .map(cell -> variant(factors, cell, common, workload))
                .map(variant -> variant.with(variant.treatments().stream()
                        .map(treatment -> pinned.computeIfAbsent(treatment, TreatmentSpec::pinned))
                        .toList()))
                .toList();
        Require.that(
                variants.stream().map(Variant::name).distinct().count() == variants.size(),
                "Two variants come out with the same name. Rename one.");
        return new Design(variants, suite.map(Suite::unmatched).orElse(List.of()));
    }

    private static Variant variant(
            List<Factor> factors,
            List<Factor.Level> cell,
            List<TreatmentSpec> common,
            @Nullable WorkloadSpec workload) {
        String rest = cell.stream().skip(1).map(level -> ", " + level.label()).collect(joining());
        String name = Privacy.label(cell.getFirst().label() + rest);
        String reference = Privacy.label(factors.getFirst().levels.getFirst().label() + rest);
        List<TreatmentSpec> treatments = Stream.concat(
                        common.stream(), cell.stream().flatMap(level -> level.treatments().stream()))
                .toList();
        Set<String> decided = new HashSet<>();
        treatments.stream()
                .flatMap(treatment -> Stream.concat(Stream.of(treatment.subject()), treatment.settings().stream()))
                .forEach(subject -> Require.that(
                        decided.add(subject),
                        "\"" + name + "\" has two treatments that decide " + subject + ". Keep one."));
        WorkloadSpec own = workload;
        for (Factor.Level level : cell) {
            own = level.workload() != null ? level.workload() : own;
            Require.that(own != null, "The experiment has no workload. Add one, such as .workload(Jdbc.selectOnly()).");
            own = level.change().apply(requireNonNull(own));
        }
        return new Variant(
                name,
                name.equals(reference) ? null : reference,
                IntStream.range(0, cell.size())
                        .mapToObj(i -> new Variant.Level(
                                Privacy.label(factors.get(i).name),
                                Privacy.label(Secrets.value(
                                        factors.get(i).name, cell.get(i).name()))))
                        .toList(),
                treatments,
                requireNonNull(own));
    }
}

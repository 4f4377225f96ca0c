package dev.benchbook.report;

import static java.util.Objects.requireNonNull;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.model.workload.QuerySpec;
import dev.benchbook.model.workload.WorkloadCall;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.text.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** The calls that give an experiment's variants: what was crossed to make them, taken apart again. */
final class DesignCalls {
    private final List<Variant> variants;
    /** A variant has the common treatments and then those of each of its levels. These are the ones that no call has yet. */
    private final Map<Variant, List<TreatmentSpec>> left = new HashMap<>();
    /** Applied to all code but names. */
    private final UnaryOperator<String> filled;

    private DesignCalls(List<Variant> variants, UnaryOperator<String> filled) {
        this.variants = variants;
        this.filled = filled;
        variants.forEach(variant -> left.put(variant, variant.treatments()));
    }

    static Call after(Call start, List<Variant> variants, UnaryOperator<String> filled) {
        return new DesignCalls(variants, filled).after(start);
    }

    private Call after(Call start) {
        Variant first = variants.getFirst();
        boolean named = first.levels().getFirst().factor().equals("variant");
        List<List<Variant>> sides = levels(0);
        List<WorkloadSpec> loads = sides.stream().map(DesignCalls::workload).toList();
        boolean shared = !named || loads.stream().distinct().count() == 1;
        List<Call> common = sides.size() > 1 ? take(variants) : List.of();
        Call call = start.thenIf(shared, "workload", code(loads.getFirst()))
                .thenIf(!common.isEmpty(), "everywhere", common);
        for (int side = 0; named && side < sides.size(); side++) {
            call = call.then(
                    side == 0 ? "baseline" : "variant",
                    level(sides.get(side), 0),
                    shared ? List.of() : code(loads.get(side)),
                    take(sides.get(side)));
        }
        int factors = first.levels().size() - (first.workload().member().isPresent() ? 1 : 0);
        return call.thenEach(IntStream.range(named ? 1 : 0, factors).boxed().toList(), this::withFactor);
    }

    private Call code(WorkloadSpec workload) {
        return Call.code(filled.apply(WorkloadCall.of(workload).toString()));
    }

    /** The variants at each level of a factor. */
    private List<List<Variant>> levels(int factor) {
        return List.copyOf(variants.stream()
                .collect(Collectors.groupingBy(
                        variant -> variant.levels().get(factor), LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    private static String level(List<Variant> atLevel, int factor) {
        return atLevel.getFirst().levels().get(factor).level();
    }

    /** The treatments that come next in all these variants. */
    private List<Call> take(List<Variant> some) {
        List<Call> taken = new ArrayList<>();
        Function<Variant, List<TreatmentSpec>> own = variant -> requireNonNull(left.get(variant));
        while (some.stream().map(own).noneMatch(List::isEmpty)
                && some.stream().map(own).map(List::getFirst).distinct().count() == 1) {
            taken.add(
                    Call.code(filled.apply(own.apply(some.getFirst()).getFirst().call())));
            some.forEach(variant ->
                    left.put(variant, own.apply(variant).stream().skip(1).toList()));
        }
        return taken;
    }

    private Call withFactor(Call call, int factor) {
        String name = variants.getFirst().levels().get(factor).factor();
        List<List<Variant>> levels = levels(factor);
        if (variants.stream().allMatch(variant -> isSweptIn(variant, factor))) {
            return call.then(
                    "sweep",
                    name,
                    levels.stream()
                            .map(level -> value(level.getFirst(), factor))
                            .map(value -> Call.code(filled.apply(Call.literal(Call.typed(value)))))
                            .toList());
        }
        return call.then(
                "factor",
                Call.of("Factor.of", name)
                        .thenEach(levels, (so, level) -> so.then("level", level(level, factor), take(level))));
    }

    /** A level's name has lost the home folder or the secret that the parameter may hold. */
    private static String value(Variant variant, int factor) {
        Variant.Level level = variant.levels().get(factor);
        return Optional.ofNullable(variant.workload().parameters().get(level.factor()))
                .filter(_ -> level.level().matches("(?s).*[~‹].*"))
                .orElse(level.level());
    }

    /** Whether the variant's workload has a parameter of the factor's name at the variant's level, and no treatment came with that level. */
    private boolean isSweptIn(Variant variant, int factor) {
        String value = value(variant, factor);
        try {
            return variant.workload()
                            .swept(
                                    variant.levels().get(factor).factor(),
                                    value.matches("true|false") ? Boolean.valueOf(value) : value)
                            .equals(variant.workload())
                    && variants.stream()
                            .filter(other -> differAtMostIn(variant, other, factor))
                            .allMatch(other -> other.treatments().equals(variant.treatments()));
        } catch (BenchbookException noSuchParameter) {
            return false;
        }
    }

    private static boolean differAtMostIn(Variant one, Variant other, int factor) {
        return IntStream.range(0, one.levels().size())
                .allMatch(i ->
                        i == factor || one.levels().get(i).equals(other.levels().get(i)));
    }

    /** The workload of the first of these variants, with the rest of its suite. */
    private static WorkloadSpec workload(List<Variant> side) {
        List<Variant> suite = side.stream()
                .filter(variant -> variant.suite().equals(side.getFirst().suite()))
                .toList();
        return switch (side.getFirst().workload()) {
            case QuerySpec queries ->
                queries.withQueries(suite.stream()
                        .flatMap(variant -> ((QuerySpec) variant.workload()).queries().stream())
                        .toList());
            case JmhSpec jar when jar.fromJar() && suite.size() > 1 -> whole(jar, suite);
            case WorkloadSpec single -> single;
        };
    }

    /** A member's name, such as Sort.quick:size=100, has what the jar's workload left open. */
    private static JmhSpec whole(JmhSpec first, List<Variant> suite) {
        Map<String, String> fixed = new TreeMap<>();
        Set<String> benchmarks = new LinkedHashSet<>();
        boolean chosen = false;
        for (Variant member : suite) {
            JmhSpec own = (JmhSpec) member.workload();
            String name = member.levels().getLast().level();
            own.parameters().entrySet().stream()
                    .filter(parameter -> !(":" + name).contains(":" + parameter.getKey() + "="))
                    .forEach(parameter -> fixed.put(parameter.getKey(), parameter.getValue()));
            benchmarks.add(own.benchmark().replace("$", "\\$"));
            chosen |= !("." + own.benchmark()).endsWith("." + StringUtils.substringBefore(name, ":"));
        }
        return new JmhSpec(
                "",
                chosen ? first.benchmark() : "",
                fixed,
                first.libraries(),
                chosen ? "" : "^(" + String.join("|", benchmarks) + ")$");
    }
}

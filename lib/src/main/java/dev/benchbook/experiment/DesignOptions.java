package dev.benchbook.experiment;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Require;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.workload.WorkloadSpec;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has been said about an experiment's variants. Only a fresh copy is ever changed. */
final class DesignOptions {
    @Nullable
    WorkloadSpec workload;

    Factor.@Nullable Level baseline;
    List<Factor.Level> variants = List.of();
    List<Factor> factors = List.of();
    List<TreatmentSpec> common = List.of();

    DesignOptions copy() {
        DesignOptions copy = new DesignOptions();
        copy.workload = workload;
        copy.baseline = baseline;
        copy.variants = variants;
        copy.factors = factors;
        copy.common = common;
        return copy;
    }

    static <T> List<T> plus(List<T> list, List<T> more) {
        return Stream.concat(list.stream(), more.stream()).toList();
    }

    void setBaseline(Factor.Level level) {
        Require.that(
                baseline == null, "The experiment has a baseline already. Add \"" + level.name() + "\" as a variant.");
        baseline = level;
    }

    void add(Factor.Level variant) {
        variants = plus(variants, List.of(variant));
    }

    void add(Factor factor) {
        factors = plus(factors, List.of(factor));
    }

    /** The workload, for a bisection, which makes its own variants. */
    WorkloadSpec onlyWorkload() {
        Require.that(
                workload != null && baseline == null && variants.isEmpty() && factors.isEmpty(),
                "bisect needs a workload, and makes its own variants. Leave out baselines, variants and sweeps; everywhere(...) gives treatments to every commit.");
        return requireNonNull(workload);
    }

    Design crossed() {
        Require.that(
                baseline != null || (variants.isEmpty() && !factors.isEmpty()),
                "The experiment has no baseline. Add one, such as .baseline(\"as it is\").");
        return Design.cross(
                baseline == null
                        ? factors
                        : plus(List.of(new Factor("variant", plus(List.of(baseline), variants))), factors),
                common,
                workload);
    }
}

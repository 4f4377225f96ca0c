package dev.benchbook.diagnostic;

import dev.benchbook.model.Variant;
import dev.benchbook.model.run.QueryPlan;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.workload.QuerySpec;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Internal. Whether a query had another plan than in its baseline. */
public final class PlanChanges {
    private PlanChanges() {}

    public static List<QueryPlan> all(Run run, String variant) {
        return run.trialsOf(variant).stream()
                .flatMap(trial -> Stream.ofNullable(trial.readings().plan()))
                .distinct()
                .toList();
    }

    public static List<String> baselineLines(Run run, Variant variant) {
        return all(run, variant.block()).stream()
                .findFirst()
                .map(QueryPlan::lines)
                .orElse(List.of());
    }

    /** One of its plans that is not its baseline's. */
    public static Optional<QueryPlan> changed(Run run, Variant variant) {
        List<String> baseline = baselineLines(run, variant);
        return all(run, variant.name()).stream()
                .filter(plan -> !baseline.isEmpty() && !plan.lines().equals(baseline))
                .findFirst();
    }

    /** A note, if the same statement had another plan than in its baseline. */
    static Optional<Diagnostic> change(Run run, Variant variant) {
        boolean sameBuild = Objects.equals(
                run.header().builds().get(variant.name()), run.header().builds().get(variant.block()));
        return changed(run, variant)
                .filter(_ -> sql(variant).equals(sql(run.definition().variant(variant.block()))))
                .map(
                        _ -> Diagnostic.of(Concern.OTHER_PLAN)
                                .with(
                                        (variant.reference() == null ? "between trials" : "from its baseline's")
                                                + "; plans() shows how."
                                                + (sameBuild
                                                        ? ""
                                                        : " Builds can also differ in their statistics, which can tip a close choice.")));
    }

    private static String sql(Variant variant) {
        return ((QuerySpec) variant.workload()).queries().getFirst().sql();
    }

    public static boolean hasChanged(Run run, Variant variant) {
        return changed(run, variant).isPresent();
    }
}

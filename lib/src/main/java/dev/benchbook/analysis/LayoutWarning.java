package dev.benchbook.analysis;

import dev.benchbook.model.ProgramSpec;
import dev.benchbook.model.Run;
import dev.benchbook.model.ServerBuild;
import dev.benchbook.model.SourceSpec;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.Trial;
import dev.benchbook.model.Variant;
import dev.benchbook.stats.Estimate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Warns of a small difference between two builds whose code layout was the same in every round. */
final class LayoutWarning {
    /** Relinking the same PostgreSQL has been seen to give differences of up to half of this. */
    private static final double SMALL = 0.05;

    private LayoutWarning() {}

    private static List<TreatmentSpec> build(Variant variant) {
        return variant.treatments().stream()
                .filter(treatment -> treatment.subject().equals(SourceSpec.SUBJECT))
                .toList();
    }

    /** Whether it is a source's build, and was relinked for each of its trials. */
    static boolean wasDrawn(Run run, Variant variant) {
        List<Trial> trials = run.trialsOf(variant.name());
        return !trials.isEmpty()
                && trials.stream().allMatch(trial -> trial.conditions().drawn().containsKey(Trial.CODE_LAYOUT));
    }

    static void report(Run run, Variant variant, BiConsumer<String, String> warn) {
        Variant baseline = run.definition().variant(variant.block());
        ServerBuild server = run.header().builds().get(variant.name());
        boolean sameServer = server != null
                && server.equals(run.header().builds().get(baseline.name()))
                && !(variant.workload() instanceof ProgramSpec);
        if (sameServer
                || build(variant).equals(build(baseline))
                || (wasDrawn(run, variant) && wasDrawn(run, baseline))) {
            return;
        }
        Estimate effect = new RoundContrast(
                        run,
                        new Comparisons(run).metric(null).name(),
                        Map.of(variant.name(), 1.0, baseline.name(), -1.0))
                .estimate();
        if (Math.abs(effect.mean()) < SMALL) {
            Optional<String> reason = Stream.of(variant, baseline)
                    .flatMap(one -> run.trialsOf(one.name()).stream())
                    .flatMap(trial ->
                            Stream.ofNullable(trial.conditions().drawn().get(Trial.FIXED_LAYOUT)))
                    .findFirst();
            warn.accept(
                    "code-layout",
                    "Two builds also differ in their code layout, which alone can make a few percent, and the interval does not cover that. "
                            + reason.map(because -> "Layouts were not drawn, because " + because + ".")
                                    .orElse(
                                            "Build both with Build.from(source), which draws a layout for each round."));
        }
    }
}

package dev.benchbook.diagnostic;

import dev.benchbook.model.SourceSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.ServerBuild;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.workload.ProgramSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Internal. Notes that two builds had the same code layout in every round. */
public final class LayoutWarning {
    private LayoutWarning() {}

    /** Whether it is a source's build, and was relinked for each of its trials. */
    public static boolean wasDrawn(Run run, Variant variant) {
        List<Trial> trials = run.trialsOf(variant.name());
        return !trials.isEmpty()
                && trials.stream().allMatch(trial -> trial.conditions().drawn().containsKey(Trial.CODE_LAYOUT));
    }

    static Optional<Diagnostic> between(VariantPair pair) {
        Run run = pair.run();
        ServerBuild server = run.header().builds().get(pair.variant().name());
        boolean sameServer = server != null
                && server.equals(run.header().builds().get(pair.other().name()))
                && !(pair.variant().workload() instanceof ProgramSpec);
        if (sameServer || !pair.differIn(SourceSpec.SUBJECT) || pair.both().allMatch(side -> wasDrawn(run, side))) {
            return Optional.empty();
        }
        return Optional.of(Diagnostic.of(Concern.CODE_LAYOUT)
                .with(pair.both()
                        .flatMap(side -> pair.trials(side).stream())
                        .flatMap(trial ->
                                Stream.ofNullable(trial.conditions().drawn().get(Trial.FIXED_LAYOUT)))
                        .findFirst()
                        .map(because -> "Layouts were not drawn, because " + because + ".")
                        .orElse("Build both with Build.from(source), which draws a layout for each round.")));
    }
}

package dev.benchbook.experiment;

import dev.benchbook.model.Definition;
import dev.benchbook.model.run.Run;
import dev.benchbook.report.ExperimentCell;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The cell of an experiment that has not been run. */
public final class Cells {
    private Cells() {}

    public static String of(Experiment experiment) {
        return of(experiment.definition());
    }

    static String of(Definition definition, Run.Input... inputs) {
        Run.Header header =
                new Run.Header("1", Instant.EPOCH, "test", "", definition, 1, List.of(), Map.of(), List.of(inputs));
        return ExperimentCell.of(new Run(header, Run.Status.UNKNOWN, List.of(), List.of()), Map.of());
    }
}

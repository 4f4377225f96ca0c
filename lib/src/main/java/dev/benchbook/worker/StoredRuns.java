package dev.benchbook.worker;

import dev.benchbook.model.Resources;
import dev.benchbook.model.Run;
import dev.benchbook.store.RunDirectory;
import dev.benchbook.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The stored runs of one definition on these builds and this machine. */
record StoredRuns(Store store, ResolvedExperiment experiment) {
    /** The latest finished run, unless a variant that it could not run can run now. */
    Optional<String> finished() {
        return runs().filter(Run::gaveFigures)
                .filter(run -> experiment
                        .obstacles()
                        .keySet()
                        .containsAll(run.status().notRun().keySet()))
                .map(run -> run.header().id())
                .findFirst();
    }

    /** The latest run, if it was cut short. */
    Optional<Run> cutShort() {
        return runs().findFirst()
                .filter(run -> run.status().ending() == null && run.damaged().isEmpty());
    }

    private Stream<Run> runs() {
        return store.runs(experiment.definition.name(), experiment.fingerprint());
    }

    Run begin(long seed) {
        Instant now = Instant.now();
        Run.Header header = new Run.Header(
                Store.idAt(now),
                now,
                Resources.version(),
                experiment.fingerprint(),
                experiment.definition,
                seed,
                experiment.machine.facts(),
                experiment.builds());
        folder(header).begin(header);
        return new Run(header, Run.Status.UNKNOWN, List.of(), List.of());
    }

    RunDirectory folder(Run.Header header) {
        Worker.follow(store, experiment.definition.name(), header.id());
        return store.run(experiment.definition.name(), header.id());
    }
}

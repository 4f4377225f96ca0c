package dev.benchbook.worker;

import dev.benchbook.model.Resources;
import dev.benchbook.model.Run;
import dev.benchbook.store.RunFolder;
import dev.benchbook.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The stored runs of one definition on these builds and this machine. */
record Archive(Store store, Survey survey) {
    /** The latest finished run, unless a variant that it could not run can run now. */
    Optional<String> finished() {
        return runs().filter(Run::gaveFigures)
                .filter(run -> survey.obstacles()
                        .keySet()
                        .containsAll(run.course().notRun().keySet()))
                .map(run -> run.header().id())
                .findFirst();
    }

    /** The latest run, if it was cut short. */
    Optional<Run> cutShort() {
        return runs().findFirst()
                .filter(run -> run.course().ending() == null && run.damaged().isEmpty());
    }

    private Stream<Run> runs() {
        return store.runs(survey.definition.name(), survey.fingerprint());
    }

    Run begin(long seed) {
        Instant now = Instant.now();
        Run.Header header = new Run.Header(
                Store.idAt(now),
                now,
                Resources.version(),
                survey.fingerprint(),
                survey.definition,
                seed,
                survey.machine.facts(),
                survey.builds());
        folder(header).begin(header);
        return new Run(header, Run.Course.UNKNOWN, List.of(), List.of());
    }

    RunFolder folder(Run.Header header) {
        Worker.follow(store, survey.definition.name(), header.id());
        return store.run(survey.definition.name(), header.id());
    }
}

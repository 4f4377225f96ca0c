package dev.benchbook.engine;

import dev.benchbook.host.StoredInputs;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Definition;
import dev.benchbook.model.run.Run;
import dev.benchbook.store.RunDirectory;
import dev.benchbook.store.Store;
import dev.benchbook.text.Resources;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The stored runs of one definition on these builds and this machine. */
record StoredRuns(Store store, ResolvedExperiment experiment) {
    /**
     * Those that a request is about. To extend a run, it is enough that the definitions have the same trials: the experiment then
     * takes that run's schedule.
     */
    static StoredRuns of(Request request, ResolvedExperiment experiment) {
        Store store = request.store();
        StoredRuns own = new StoredRuns(store, experiment);
        if (request.mode() != Request.Mode.EXTEND || own.extensible().isPresent()) {
            return own;
        }
        Definition definition = experiment.definition;
        return store.runs(
                        definition.name(),
                        header -> header.definition().schedule().hasSameTrialsAs(definition.schedule()))
                .map(run -> run.definition().schedule())
                .distinct()
                .map(schedule ->
                        new StoredRuns(store, ResolvedExperiment.of(definition.with(schedule), experiment.context)))
                .filter(runs -> runs.extensible().isPresent())
                .findFirst()
                .orElseThrow(
                        () -> new BenchbookException(
                                "There is no finished run of \"" + definition.name()
                                        + "\" to extend, with this definition, these builds and files, this machine and this version of Benchbook. Use run()."));
    }

    /** The latest run that has finished, even if an extension of it was then cut short. */
    Optional<Run> extensible() {
        return runs().filter(run -> run.gaveFigures() || run.status().extension() != null)
                .findFirst();
    }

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
                experiment.builds(),
                StoredInputs.of(experiment.definition));
        folder(header).begin(header);
        return new Run(header, Run.Status.UNKNOWN, List.of(), List.of());
    }

    RunDirectory folder(Run.Header header) {
        Worker.follow(store, experiment.definition.name(), header.id());
        return store.run(experiment.definition.name(), header.id());
    }
}

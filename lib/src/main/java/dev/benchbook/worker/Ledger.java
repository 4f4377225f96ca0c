package dev.benchbook.worker;

import dev.benchbook.analysis.Diagnostics;
import dev.benchbook.model.Run;
import dev.benchbook.model.Trial;
import dev.benchbook.model.Variant;
import dev.benchbook.store.RunFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The run in progress. Whatever is added to it is on disk before the call returns. */
final class Ledger {
    final Run.Header header;
    final Map<String, String> notRun = new TreeMap<>();
    final Map<String, String> unsliced = new TreeMap<>();
    final List<String> notes = new ArrayList<>();

    private final RunFolder folder;
    private final List<Trial> trials = new ArrayList<>();

    Ledger(Run run, RunFolder folder) {
        this.folder = folder;
        header = run.header();
        unsliced.putAll(run.course().unsliced());
        notes.addAll(run.course().notes());
        run.trials().forEach(this::remember);
    }

    void add(Trial trial) {
        folder.put(trial, position(trial));
        remember(trial);
    }

    /** Only the figures stay in memory, so that a long run does not grow. */
    private void remember(Trial trial) {
        trials.add(trial.abridged());
    }

    boolean has(int round, Subject subject) {
        return trials.stream()
                .anyMatch(trial -> trial.round() == round && trial.variant().equals(subject.name()));
    }

    /** Sets aside what there is of a round: trials from before and after a break are no pair. */
    void discard(int round) {
        trials.stream()
                .filter(trial -> trial.round() == round)
                .forEach(trial -> folder.supersede(trial, position(trial)));
        trials.removeIf(trial -> trial.round() == round);
    }

    private int position(Trial trial) {
        return header.definition().variants().stream()
                .map(Variant::name)
                .toList()
                .indexOf(trial.variant());
    }

    Run run() {
        return new Run(header, new Run.Course(notRun, unsliced, notes, null, List.of()), trials, List.of());
    }

    void saveCourse() {
        folder.put(run().course());
    }

    void end(String why) {
        folder.put(new Run.Course(notRun, unsliced, notes, why, Diagnostics.of(run())));
    }
}

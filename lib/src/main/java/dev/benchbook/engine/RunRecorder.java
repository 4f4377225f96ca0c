package dev.benchbook.engine;

import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.store.RunDirectory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The run in progress. Whatever is added to it is on disk before the call returns. */
final class RunRecorder {
    private static final String REWRITTEN = "Its files were deleted while it ran, and were written again.";

    final Run.Header header;
    final Map<String, String> notRun = new TreeMap<>();

    final List<String> notes = new ArrayList<>();

    private final Run.@Nullable Extension extension;
    private final RunDirectory folder;
    /** A second copy for as long as the run lasts, in case somebody deletes the first. */
    private final RunDirectory backup;

    private final List<Trial> trials = new ArrayList<>();

    private RunRecorder(Run run, RunDirectory folder, RunDirectory backup) {
        this.folder = folder;
        this.backup = backup;
        header = run.header();
        extension = run.status().extension();

        notes.addAll(run.status().notes());
        run.trials().forEach(this::remember);
    }

    static RunRecorder open(Run run, RunDirectory folder, Journal journal) {
        journal.writingTo(folder.path());
        RunDirectory backup =
                new RunDirectory(journal.scratch(Directories.own("backups")).path());
        backup.fillFrom(folder);
        return new RunRecorder(run, folder, backup);
    }

    void add(Trial trial) {
        store(copy -> copy.put(trial, position(trial)));
        remember(trial);
    }

    private void store(Consumer<RunDirectory> change) {
        if (folder.fillFrom(backup) > 0 && !notes.contains(REWRITTEN)) {
            notes.add(REWRITTEN);
        }
        change.accept(folder);
        change.accept(backup);
    }

    /** Only the figures stay in memory, so that a long run does not grow. */
    private void remember(Trial trial) {
        trials.add(trial.abridged());
    }

    boolean has(int round, ResolvedVariant variant) {
        return trials.stream()
                .anyMatch(trial -> trial.round() == round && trial.variant().equals(variant.name()));
    }

    /** Sets aside what there is of a round: trials from before and after a break are no pair. */
    void discard(int round) {
        discard(trial -> trial.round() == round);
    }

    /** Sets aside all of a block's trials, and returns their rounds. */
    List<Integer> discard(Block block) {
        return discard(
                trial -> header.definition().variant(trial.variant()).block().equals(block.name()));
    }

    private List<Integer> discard(Predicate<Trial> chosen) {
        List<Trial> gone = trials.stream().filter(chosen).toList();
        gone.forEach(trial -> store(copy -> copy.supersede(trial, position(trial))));
        trials.removeIf(chosen);
        return gone.stream().map(Trial::round).distinct().toList();
    }

    private int position(Trial trial) {
        return header.definition().variants().stream()
                .map(Variant::name)
                .toList()
                .indexOf(trial.variant());
    }

    Run run() {
        return new Run(
                header, new Run.Status(notRun, Map.of(), notes, null, List.of(), null, extension), trials, List.of());
    }

    /** The same with all readings, such as the timelines. */
    Run stored() {
        return backup.read();
    }

    void saveStatus() {
        store(copy -> copy.put(run().status()));
    }

    void end(String why) {

        store(copy -> copy.put(new Run.Status(notRun, Map.of(), notes, why, List.of(), trials.size(), extension)));
    }
}

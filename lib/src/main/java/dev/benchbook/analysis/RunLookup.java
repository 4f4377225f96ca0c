package dev.benchbook.analysis;

import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Warning;
import dev.benchbook.store.EmbeddedRun;
import dev.benchbook.store.RunDirectory;
import dev.benchbook.store.Store;
import dev.benchbook.text.Privacy;
import dev.benchbook.text.Spelling;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Finds a run by its name, in the folder of results or in a file. */
final class RunLookup {
    private RunLookup() {}

    static Run latest(String name) {
        String stored = storedName(name);
        List<String> ids = Store.current().ids(stored);
        Run latest = stored(stored, ids.getLast());
        return latest.status().ending() != null
                ? latest
                : ids.reversed().stream()
                        .filter(id -> isFinished(Store.current().run(stored, id)))
                        .findFirst()
                        .map(id -> latest.with(new Warning(
                                Warning.UNFINISHED,
                                null,
                                "An earlier run did finish. Results.load(\"" + stored + "\", \"" + id
                                        + "\") opens it.")))
                        .orElse(latest);
    }

    static Run stored(String name, String id) {
        String stored = storedName(name);
        List<String> ids = Store.current().ids(stored);
        Require.that(
                ids.contains(id), "\"" + name + "\" has no run " + id + ". It has: " + String.join(", ", ids) + ".");
        return Store.current().run(stored, id).read();
    }

    static Run inFile(Path file) {
        List<Run> runs = all(file);
        return last(file, runs);
    }

    static Run inFile(Path file, String name) {
        return last(file, shown(file, name));
    }

    static Run inFile(Path file, String name, String id) {
        List<Run> runs = shown(file, name);
        return runs.stream()
                .filter(run -> run.header().id().equals(id))
                .max(Comparator.comparingInt(run -> run.trials().size()))
                .orElseThrow(() -> new BenchbookException(file + " does not show the run " + id + ". It has: "
                        + runs.stream().map(RunLookup::nameAndId).distinct().collect(joining("; ")) + "."));
    }

    private static boolean isFinished(RunDirectory directory) {
        try {
            return directory.read().gaveFigures();
        } catch (BenchbookException e) {
            return false;
        }
    }

    private static Run last(Path file, List<Run> runs) {
        List<String> all = runs.stream().map(RunLookup::nameAndId).distinct().toList();
        if (all.size() > 1) {
            System.err.println("This is the last of " + all.size() + " runs in " + file.getFileName()
                    + ". For another, add its name and id: " + String.join("; ", all) + ".");
        }
        return runs.getLast();
    }

    private static String nameAndId(Run run) {
        return "\"" + run.definition().name() + "\", \"" + run.header().id() + "\"";
    }

    private static List<Run> shown(Path file, String name) {
        List<Run> runs = all(file);
        List<String> names = runs.stream().map(run -> run.definition().name()).toList();
        Require.that(
                Privacy.find(name, names).isPresent(),
                file + " shows no results of \"" + name + "\"." + Spelling.suggestion(name, names) + " It has: " + names
                        + ".");
        String found = Privacy.find(name, names).orElseThrow();
        return runs.stream()
                .filter(run -> run.definition().name().equals(found))
                .toList();
    }

    private static String storedName(String name) {
        Store store = Store.current();
        return Stream.of(Privacy.label(name), name)
                .filter(stored -> !store.ids(stored).isEmpty())
                .findFirst()
                .orElseThrow(() -> new BenchbookException("There are no results of \"" + name + "\" in the folder "
                        + store.root().getFileName() + " here." + Spelling.suggestion(name, store.names())
                        + " Results.list() shows what there is."));
    }

    private static List<Run> all(Path file) {
        List<Run> runs = EmbeddedRun.in(file);
        Require.that(
                !runs.isEmpty(),
                file
                        + " shows no results. Run its notebook, with the results as a cell's value, and save it. A report holds its runs if Benchbook 0.3 or later made it.");
        return runs;
    }
}

package dev.benchbook.publication;

import dev.benchbook.model.run.Run;
import dev.benchbook.report.Provenance;
import dev.benchbook.store.EmbeddedRun;
import dev.benchbook.store.Store;
import dev.benchbook.text.Resources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Internal. The run by which the overview judges an experiment's claims, and words for whose it is. */
public record LatestRun(Run run, String origin) {
    private static final String BUNDLED = "bundled with Benchbook";

    /** The library has its own copy of each bundled run, as rerunning a notebook replaces the one in it. */
    public static LatestRun of(String experiment, Path folder, String notebook) {
        Run bundled = EmbeddedRun.unpack(
                Resources.text(LatestRun.class, "runs/" + experiment),
                "A bundled run",
                "A bundled run is damaged. Install Benchbook again.");
        Path file = folder.resolve(notebook);
        Store store = new Store(folder.resolve("results"));
        List<LatestRun> others = Stream.concat(
                        store.runs(experiment, _ -> true).map(run -> new LatestRun(run, "in the folder results")),
                        (Files.exists(file) ? EmbeddedRun.inNotebook(file).stream() : Stream.<Run>empty())
                                .map(run -> new LatestRun(run, "saved in " + notebook)))
                .filter(other -> other.run.definition().name().equals(experiment))
                .map(other ->
                        other.run.header().id().equals(bundled.header().id()) && other.run.rounds() == bundled.rounds()
                                ? new LatestRun(bundled, BUNDLED)
                                : other)
                .sorted(Comparator.comparing(
                                (LatestRun other) -> other.run.header().started())
                        .reversed())
                .toList();
        LatestRun chosen = others.stream()
                .filter(other -> other.run.gaveFigures())
                .findFirst()
                .orElse(new LatestRun(bundled, BUNDLED));
        if (others.isEmpty() || others.getFirst().run.gaveFigures()) {
            return chosen;
        }
        Run passedOver = others.getFirst().run;
        return new LatestRun(
                chosen.run,
                chosen.origin + "; the rerun of " + Provenance.when(passedOver)
                        + (passedOver.status().ending() == null ? " did not finish" : " failed"));
    }
}

package dev.benchbook.report;

import static java.util.stream.Collectors.joining;

import dev.benchbook.display.TableBuilder;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.store.Store;
import java.util.List;
import tech.tablesaw.api.Table;

/** Internal. The table of stored runs. */
public final class RunList {
    private RunList() {}

    private record Entry(
            String name, String id, int trials, String status, String variants, String workload, String verdict) {}

    public static Table of(Store store) {
        List<Entry> entries = store.names().stream()
                .flatMap(name -> store.ids(name).stream().map(id -> entry(store, name, id)))
                .toList();
        return TableBuilder.of("Stored runs", entries)
                .text("name", Entry::name)
                .text("id", Entry::id)
                .whole("trials", Entry::trials)
                .text("status", Entry::status)
                .text("variants", Entry::variants)
                .text("workload", Entry::workload)
                .text("first verdict", Entry::verdict)
                .table();
    }

    private static Entry entry(Store store, String name, String id) {
        try {
            Run run = store.run(name, id).read();
            Comparisons comparisons = new Comparisons(run);
            List<Variant> variants = run.definition().variants();
            return new Entry(
                    name,
                    id,
                    run.trials().size(),
                    !run.damaged().isEmpty() ? "damaged" : run.status().ending() == null ? "unfinished" : "finished",
                    run.definition().describeLevels(),
                    variants.getFirst().workload().describe(),
                    comparisons.suites().stream()
                            .limit(1)
                            .map(suite -> new ComparisonText(comparisons.of(suite, null)).withCaveat())
                            .collect(joining()));
        } catch (BenchbookException e) {
            return new Entry(name, id, 0, String.valueOf(e.getMessage()), "", "", "");
        }
    }
}

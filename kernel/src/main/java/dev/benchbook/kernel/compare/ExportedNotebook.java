package dev.benchbook.kernel.compare;

import dev.benchbook.analysis.Results;
import dev.benchbook.display.TableExport;
import dev.benchbook.report.BriefReport;
import dev.benchbook.report.Provenance;
import dev.benchbook.text.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A notebook as Jupyter would have saved it after running this experiment. */
final class ExportedNotebook {
    private ExportedNotebook() {}

    static byte[] of(Results results, String java) throws IOException {
        String introduction = "# " + TableExport.markdownText(BriefReport.title(results.run())) + "\n\n"
                + TableExport.markdownText(Provenance.of(List.of(results.run())))
                + " To measure again, run the cells in the folder where `benchbook compare` ran.";
        List<Map<String, Object>> outputs = results.render().stream()
                .map(bundle ->
                        Map.of("output_type", "display_data", "data", bundle.data(), "metadata", bundle.metadata()))
                .toList();
        return Json.MAPPER
                .writerWithDefaultPrettyPrinter()
                .writeValueAsBytes(Map.of(
                        "nbformat",
                        4,
                        "nbformat_minor",
                        4,
                        "metadata",
                        Map.of(
                                "kernelspec",
                                        Map.of(
                                                "name",
                                                "benchbook",
                                                "display_name",
                                                "Benchbook (Java)",
                                                "language",
                                                "java"),
                                "language_info", Map.of("name", "java")),
                        "cells",
                        List.of(
                                Map.of("cell_type", "markdown", "metadata", Map.of(), "source", introduction),
                                code(1, java.strip(), List.of()),
                                code(2, "var results = experiment.run();\nresults", outputs))));
    }

    private static Map<String, Object> code(int count, String source, List<Map<String, Object>> outputs) {
        return Map.of(
                "cell_type",
                "code",
                "execution_count",
                count,
                "metadata",
                Map.of(),
                "source",
                source,
                "outputs",
                outputs);
    }
}

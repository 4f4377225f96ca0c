package dev.benchbook.kernel.magic;

import dev.benchbook.display.TextTable;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Resources;
import dev.benchbook.text.Spelling;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The cell library. In its file, a line {@code //// name | group | summary} starts each cell. */
final class ReadyCells {
    private ReadyCells() {}

    private record Ready(String name, String group, String summary, String code) {}

    private static List<Ready> all() {
        return Stream.of(Resources.text(ReadyCells.class, "cells.jsh").split("(?m)^//// "))
                .skip(1)
                .map(cell -> cell.split(" \\| |\n", 4))
                .map(parts -> new Ready(parts[0], parts[1], parts[2], parts[3].strip()))
                .toList();
    }

    static List<String> names() {
        return all().stream().map(Ready::name).toList();
    }

    static List<Magic> magics() {
        return List.of(
                new Magic(
                        "%cells",
                        "",
                        "Lists the ready cells.",
                        _ -> TextTable.of(
                                        "",
                                        List.of("to", "%cell", "what it does"),
                                        all().stream()
                                                .map(cell -> List.of(cell.group(), cell.name(), cell.summary()))
                                                .toList())
                                .render()),
                new Magic(
                        "%cell",
                        "NAME", "Replaces this line with a ready cell, to edit and run.", call -> {
                            Ready cell = all().stream()
                                    .filter(ready -> ready.name().equals(call.argument()))
                                    .findFirst()
                                    .orElseThrow(() -> new BenchbookException("There is no ready cell \""
                                            + call.argument() + "\"." + Spelling.suggestion(call.argument(), names())
                                            + " %cells lists them all."));
                            call.cell()
                                    .propose(
                                            Pattern.compile("(?m)^[ \\t]*%cell[ \\t]*" + Pattern.quote(cell.name())
                                                    + "[ \\t]*$"),
                                            "// " + cell.summary() + "\n" + cell.code());
                            return List.of();
                        }));
    }
}

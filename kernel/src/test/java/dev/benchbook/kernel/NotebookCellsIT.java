package dev.benchbook.kernel;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.testing.MachineTurn;
import dev.benchbook.testing.Traces;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The bundled notebooks at their smoke size. They share a kernel, since warming one up takes as long as such a run. */
@Tag("host")
class NotebookCellsIT extends MeasuringKernel {
    private static final Pattern METHOD = Pattern.compile("(?m)^\\w\\S* (\\w+\\(.*\\)) \\{");

    @BeforeAll
    static void askForSmokeRuns() {
        kernel.value("System.setProperty(\"benchbook.size\", \"smoke\");");
    }

    /** Declares the variables and these cells' methods anew without a value, so that no later notebook gets by on them. */
    private static void spoilTheDeclarations(List<String> cells) {
        String variables = kernel.value("%vars")
                .lines()
                .skip(1)
                .map(line -> line.strip().split(" +"))
                .filter(columns -> !columns[1].equals("Void"))
                .map(columns -> "Void " + columns[0] + ";")
                .collect(joining());
        String methods = cells.stream()
                .filter(cell -> !cell.startsWith("%%"))
                .flatMap(cell -> METHOD.matcher(cell).results())
                .map(method -> "void " + method.group(1) + " {}")
                .collect(joining());
        assertThat(variables).isNotEmpty();
        kernel.value(methods + variables);
    }

    @ParameterizedTest
    @MethodSource("dev.benchbook.kernel.NotebooksIT#forOneKernel")
    void eachRuns(String name) throws Exception {
        List<String> cells = NotebooksIT.code(name);
        try (AutoCloseable _ = MachineTurn.forCode(String.join("\n", cells))) {
            List<String> before = Traces.all();
            StringBuilder outputs = new StringBuilder();
            for (String cell : cells) {
                Kernel.Outcome outcome = kernel.run(cell);
                assertThat(outcome.status())
                        .as(name + ": " + outcome.traceback())
                        .isEqualTo("ok");
                outcome.published()
                        .forEach(message -> outputs.append(message.text("text"))
                                .append(message.content()
                                        .path("data")
                                        .path("text/plain")
                                        .asText()));
            }
            NotebooksIT.assertIsSmokeRun(outputs.toString());
            assertThat(outputs).doesNotContain("An administrator can run: echo");
            assertThat(Traces.all()).isEqualTo(before);
        }
        spoilTheDeclarations(cells);
    }
}

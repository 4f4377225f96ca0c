package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.kernel.message.Message;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The requests that JupyterLab's panel of variables sends. */
class VariablesIT extends SharedKernel {
    private static JsonNode debug(String command, Map<String, ?> arguments) {
        kernel.send(
                kernel.control,
                "debug_request",
                Map.of("type", "request", "seq", 1, "command", command, "arguments", arguments));
        return Kernel.next(kernel.control).content();
    }

    private static JsonNode variable(JsonNode reply, String name) {
        return reply.at("/body/variables")
                .valueStream()
                .filter(variable -> variable.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static JsonNode parts(JsonNode variable) {
        return debug(
                "variables",
                Map.of("variablesReference", variable.path("variablesReference").asInt()));
    }

    @Test
    void variablesAndTheirPartsAreListedWhileACellRunsAndNoCodeOfTheUsersIsCalled() {
        kernel.value(
                "record Point(int x) { public String toString() { for (;;) {} } } var points = List.of(new Point(4)); long count = 7;");
        Message running = kernel.start("System.out.println(\"ready\"); Thread.sleep(600_000);");
        kernel.awaitOutput("ready");
        JsonNode all = debug("inspectVariables", Map.of());
        assertThat(variable(all, "count").path("value").asText()).isEqualTo("7");
        assertThat(variable(all, "points").path("type").asText()).isEqualTo("List<Point>");
        assertThat(variable(parts(variable(parts(variable(all, "points")), "0")), "x")
                        .path("value")
                        .asText())
                .isEqualTo("4");
        kernel.interrupt();
        kernel.collect(running);
    }

    @Test
    void aTableIsRenderedAsOne() {
        kernel.value("var table = Table.create(StringColumn.create(\"s\", \"<b>\"));");
        assertThat(debug("richInspectVariables", Map.of("variableName", "table"))
                        .at("/body/data/text~1html")
                        .asText())
                .contains("<table", "&lt;b&gt;");
        assertThat(debug("richInspectVariables", Map.of("variableName", "gone"))
                        .path("success")
                        .asBoolean())
                .isFalse();
    }

    @Test
    void noBreakpointIsAccepted() {
        assertThat(debug("setBreakpoints", Map.of("breakpoints", List.of(Map.of("line", 1))))
                        .at("/body/breakpoints")
                        .toString())
                .isEqualTo("[]");
        assertThat(debug("next", Map.of()).path("message").asText()).contains("cannot pause");
    }
}

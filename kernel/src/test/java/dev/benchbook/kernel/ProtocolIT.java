package dev.benchbook.kernel;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.benchbook.kernel.message.Codec;
import dev.benchbook.kernel.message.ConnectionFile;
import dev.benchbook.kernel.message.Message;
import dev.benchbook.kernel.transport.Channel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProtocolIT extends SharedKernel {
    @Test
    void badMessagesAreDroppedAndTheKernelLives() {
        Map<String, String> mark = Map.of("code", "System.setProperty(\"ran\", \"yes\");");
        Codec stranger =
                new ConnectionFile(new ObjectMapper().createObjectNode().put("key", "other")).codec();
        new Channel(kernel.sockets.get("shell"), stranger).send(stranger.answer(null, "execute_request", mark));
        for (String channel : List.of("shell", "control", "stdin")) {
            kernel.sockets.get(channel).send("junk");
            kernel.sockets.get(channel).sendMore("<IDS|MSG>");
            kernel.sockets.get(channel).send("short");
        }
        kernel.send(kernel.shell, "no_such_request", mark);
        assertThat(kernel.value("System.getProperty(\"ran\", \"no\")")).isEqualTo("no");
    }

    @Test
    void aReplayedRequestRunsOnce() {
        kernel.value("int runs = 0;");
        Message request = kernel.start("runs++;");
        kernel.collect(request);
        kernel.shell.send(request);
        assertThat(kernel.value("runs")).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"execute", "complete", "inspect", "is_complete", "history", "comm_info", "kernel_info"})
    void aRequestWithOddFieldsGetsItsReplyAndIdle(String type) {
        assertThat(kernel.ask(type, Map.of("code", List.of(), "cursor_pos", 99, "n", -1))
                        .status())
                .isIn("ok", "complete");
    }

    @Test
    void heartbeatAndControlAnswerWhileACellRuns() {
        Message busy = kernel.start("System.out.println(\"ready\"); while (true) {}");
        kernel.awaitOutput("ready");
        kernel.sockets.get("hb").send("ping");
        assertThat(kernel.sockets.get("hb").recvStr()).isEqualTo("ping");
        kernel.send(kernel.control, "kernel_info_request", Map.of());
        assertThat(Kernel.next(kernel.control).text("implementation")).isEqualTo("benchbook");
        kernel.interrupt();
        assertThat(kernel.collect(busy).status()).isEqualTo("error");
    }

    @ParameterizedTest
    @CsvSource({"true, aborted", "false, ok"})
    void anErrorAbortsTheQueueIfAsked(boolean stop, String status) {
        Message failing = kernel.send(
                kernel.shell,
                "execute_request",
                Map.of("code", "Thread.sleep(300); throw new Error();", "stop_on_error", stop));
        Message queued = kernel.start("1");
        kernel.collect(failing);
        assertThat(kernel.collect(queued).status()).isEqualTo(status);
        assertThat(kernel.value("2")).isEqualTo("2");
    }

    @Test
    void aSilentCellPublishesNothingAndAnswersExpressions() {
        int before = kernel.run("1").reply().path("execution_count").asInt();
        Kernel.Outcome outcome = kernel.ask(
                "execute",
                Map.of(
                        "code",
                        "int z = 6; System.out.print(z); z",
                        "silent",
                        true,
                        "user_expressions",
                        Map.of("good", "z * 7", "bad", "nothing")));
        assertThat(outcome.published()).allMatch(message -> message.type().equals("status"));
        assertThat(outcome.reply().path("execution_count").asInt()).isEqualTo(before);
        assertThat(outcome.reply().at("/user_expressions/good/data/text~1plain").asText())
                .isEqualTo("42");
        assertThat(outcome.reply().at("/user_expressions/bad/status").asText()).isEqualTo("error");
    }

    @Test
    void standardInputIsAPrompt() {
        Message request = kernel.start("IO.readln(\"Name? \") + \"!\"");
        assertThat(Kernel.next(kernel.stdin).type()).isEqualTo("input_request");
        kernel.send(kernel.stdin, "input_reply", Map.of("value", "Zoë"));
        assertThat(kernel.collect(request).result("text/plain")).isEqualTo("Zoë!");
        assertThat(kernel.ask("execute", Map.of("code", "System.in.read()", "allow_stdin", false))
                        .traceback())
                .contains("nobody is there");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /*😀😀*/ Math.ab                      | /*😀😀*/ Math.abs(               | function
            var fresh = "a"; fresh.toUpp          | var fresh = "a"; fresh.toUpperCase( | function
            int f() { return 1; } ArrayDe         | int f() { return 1; } ArrayDeque | class
            int counter = 1; coun                 | int counter = 1; counter         | variable
            %mav                                  | %maven                           | magic
            %load kernel.l                        | %load kernel.log                 | path
            import tech.tablesaw.agg              | import tech.tablesaw.aggregate.  | module
            """)
    void completionGivesTextAndType(String code, String completed, String type) {
        await().untilAsserted(
                        () -> { // package names are indexed in the background
                            JsonNode reply = kernel.ask(
                                            "complete",
                                            Map.of("code", code, "cursor_pos", code.codePointCount(0, code.length())))
                                    .reply();
                            String kept = code.substring(
                                    0,
                                    code.offsetByCodePoints(
                                            0, reply.path("cursor_start").asInt()));
                            assertThat(kept + reply.at("/matches/0").asText()).isEqualTo(completed);
                            assertThat(reply.at("/metadata/_jupyter_types_experimental/0/type")
                                            .asText())
                                    .isEqualTo(type);
                        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Math.abs(§                  | Returns the absolute value of an int value
            Math.a§bs(1)                | Parameter a: the argument
            int y = 1; Math.max(y, 2§)  | Returns the greater of two
            param(§                     | The whole number given by benchbook run -p name=value
            Size.QUICK.pi§ck            | The one of the three values
            Displayable§                | renders its own notebook output
            Experi§ment.of("x")         | dev.benchbook.experiment.Experiment
            display(Pgb§ench.tpcb())    | The real pgbench as a workload
            %ma§ven                     | Maven settings
            """)
    void inspectionGivesReadableJavadoc(String marked, String expected) {
        assumeTrue(
                !marked.contains("Math") || Files.exists(Path.of(System.getProperty("java.home"), "lib/src.zip")),
                "this JDK has no sources");
        String text = kernel.ask("inspect", Map.of("code", marked.replace("§", ""), "cursor_pos", marked.indexOf('§')))
                .reply()
                .at("/data/text~1plain")
                .asText();
        assertThat(text.replaceAll("\\s+", " ")).contains(expected).doesNotContain("{@", "<p>", "@param");
    }

    @Test
    void shutdownEndsABusyKernel() throws IOException, InterruptedException {
        try (Kernel own = new Kernel(folder)) {
            own.start("System.out.println(\"ready\"); while (\"exit\" != null) {}");
            own.awaitOutput("ready");
            own.send(own.control, "shutdown_request", Map.of("restart", true));
            assertThat(Kernel.next(own.control).flag("restart", false)).isTrue();
            assertThat(own.process.waitFor(ofSeconds(60))).isTrue();
        }
    }
}

package dev.benchbook.kernel;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.kernel.message.Message;
import dev.benchbook.kernel.shell.output.CellExecution;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutputIT extends SharedKernel {
    @Test
    void aFloodArrivesWholeInFewMessages() {
        Kernel.Outcome flood = kernel.run("for (int i = 0; i < 200000; i++) System.out.println(i);");
        assertThat(flood.stream("stdout"))
                .isEqualTo(IntStream.range(0, 200_000).mapToObj(i -> i + "\n").collect(joining()));
        assertThat(flood.all("stream")).hasSizeLessThan(2000);
    }

    @Test
    void streamsAndDisplaysKeepTheirOrder() {
        Kernel.Outcome outcome =
                kernel.run("System.out.print(1); System.err.print(2); display(3); System.out.print(4); 5");
        assertThat(outcome.published().stream()
                        .map(m -> m.text("text")
                                + m.content().path("data").path("text/plain").asText())
                        .collect(joining()))
                .isEqualTo("12345");
    }

    @Test
    void aCharacterSplitOverFlushesStaysWhole() {
        assertThat(kernel
                        .run(
                                "for (byte b : \"12 µs ±3 😀\".getBytes(\"UTF-8\")) { System.out.write(b); System.out.flush(); }")
                        .stream("stdout"))
                .isEqualTo("12 µs ±3 😀");
    }

    @Test
    void aThreadsOutputStaysWithItsCell() {
        Message first = kernel.start(
                "var go = new Semaphore(0); var t = new Thread(() -> { go.acquireUninterruptibly(); System.out.print(\"late\"); }); t.start();");
        kernel.collect(first);
        Message second = kernel.start("go.release(); t.join(); Thread.sleep(500);");
        assertThat(kernel.awaitOutput("late").parent()).isEqualTo(first.header());
        kernel.collect(second);
    }

    @Test
    void aParallelStreamPrintsInItsOwnCellEachTime() {
        for (int i = 0; i < 2; i++) {
            assertThat(kernel
                            .run(
                                    "IntStream.range(0, 50).parallel().forEach(i -> { java.util.concurrent.locks.LockSupport.parkNanos(1000000); System.out.print('x'); });")
                            .stream("stdout"))
                    .hasSize(50);
        }
    }

    @Test
    void endlessOutputIsCutWithANotice() {
        Kernel.Outcome outcome = kernel.run("for (int i = 0; i < 40000; i++) System.out.print(\"x\".repeat(1000)); 1");
        assertThat(outcome.stream("stdout")).hasSize(CellExecution.OUTPUT_LIMIT);
        assertThat(outcome.stream("stderr")).contains("limit of 16 MB");
        assertThat(outcome.result("text/plain")).isEqualTo("1");
    }

    @Test
    void aHugeTableIsShortenedAndItsTextStaysText() {
        String html = kernel.run("Table.create(\"<b>\", IntColumn.indexColumn(\"<script>\", 1_000_000, 0))")
                .result("text/html");
        assertThat(html)
                .contains("&lt;script&gt;", "&lt;b&gt;", "999999", "1,000,000 rows")
                .hasSizeLessThan(5000);
    }

    @Test
    void aDisplayIsUpdatedInPlaceAndCleared() {
        Kernel.Outcome outcome = kernel.run("var shown = display(1); shown.update(2); clearOutput(true);");
        JsonNode update = outcome.all("update_display_data").findFirst().orElseThrow();
        assertThat(update.path("transient"))
                .isEqualTo(outcome.all("display_data").findFirst().orElseThrow().path("transient"));
        assertThat(update.path("data").path("text/plain").asText()).isEqualTo("2");
        assertThat(outcome.all("clear_output")).hasSize(1);
    }
}

package dev.benchbook.kernel;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.analysis.Results;
import dev.benchbook.store.EmbeddedRun;
import dev.benchbook.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class ReportIT {
    @TempDir
    Path folder;

    private Terminal.Result report(String markdown, String output) throws IOException {
        Map<String, ?> cell = Map.of(
                "cell_type",
                "markdown",
                "metadata",
                Map.of(),
                "source",
                markdown,
                "attachments",
                Map.of("my image.png", Map.of("image/png", "AAAA\nBBBB")));
        Files.writeString(
                folder.resolve("n.ipynb"),
                Json.write(Map.of("nbformat", 4, "nbformat_minor", 4, "metadata", Map.of(), "cells", List.of(cell))));
        return new Terminal(folder, Map.of()).run(Installed.command(), "report", "n.ipynb", "-o", output);
    }

    @Test
    void aPastedPictureIsShownAndAMissingOneIsNamed() throws IOException {
        assertThat(report(
                                "![a](attachment:my%20image.png) ![b](<attachment:my image.png> \"title\") ![lost](attachment:gone.png)",
                                "n.html")
                        .ok())
                .contains("missing");
        Document page = Jsoup.parse(folder.resolve("n.html"));
        assertThat(page.select("main img").eachAttr("src"))
                .containsExactly("data:image/png;base64,AAAABBBB", "data:image/png;base64,AAAABBBB");
        assertThat(page.text()).contains("[picture: lost]");
    }

    @Test
    void everyLinkToAHeadingFindsIt() throws IOException {
        report("# The title\n[up](#The-title) [down](#The-method) [odd](#Größe)\n## The method\n## Größe", "n.html")
                .ok();
        Document page = Jsoup.parse(folder.resolve("n.html"));
        assertThat(page.select("a[href^=#]").eachAttr("href"))
                .hasSize(5)
                .allMatch(link -> page.getElementById(link.substring(1)) != null);
    }

    @Test
    void aFileOfAnotherFormatIsNotWritten() throws IOException {
        Path other = Files.writeString(folder.resolve("other.ipynb"), "work");
        assertThat(report("text", "other.ipynb").output()).contains("Name an .html file");
        assertThat(other).hasContent("work");
        assertThat(report("text", "n.pdf").status()).isOne();
        assertThat(folder.resolve("n.pdf")).doesNotExist();
    }

    @Test
    void formulasAreDrawnAndCodeIsLeftAlone() throws IOException {
        report("Half is $\\frac{a}{2} < b$, and `$HOME$` is code.\n\n$$\\sqrt{x}$$", "n.html")
                .ok();
        Document page = Jsoup.parse(folder.resolve("n.html"));
        assertThat(page.select("math[display=inline] mfrac").text()).isEqualTo("a2");
        assertThat(page.select("math[display=block] msqrt").text()).isEqualTo("x");
        assertThat(page.select("main").text()).contains("<", "$HOME$").doesNotContain("\\frac");
    }

    private Document outputs(Map<?, ?>... data) throws IOException {
        List<?> outputs = Stream.of(data)
                .map(one -> Map.of("output_type", "display_data", "data", one, "metadata", Map.of()))
                .toList();
        Files.write(folder.resolve("my chart.png"), new byte[] {1, 2, 3});
        List<?> cells = List.of(
                Map.of(
                        "cell_type",
                        "markdown",
                        "metadata",
                        Map.of(),
                        "source",
                        "![a](my%20chart.png) ![b](<my chart.png>)"),
                Map.of(
                        "cell_type",
                        "code",
                        "metadata",
                        Map.of(),
                        "execution_count",
                        1,
                        "source",
                        "x",
                        "outputs",
                        outputs));
        Files.writeString(
                folder.resolve("n.ipynb"),
                Json.write(Map.of("nbformat", 4, "nbformat_minor", 4, "metadata", Map.of(), "cells", cells)));
        new Terminal(folder, Map.of())
                .run(Installed.command(), "report", "n.ipynb")
                .ok();
        return Jsoup.parse(folder.resolve("n.html"));
    }

    @Test
    void aReportHoldsItsRunsAndEveryKindOfOutput() throws IOException {
        Results sent = Results.read(Installed.bundled("00-first-experiment.ipynb"));
        Document page = outputs(
                sent.render().getLast().data(),
                Map.of("image/jpeg", "BBBB", "text/plain", "[1, 2]"),
                Map.of("text/latex", "\\sqrt{x}"),
                Map.of("text/latex", "$\\sqrt{y}$"));
        assertThat(page.select("main img").eachAttr("src"))
                .containsExactly(
                        "data:image/png;base64,AQID", "data:image/png;base64,AQID", "data:image/jpeg;base64,BBBB");
        assertThat(page.select("msqrt").eachText()).containsExactly("x", "y");
        assertThat(page.select("script")).isEmpty();

        sent.save(folder.resolve("sent.csv"));
        assertThat(page.select("a[download]").eachAttr("href"))
                .hasSize(2)
                .containsOnly("data:text/csv;charset=utf-8;base64,"
                        + Base64.getEncoder().encodeToString(Files.readAllBytes(folder.resolve("sent.csv"))));
        String html = Files.readString(folder.resolve("n.html"));
        Path mailed = Files.writeString(folder.resolve("attachment"), html.replace("\n", "\r\n"), UTF_16);
        assertThat(EmbeddedRun.json(Results.read(mailed).run())).isEqualTo(EmbeddedRun.json(sent.run()));
        Files.writeString(mailed, html.replace("-run=\"H4sI", "-run=\"AAAA"));
        assertThatThrownBy(() -> Results.read(mailed)).hasMessageContaining("is damaged");
        Files.writeString(mailed, html.substring(0, html.indexOf("<tr data-benchbook-run")));
        assertThatThrownBy(() -> Results.read(mailed)).hasMessageContaining("is cut short");
    }

    @Test
    void aNotebookWithoutOutputsGetsNoReportAndIsToldWhereTheyAre() throws IOException {
        Map<String, ?> cell = Map.of(
                "cell_type", "code", "metadata", Map.of(), "source", "1", "outputs", List.of(), "execution_count", 1);
        Files.writeString(
                folder.resolve("n.ipynb"),
                Json.write(Map.of("nbformat", 4, "nbformat_minor", 4, "metadata", Map.of(), "cells", List.of(cell))));
        Files.createFile(folder.resolve("n.out.ipynb"));
        Terminal.Result result = new Terminal(folder, Map.of()).run(Installed.command(), "report", "n.ipynb");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.toString()).contains("Name n.out.ipynb");
        assertThat(folder.resolve("n.html")).doesNotExist();
    }
}

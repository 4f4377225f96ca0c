package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
}

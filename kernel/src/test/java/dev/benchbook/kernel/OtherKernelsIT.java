package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cells as they are written for IJava and JJava. */
class OtherKernelsIT extends SharedKernel {
    private static JsonNode displayed(String code) {
        Kernel.Outcome outcome = kernel.run(code);
        assertThat(outcome.status()).as(outcome.traceback()).isEqualTo("ok");
        return outcome.all("display_data").findFirst().orElseThrow().path("data");
    }

    @Test
    void printfPrints() {
        assertThat(kernel.run("printf(\"%d of %s%n\", 3, \"x\");").stream("stdout"))
                .isEqualTo("3 of x\n");
    }

    @Test
    void aValueIsShownAsTheNamedType() {
        assertThat(displayed("display(\"<b>x</b>\", \"text/html\");")
                        .path("text/html")
                        .asText())
                .isEqualTo("<b>x</b>");
        assertThat(displayed("display(render(\"# x\", \"text/markdown\"));")
                        .path("text/markdown")
                        .asText())
                .isEqualTo("# x");
        assertThat(displayed("display(\"{\\\"a\\\": 1}\", \"application/json\");")
                        .at("/application~1json/a")
                        .asInt())
                .isEqualTo(1);
        assertThat(kernel.run("render(\"$x$\", \"text/latex\")").result("text/latex"))
                .isEqualTo("$x$");
        assertThat(kernel.run("display(1, \"html\");").traceback()).contains("is not a media type");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"String id = display(1);", "var id = display(1);", "String id = display(\"1\", \"text/html\");"})
    void aDisplayIsUpdatedByItsId(String first) {
        JsonNode shown = kernel.run(first).all("display_data").findFirst().orElseThrow();
        JsonNode update = kernel.run("updateDisplay(id, \"<i>2</i>\", \"text/html\");")
                .all("update_display_data")
                .findFirst()
                .orElseThrow();
        assertThat(update.at("/transient/display_id").asText())
                .isNotEmpty()
                .isEqualTo(shown.at("/transient/display_id").asText());
        assertThat(update.at("/data/text~1html").asText()).isEqualTo("<i>2</i>");
    }

    @Test
    void anImageIsAPicture() throws IOException {
        String png = kernel.run(
                        "var image = new java.awt.image.BufferedImage(3, 2, 1); image.setRGB(2, 1, 0x123456); image")
                .result("image/png");
        assertThat(javax.imageio.ImageIO.read(
                                new ByteArrayInputStream(Base64.getDecoder().decode(png)))
                        .getRGB(2, 1))
                .isEqualTo(0xff123456);
    }
}

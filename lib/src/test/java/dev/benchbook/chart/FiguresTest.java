package dev.benchbook.chart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.InstantColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

/** Charts as a paper needs them, and charts of more than a screen holds easily. */
class FiguresTest {
    private static Table curves(int count) {
        return Table.create(
                IntColumn.create("x", IntStream.range(0, 3 * count).map(i -> 10 * (1 + i % 3))),
                IntColumn.create("y", IntStream.range(0, 3 * count).map(i -> 100 + i)),
                StringColumn.create("g", IntStream.range(0, 3 * count).mapToObj(i -> "curve " + i / 3)));
    }

    private static String svg(Chart chart) {
        return chart.render().getFirst().data().get("image/svg+xml");
    }

    private static List<Panel.Axes> axes(Chart chart) {
        return chart.panels().stream()
                .filter(Panel.Axes.class::isInstance)
                .map(Panel.Axes.class::cast)
                .toList();
    }

    @Test
    void aFigureHasTheSizeThatWasAskedFor(@TempDir Path folder) throws IOException {
        Chart chart = Charts.line(curves(2), "x", "y", "g")
                .size(240, 160)
                .font("serif", 8)
                .title("kept");
        assertThat(svg(chart))
                .contains(" width=\"240\"", " height=\"160\"", "viewBox=\"0 0 360 240\"", "serif")
                .doesNotContain("sans-serif");
        chart.save(folder.resolve("c.pdf"));
        try (PDDocument pdf = Loader.loadPDF(folder.resolve("c.pdf").toFile())) {
            assertThat(pdf.getPage(0).getMediaBox().toString()).isEqualTo("[0.0,0.0,240.0,160.0]");
            BufferedImage page = new PDFRenderer(pdf).renderImage(0, 4);
            assertThat(page.getRGB(0, 0, 960, 640, null, 0, 960))
                    .as("the curves")
                    .contains(new Palette(List.of("curve 0", "curve 1"))
                            .colour("curve 1")
                            .getRGB());
        }
    }

    @Test
    void whatCannotBeDrawnIsRefusedWithARemedy() {
        Chart chart = Charts.line(curves(2), "x", "y", "g");
        assertThatThrownBy(() -> chart.size(8, 6)).hasMessageContaining("in points");
        assertThatThrownBy(() -> svg(chart.size(120, 200))).hasMessageContaining("smaller font");
        assertThatThrownBy(() -> chart.font("No Such", 9)).hasMessageContaining("choose Serif");
        assertThatThrownBy(() -> chart.legend("middle")).hasMessageContaining("top left");
        assertThatThrownBy(() -> chart.yRange(2, 1)).hasMessageContaining("lower end first");
        assertThatThrownBy(() -> svg(Charts.sweep(
                                Table.create(IntColumn.create("x", 1, 2, 4), IntColumn.create("y", 1, 2, 3)),
                                "x",
                                "y",
                                "")
                        .xRange(0, 8)))
                .hasMessageContaining("linearX()");
    }

    @Test
    void aRangeMovesTheData() {
        Chart chart = Charts.line(curves(1), "x", "y");
        assertThat(svg(chart.yRange(0, 1000))).isNotEqualTo(svg(chart));
        assertThat(axes(chart.yRange(0, 1000).axes("a", "b").logX()).getFirst().y())
                .isEqualTo(new Panel.Axis("b", Panel.Scale.LINEAR, 0, 1000));
    }

    @Test
    void aSweepIsLogarithmicOnlyWhereItsValuesGrowByFactors() {
        Panel.Axes even = axes(Charts.sweep(curves(2), "x", "y", "g")).getFirst();
        assertThat(List.of(even.x().scale(), even.y().scale())).containsOnly(Panel.Scale.LINEAR);
        assertThat(even.title()).doesNotContain("95%");
        Chart doubling = Charts.sweep(
                Table.create(IntColumn.create("x", 1, 4, 16), IntColumn.create("y", 1, 9, 80)), "x", "y", "");
        assertThat(List.of(
                        axes(doubling).getFirst().x().scale(),
                        axes(doubling).getFirst().y().scale()))
                .containsOnly(Panel.Scale.LOG);
        assertThat(axes(doubling.linearY()).getFirst().y().scale()).isEqualTo(Panel.Scale.LINEAR);
    }

    @Test
    void everySeriesHasItsOwnColourAndItsPlaceInTheLegend() {
        Palette palette = new Palette(curves(60).stringColumn("g").asList());
        assertThat(curves(60).stringColumn("g").asSet().stream().map(palette::colour))
                .doesNotHaveDuplicates();
        Table sixteen = curves(16);
        assertThat(AxesPlot.legendNames(
                        axes(Charts.line(sixteen, "x", "y", "g")).getFirst(), ChartStyle.SCREEN))
                .hasSize(16);
        assertThat(AxesPlot.legendNames(
                        axes(Charts.line(sixteen, "x", "y", "g")).getFirst(), ChartStyle.SCREEN.withLegend("none")))
                .isEmpty();
    }

    @Test
    void longNamesStayApart() {
        String form = "transparent huge pages, shared_buffers=%s, max_connections=%d, synchronous_commit=off";
        List<String> names =
                List.of(form.formatted("1GB", 100), form.formatted("1GB", 400), form.formatted("8GB", 100), "short");
        assertThat(ShortNames.of(names, 34).values())
                .doesNotHaveDuplicates()
                .contains("short")
                .allMatch(name -> name.length() <= 34);
        assertThat(ShortNames.of(names, 34).get(names.get(1))).contains("1GB", "400");
        assertThat(ShortNames.of(List.of("a".repeat(40) + 1 + "a".repeat(40), "a".repeat(40) + 2 + "a".repeat(40)), 20)
                        .values())
                .doesNotHaveDuplicates();
    }

    @Test
    void aTimelineOfThousandsOfTrialsIsDrawnAsDots() {
        Table table = Table.create(
                IntColumn.create("second", IntStream.range(0, 6000).map(i -> i % 3)),
                IntColumn.indexColumn("tps", 6000, 1));
        Chart chart = Charts.timeline(table, "second", "", "tps");
        assertThat(axes(chart).getFirst().marks().getLast().y()).hasSize(6000);
        assertThat(svg(chart)).doesNotContain("nothing to draw");
    }

    @Test
    void datesAreLabelledAsDates() {
        ChartData data = new ChartData(Table.create(
                DateColumn.create("day", LocalDate.of(2024, 2, 28), LocalDate.of(2024, 2, 29)),
                InstantColumn.create(
                        "at", Instant.parse("2024-02-29T10:00:00Z"), Instant.parse("2024-02-29T10:20:30Z")),
                DoubleColumn.create("y", 1, 2)));
        assertThat(List.of("day", "at").stream().map(name -> {
                    double[] values = data.numbers(name);
                    AxisScale scale =
                            AxisScale.of(data.axis(name).scale(), () -> List.of(values[0], values[1]).stream());
                    return scale.label(scale.position(values[0]));
                }))
                .containsExactly("2024-02-28", "10:00");
        assertThat(Stream.of("day", "at").map(name -> svg(Charts.line(data.table(), name, "y"))))
                .as("an upright grid line")
                .allMatch(
                        Pattern.compile("M([\\d.]+) 8 L\\1 8 L\\1 [^>]*rgb.235").asPredicate());
    }

    @Test
    void oneValueAGroupPromisesNoInterval() {
        assertThat(Charts.trials(curves(2), "y", "g").toString()).contains("geometric mean with its 95% interval");
        assertThat(Charts.trials(curves(2).rows(0, 3), "y", "g").toString()).doesNotContain("interval");
    }
}

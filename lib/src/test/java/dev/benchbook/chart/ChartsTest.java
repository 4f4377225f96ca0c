package dev.benchbook.chart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.display.Rendering;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.plotly.api.BoxPlot;
import tech.tablesaw.plotly.api.Histogram;
import tech.tablesaw.plotly.api.HorizontalBarPlot;
import tech.tablesaw.plotly.api.LinePlot;
import tech.tablesaw.plotly.api.PiePlot;
import tech.tablesaw.plotly.api.ScatterPlot;
import tech.tablesaw.plotly.api.VerticalBarPlot;

class ChartsTest {
    private static final Table TABLE = Table.create(
            "t",
            DoubleColumn.create("x", 1, 2, 4, 1, 2, 4),
            DoubleColumn.create("y", 10, 30, Double.NaN, 200, 300, 5000),
            StringColumn.create("g", "first", "first", "first", "second", "second", "second"));

    private static String svg(Object value) {
        return Rendering.of(value).getFirst().data().get("image/svg+xml");
    }

    static Stream<Function<Table, Chart>> kinds() {
        return Stream.of(
                t -> Charts.line(t, "x", "y", "g"),
                t -> Charts.scatter(t, "x", "y", "g").logY(),
                t -> Charts.sweep(t, "x", "y", "g"),
                t -> Charts.timeline(t, "x", "g", "y", "x,y"),
                t -> Charts.percentiles(t, "x", "y", "g"),
                t -> Charts.trials(t, "y", "g"),
                t -> Charts.bar(t, "g", "y"),
                t -> Charts.box(t, "y", "g"),
                t -> Charts.heatMap(t, "x", "g", "y"));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void everyKindDrawsWithGapsWithOneRowAndWithNone(Function<Table, Chart> kind) {
        assertThat(kind.apply(TABLE).render().getFirst().data())
                .containsOnlyKeys("image/svg+xml", "image/png", "text/plain");
        assertThat(svg(kind.apply(TABLE)))
                .doesNotContain("<script", "NaN", "nothing to draw")
                .isNotEqualTo(svg(kind.apply(TABLE.first(1))));
        assertThat(svg(kind.apply(TABLE.first(1)))).doesNotContain("nothing to draw");
        assertThat(svg(kind.apply(TABLE.emptyCopy()))).startsWith("<svg");
    }

    @Test
    void ticksAreRoundEvenIfThereAreOnlyTwoValues() {
        Table two = Table.create(DoubleColumn.create("x", 0, 1.604562), DoubleColumn.create("y", 3.14159, 47.1234));
        // Grid lines at 0, 0.2 and so on to 1.6, and at 10, 20, 30 and 40.
        assertThat(svg(Charts.scatter(two, "x", "y")).split("rgb.235,235,235")).hasSize(9 + 4 + 1);
    }

    @Test
    void aWrongColumnIsNamed() {
        assertThatThrownBy(() -> Charts.line(TABLE, "x", "why"))
                .hasMessageContaining("no column \"why\"")
                .hasMessageContaining("x, y, g");
        assertThatThrownBy(() -> Charts.line(TABLE, "g", "y")).hasMessageContaining("Name one of numbers");
    }

    @Test
    void aNameKeepsItsColour() {
        int colour = new Palette(List.of("kept 1", "kept 2", "kept 3")).number("kept 3");
        assertThat(new Palette(List.of("kept 3")).number("kept 3")).isEqualTo(colour);
        Palette mixed = new Palette(List.of("new 1", "new 2", "new 3", "kept 3"));
        assertThat(Stream.of("new 1", "new 2", "new 3", "kept 3").map(mixed::number))
                .doesNotHaveDuplicates()
                .endsWith(colour);
    }

    @Test
    void aMillionPointsStaySmallAndKeepTheirSpike() {
        double[] x = IntStream.range(0, 1_000_000).asDoubleStream().toArray();
        double[] y = new Random(1).doubles(x.length).toArray();
        y[654_321] = 9;
        assertThat(Downsampling.keep(x, y, false)).contains(654_321).hasSizeLessThan(2000);
        assertThat(Downsampling.keep(x, y, true)).contains(654_321);
        assertThat(svg(Charts.scatter(Table.create(DoubleColumn.create("x", x), DoubleColumn.create("y", y)), "x", "y"))
                        .length())
                .isLessThan(400_000);
    }

    @Test
    void chartsAreSavedByTheirEnding(@TempDir Path folder) throws IOException {
        Chart chart = Charts.histogram(TABLE, "y");
        chart.save(folder.resolve("c.png"));
        chart.save(folder.resolve("c.svg"));
        assertThat(ImageIO.read(folder.resolve("c.png").toFile()).getWidth()).isEqualTo(1440);
        assertThat(folder.resolve("c.svg")).content().contains("Distribution of y");
        assertThatThrownBy(() -> chart.save(folder.resolve("c.gif"))).hasMessageContaining(".svg or .png");
    }

    @Test
    void tablesawsFiguresDrawInline() {
        Table whole = TABLE.dropRowsWithMissingValues();
        assertThat(List.of(
                        LinePlot.create("Title", whole, "x", "y"),
                        ScatterPlot.create("Title", whole, "x", "y", "g"),
                        VerticalBarPlot.create("Title", whole, "g", "y"),
                        HorizontalBarPlot.create("Title", whole, "g", "y"),
                        BoxPlot.create("Title", whole, "g", "y"),
                        Histogram.create("Title", whole, "y")))
                .allSatisfy(
                        figure -> assertThat(svg(figure)).contains(">Title<").doesNotContain("nothing to draw"));
        assertThat(Rendering.of(PiePlot.create("Title", whole, "g", "y"))
                        .getFirst()
                        .text())
                .contains("pie", "cannot be shown");
    }

    @ParameterizedTest
    @ValueSource(doubles = {1.1, 5, 900})
    void aForestsLabelsEachHaveTheirRowWhateverTheScale(double most) {
        Table table = Table.create(
                StringColumn.create("l", "one", "two"),
                DoubleColumn.create("ratio", 0.9, most),
                DoubleColumn.create("low", 0.8, 1),
                DoubleColumn.create("high", 1, 2 * most));
        assertThat(Pattern.compile("y=\"([\\d.]+)\"\\s*>(one|two)<")
                        .matcher(svg(Charts.forest(table, "l")))
                        .results()
                        .map(label -> label.group(1)))
                .hasSize(2)
                .doesNotHaveDuplicates();
    }
}

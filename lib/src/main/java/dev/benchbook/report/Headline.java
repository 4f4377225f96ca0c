package dev.benchbook.report;

import static java.util.stream.Collectors.joining;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Template;
import dev.benchbook.display.TextTable;
import dev.benchbook.inference.Judgement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Internal. A sentence at the top of a result, in the colour of its verdict. */
public record Headline(String text, String colour, boolean bold) {
    public static final String GREEN = "#009E73";
    public static final String RED = "#D55E00";
    static final String BLUE = "#0072B2";
    public static final String AMBER = "#E69F00";
    public static final String GREY = "#999999";

    public static Headline of(Judgement comparison) {
        boolean ran = comparison.verdict() != Verdict.NOT_RUN;
        return new Headline(new ComparisonText(comparison).sentence() + (ran ? "." : ""), colour(comparison), ran);
    }

    public static String colour(Judgement comparison) {
        return switch (comparison.verdict()) {
            case FASTER -> GREEN;
            case SLOWER -> RED;
            case EQUIVALENT -> BLUE;
            case INVALID -> AMBER;
            case INCONCLUSIVE, NOT_RUN -> GREY;
        };
    }

    public static Bundle render(List<Headline> headlines, String context, List<Caveat> caveats) {
        return render(headlines, List.of(), context, caveats);
    }

    /** The tables come straight after the headlines. */
    public static Bundle render(
            List<Headline> headlines, List<TextTable> tables, String context, List<Caveat> caveats) {
        return Bundle.html(
                Template.fill(
                        "verdicts",
                        Map.of(
                                "verdicts",
                                headlines.stream()
                                        .map(line -> Map.of(
                                                "text", line.text(), "colour", line.colour(), "bold", line.bold()))
                                        .toList(),
                                "tables",
                                tables.stream().map(TextTable::html).toList(),
                                "context",
                                context,
                                "caveats",
                                caveats.stream()
                                        .map(caveat -> Map.of("heading", caveat.heading(), "text", caveat.text()))
                                        .toList())),
                Stream.of(
                                headlines.stream().map(Headline::text),
                                tables.stream().map(table -> "\n" + table.text() + "\n"),
                                Stream.of(context),
                                caveats.stream().map(Caveat::line))
                        .flatMap(part -> part)
                        .filter(line -> !line.isEmpty())
                        .collect(joining("\n")));
    }
}

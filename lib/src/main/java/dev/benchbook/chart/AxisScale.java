package dev.benchbook.chart;

import dev.benchbook.model.Units;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** How one axis turns values into places, and places into labels. */
record AxisScale(Kind kind) {
    enum Kind {
        PLAIN,
        DECADES,
        DOUBLINGS,
        BYTES,
        NINES
    }

    /** A logarithmic axis gets the ticks that suit its values, and is plain if they span too little to have any. */
    static AxisScale of(Panel.Scale scale, Supplier<Stream<Double>> values) {
        return new AxisScale(
                switch (scale) {
                    case LINEAR -> Kind.PLAIN;
                    case BYTES -> Kind.BYTES;
                    case PERCENTILE -> Kind.NINES;
                    case LOG -> {
                        DoubleSummaryStatistics range = values.get()
                                .mapToDouble(Double::doubleValue)
                                .filter(value -> value > 0)
                                .summaryStatistics();
                        boolean doublings = values.get()
                                .allMatch(value -> value >= 1 && value == Math.scalb(1.0, Math.getExponent(value)));
                        double span = range.getMax() / range.getMin();
                        yield doublings || (span >= 4 && span < 100 && range.getMin() < 16)
                                ? Kind.DOUBLINGS
                                : span >= 10 ? Kind.DECADES : Kind.PLAIN;
                    }
                });
    }

    /** Not finite for a value that has no place. */
    double place(double value) {
        return switch (kind) {
            case PLAIN -> value;
            case DECADES -> Math.log10(value);
            case DOUBLINGS, BYTES -> Math.log(value) / Math.log(2);
            case NINES -> -Math.log10(1 - value / 100);
        };
    }

    /** A plain axis is labelled at whole places only. XChart spaces the ticks out until no two labels are alike. */
    String label(double place) {
        if (kind == Kind.PLAIN && Math.abs(place - Math.rint(place)) > 1e-6) {
            return " ";
        }
        return switch (kind) {
            case PLAIN -> number(place);
            case DECADES -> number(rounded(Math.pow(10, place), place));
            case DOUBLINGS -> number(rounded(Math.pow(2, place), place));
            case BYTES -> Units.size(Math.round(Math.pow(2, place)));
            case NINES -> number(100 - 100 * Math.pow(10, -place)) + "%";
        };
    }

    private static String number(double value) {
        return new DecimalFormat(AxesPlot.PATTERN, DecimalFormatSymbols.getInstance(Locale.US)).format(value + 0.0);
    }

    private static double rounded(double value, double place) {
        return place == Math.rint(place) || !Double.isFinite(value)
                ? value
                : new BigDecimal(value, new MathContext(2)).doubleValue();
    }
}

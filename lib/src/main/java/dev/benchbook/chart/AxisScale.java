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

/** Maps values to positions on one axis, and positions to tick labels. */
record AxisScale(Kind kind) {
    enum Kind {
        PLAIN,
        DECADES,
        DOUBLINGS,
        BYTES,
        NINES
    }

    /** Chooses base 2 or base 10 for a logarithmic axis from its values, or linear if their range is too narrow. */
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

    /** Not finite for a value that the scale cannot show, such as zero on a logarithmic axis. */
    double position(double value) {
        return switch (kind) {
            case PLAIN -> value;
            case DECADES -> Math.log10(value);
            case DOUBLINGS, BYTES -> Math.log(value) / Math.log(2);
            case NINES -> -Math.log10(1 - value / 100);
        };
    }

    /** A linear axis is labelled at integers only. XChart widens the tick spacing until all labels differ. */
    String label(double position) {
        if (kind == Kind.PLAIN && Math.abs(position - Math.rint(position)) > 1e-6) {
            return " ";
        }
        return switch (kind) {
            case PLAIN -> number(position);
            case DECADES -> number(rounded(Math.pow(10, position), position));
            case DOUBLINGS -> number(rounded(Math.pow(2, position), position));
            case BYTES -> Units.size(Math.round(Math.pow(2, position)));
            case NINES -> number(100 - 100 * Math.pow(10, -position)) + "%";
        };
    }

    private static String number(double value) {
        return new DecimalFormat(AxesPlot.PATTERN, DecimalFormatSymbols.getInstance(Locale.US)).format(value + 0.0);
    }

    private static double rounded(double value, double position) {
        return position == Math.rint(position) || !Double.isFinite(value)
                ? value
                : new BigDecimal(value, new MathContext(2)).doubleValue();
    }
}

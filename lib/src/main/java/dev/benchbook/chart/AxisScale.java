package dev.benchbook.chart;

import static java.util.Objects.requireNonNull;

import dev.benchbook.text.Units;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Maps values to positions on one axis, and positions to tick labels.
 *
 * @param origin the value at position 0: for times a midnight
 * @param power for {@link Kind#SCALED}, the power of ten that a position counts
 */
record AxisScale(Kind kind, double origin, int power) {
    private static final double LARGEST_PLAIN = 1e12;
    private static final double SMALLEST_PLAIN = 1e-4;
    private static final double LATEST_TIME = 1e15;

    enum Kind {
        PLAIN,
        /** Linear, for values that are too large, small or close together for XChart, whose search for ticks would not end. */
        SCALED,
        DECADES,
        DOUBLINGS,
        BYTES,
        NINES,
        DAYS,
        HOURS,
        MINUTES,
        SECONDS
    }

    private static final Map<Kind, Duration> TIME_UNITS = Map.of(
            Kind.DAYS,
            Duration.ofDays(1),
            Kind.HOURS,
            Duration.ofHours(1),
            Kind.MINUTES,
            Duration.ofMinutes(1),
            Kind.SECONDS,
            Duration.ofSeconds(1));

    boolean isTime() {
        return TIME_UNITS.containsKey(kind);
    }

    private static double millis(Kind unit) {
        return (double) requireNonNull(TIME_UNITS.get(unit)).toMillis();
    }

    /** The largest unit of which the values span three, or are all multiples. */
    private static Kind timeUnit(List<Double> values) {
        DoubleSummaryStatistics range =
                values.stream().mapToDouble(Double::doubleValue).summaryStatistics();
        return Stream.of(Kind.DAYS, Kind.HOURS, Kind.MINUTES)
                .filter(unit -> range.getMax() - range.getMin() >= 3 * millis(unit)
                        || values.stream().allMatch(value -> value % millis(unit) == 0))
                .findFirst()
                .orElse(Kind.SECONDS);
    }

    /** Chooses base 2 or base 10 for a logarithmic axis from its values, or linear if their range is too narrow. */
    static AxisScale of(Panel.Scale scale, Supplier<Stream<Double>> values) {
        AxisScale asked = asked(scale, values);
        DoubleSummaryStatistics range = values.get()
                .mapToDouble(Double::doubleValue)
                .filter(Double::isFinite)
                .summaryStatistics();
        double size = Math.max(Math.abs(range.getMin()), Math.abs(range.getMax()));
        double half = range.getMax() / 2 - range.getMin() / 2;
        boolean awkward = asked.isTime()
                ? size > LATEST_TIME
                : asked.kind == Kind.PLAIN
                        && size > 0
                        && (size >= LARGEST_PLAIN
                                || (half > 0 ? half < Math.max(SMALLEST_PLAIN, size * 1e-9) : size < SMALLEST_PLAIN));
        if (range.getCount() == 0 || !awkward) {
            return asked;
        }
        int power = (int) Math.floor(Math.log10(half > 0 ? Math.max(half, size * 1e-14) : size) - 0.5);
        return new AxisScale(
                Kind.SCALED,
                BigDecimal.valueOf(range.getMin())
                        .setScale(-power, RoundingMode.DOWN)
                        .doubleValue(),
                power);
    }

    private static AxisScale asked(Panel.Scale scale, Supplier<Stream<Double>> values) {
        return new AxisScale(
                switch (scale) {
                    case LINEAR -> Kind.PLAIN;
                    case BYTES -> Kind.BYTES;
                    case PERCENTILE -> Kind.NINES;
                    case TIME -> timeUnit(values.get().filter(Double::isFinite).toList());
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
                },
                scale == Panel.Scale.TIME
                        ? millis(Kind.DAYS)
                                * Math.floor(values.get()
                                                .filter(Double::isFinite)
                                                .min(Double::compare)
                                                .orElse(0.0)
                                        / millis(Kind.DAYS))
                        : 0,
                0);
    }

    /** Not finite for a value that the scale cannot show, such as zero on a logarithmic axis. */
    double position(double value) {
        return switch (kind) {
            case PLAIN -> value;
            case SCALED ->
                Double.isFinite(value)
                        ? BigDecimal.valueOf(value)
                                .subtract(BigDecimal.valueOf(origin))
                                .scaleByPowerOfTen(-power)
                                .doubleValue()
                        : value;
            case DECADES -> Math.log10(value);
            case DOUBLINGS, BYTES -> Math.log(value) / Math.log(2);
            case NINES -> -Math.log10(1 - value / 100);
            case DAYS, HOURS, MINUTES, SECONDS -> (value - origin) / millis(kind);
        };
    }

    /** A linear axis is labelled at integers only. XChart widens the tick spacing until all labels differ. */
    String label(double position) {
        if ((kind == Kind.PLAIN || kind == Kind.SCALED || isTime())
                && Math.abs(position - Math.rint(position)) > 1e-6) {
            return " ";
        }
        return switch (kind) {
            case PLAIN -> number(position);
            case SCALED ->
                exponential(BigDecimal.valueOf(Math.round(position))
                        .scaleByPowerOfTen(power)
                        .add(BigDecimal.valueOf(origin)));
            case DECADES -> number(rounded(Math.pow(10, position), position));
            case DOUBLINGS -> number(rounded(Math.pow(2, position), position));
            case BYTES -> Units.size(Math.round(Math.pow(2, position)));
            case NINES -> number(100 - 100 * Math.pow(10, -position)) + "%";
            case DAYS -> time(position, "yyyy-MM-dd");
            case HOURS -> time(position, "MM-dd HH:mm");
            case MINUTES -> time(position, "HH:mm");
            case SECONDS -> time(position, "HH:mm:ss");
        };
    }

    private String time(double position, String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
                .withZone(ZoneOffset.UTC)
                .format(Instant.ofEpochMilli(Math.round(origin + Math.rint(position) * millis(kind))));
    }

    private static String exponential(BigDecimal value) {
        BigDecimal digits = value.stripTrailingZeros();
        return (digits.scale() < 0 || digits.scale() > 6 ? digits.toString() : digits.toPlainString())
                .replace("E+", "e")
                .replace('E', 'e');
    }

    private static String number(double value) {
        if (Double.isFinite(value) && value != 0 && (Math.abs(value) >= LARGEST_PLAIN || Math.abs(value) < 1e-6)) {
            return exponential(new BigDecimal(value, new MathContext(3)));
        }
        return new DecimalFormat(AxesPlot.PATTERN, DecimalFormatSymbols.getInstance(Locale.US)).format(value + 0.0);
    }

    private static double rounded(double value, double position) {
        return position == Math.rint(position) || !Double.isFinite(value)
                ? value
                : new BigDecimal(value, new MathContext(2)).doubleValue();
    }
}

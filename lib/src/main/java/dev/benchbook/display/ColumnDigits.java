package dev.benchbook.display;

import dev.benchbook.text.Units;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Writes the numbers of a column with one number of decimals, enough to tell them apart. */
final class ColumnDigits {
    /** What a double holds for certain. Further digits are the noise of arithmetic. */
    private static final MathContext RELIABLE = new MathContext(15);

    private static final int LEAST_DIGITS = 4;
    /** Numbers this short were typed or rounded by someone, and are shown whole. So are amounts in hundredths. */
    private static final int MOST_EXACT_DIGITS = 8;

    private static final int SMALLEST_PLAIN_EXPONENT = -6;
    private static final int WIDEST_PLAIN_RANGE = 9;
    /** Over more powers of ten, the decimals that the least number needs would be noise in the greatest. */
    private static final int WIDEST_ALIGNED_RANGE = 2;

    private ColumnDigits() {}

    /** The format of each of these numbers. */
    static DoubleFunction<String> of(DoubleStream column) {
        List<BigDecimal> values = column.filter(value -> Double.isFinite(value) && value != 0)
                .mapToObj(ColumnDigits::decimal)
                .distinct()
                .toList();
        IntSummaryStatistics exponents =
                values.stream().mapToInt(ColumnDigits::exponent).summaryStatistics();
        int digits = values.stream().mapToInt(BigDecimal::precision).max().orElse(1);
        if (!values.isEmpty()
                && (exponents.getMax() >= RELIABLE.getPrecision()
                        || exponents.getMin() < SMALLEST_PLAIN_EXPONENT
                        || exponents.getMax() - exponents.getMin() > WIDEST_PLAIN_RANGE)) {
            int shown = fewest(values, LEAST_DIGITS, digits, (value, count) -> value.round(new MathContext(count)));
            return finite(value -> Units.format("%." + (shown - 1) + "e", value.doubleValue()));
        }
        int exact =
                Math.max(0, values.stream().mapToInt(BigDecimal::scale).max().orElse(0));
        if (exact > 2
                && exponents.getMax() + 1 + exact > MOST_EXACT_DIGITS
                && exponents.getMax() - exponents.getMin() > WIDEST_ALIGNED_RANGE) {
            int shown = fewest(values, LEAST_DIGITS, digits, ColumnDigits::significant);
            return finite(value -> significant(value, shown).toPlainString());
        }
        int decimals = exact <= 2 || digits <= MOST_EXACT_DIGITS
                ? exact
                : fewest(values, Math.max(0, LEAST_DIGITS - 1 - exponents.getMin()), exact, ColumnDigits::rounded);
        return finite(value -> rounded(value, decimals).toPlainString());
    }

    /** The least precision at which the values stay distinct, and none just short of 1 or 100 is shown as that. */
    private static int fewest(
            List<BigDecimal> values, int least, int exact, BiFunction<BigDecimal, Integer, BigDecimal> round) {
        Set<BigDecimal> distinct = new TreeSet<>(values);
        distinct.addAll(List.of(BigDecimal.ONE, BigDecimal.valueOf(100)));
        return IntStream.range(least, exact)
                .filter(precision -> distinct.stream()
                                .map(value -> round.apply(value, precision).stripTrailingZeros())
                                .distinct()
                                .count()
                        == distinct.size())
                .findFirst()
                .orElse(exact);
    }

    private static DoubleFunction<String> finite(Function<BigDecimal, String> format) {
        return value -> Double.isFinite(value) ? format.apply(decimal(value)) : Double.toString(value);
    }

    private static BigDecimal decimal(double value) {
        return BigDecimal.valueOf(value).round(RELIABLE).stripTrailingZeros();
    }

    private static BigDecimal rounded(BigDecimal value, int decimals) {
        return value.setScale(decimals, RoundingMode.HALF_UP);
    }

    private static BigDecimal significant(BigDecimal value, int digits) {
        return rounded(value, Math.max(0, Math.min(value.scale(), digits - 1 - exponent(value))));
    }

    private static int exponent(BigDecimal value) {
        return value.precision() - value.scale() - 1;
    }
}

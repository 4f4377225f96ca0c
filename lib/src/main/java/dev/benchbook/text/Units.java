package dev.benchbook.text;

import dev.benchbook.model.BenchbookException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Internal. Sizes, durations and figures as people write them, the same in every locale. */
public final class Units {
    public static final long KB = 1024;
    public static final long MB = 1024 * KB;
    public static final long GB = 1024 * MB;

    private static final Pattern SIZE = Pattern.compile("(?i)\\s*(\\d{1,9})\\s*([kmg])i?b?\\s*");

    private Units() {}

    public static boolean isSize(String text) {
        return SIZE.matcher(text).matches();
    }

    /** The bytes in a size such as {@code 2MB}. */
    public static long parseSize(String size) {
        Matcher match = SIZE.matcher(size);
        if (!match.matches() || Long.parseLong(match.group(1)) == 0) {
            throw new BenchbookException("\"" + size + "\" is not a size. Write it like 64kB, 2MB or 1GB.");
        }
        return Long.parseLong(match.group(1))
                * switch (match.group(2).toLowerCase(Locale.ROOT)) {
                    case "k" -> KB;
                    case "m" -> MB;
                    default -> GB;
                };
    }

    public static String size(long bytes) {
        long unit = bytes >= GB ? GB : bytes >= MB ? MB : KB;
        String name = unit == GB ? "GB" : unit == MB ? "MB" : "kB";
        double count = (double) bytes / unit;
        return format(bytes % unit == 0 || count >= 100 ? "%.0f %s" : "%.1f %s", count, name);
    }

    public static String time(Duration duration) {
        long millis = duration.toMillis();
        long seconds = Math.round(millis / 1000.0);
        if (millis < 10_000 && millis % 1000 != 0) {
            return millis < 1000 ? millis + " ms" : format("%.1f s", millis / 1000.0);
        }
        if (seconds < 100) {
            return seconds + " s";
        }
        return seconds < 3600
                ? format("%d min %02d s", seconds / 60, seconds % 60)
                : format("%d h %02d min", seconds / 3600, seconds / 60 % 60);
    }

    /** Such as "1 round" or "8 rounds". */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    public static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }

    /** At least four significant digits, and never an exponent for an everyday figure. */
    public static String figure(double value) {
        if (!Double.isFinite(value) || Math.abs(value) >= 1e15 || (value != 0 && Math.abs(value) < 1e-6)) {
            return Double.isFinite(value) ? format("%.3e", value) : Double.toString(value);
        }
        int digits = Math.abs(value) < 1 ? 4 : Math.max(4, (int) Math.log10(Math.abs(value)) + 1);
        return BigDecimal.valueOf(value)
                .round(new MathContext(digits))
                .stripTrailingZeros()
                .toPlainString();
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency for this one method
    public static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}

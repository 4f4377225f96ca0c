package dev.benchbook.postgres;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Internal. One row of pg_settings.
 *
 * @param value in the setting's base unit
 * @param shown as SHOW gives it
 * @param builtIn the default, in the base unit
 * @param ours whether it comes from the file that Benchbook wrote
 */
public record SettingValue(
        String name,
        String value,
        String shown,
        String type,
        String unit,
        String builtIn,
        String source,
        boolean ours) {
    private static final Pattern QUANTITY =
            Pattern.compile("\\s*([-+]?(?:0[xX]\\p{XDigit}+|[\\d.]+(?:[eE][-+]?\\d+)?))\\s*([a-zA-Z]*)\\s*");
    private static final Map<String, Double> UNITS = Map.ofEntries(
            Map.entry("", 1.0),
            Map.entry("B", 1.0),
            Map.entry("kB", 0x1p10),
            Map.entry("MB", 0x1p20),
            Map.entry("GB", 0x1p30),
            Map.entry("TB", 0x1p40),
            Map.entry("us", 1e-3),
            Map.entry("ms", 1.0),
            Map.entry("s", 1e3),
            Map.entry("min", 6e4),
            Map.entry("h", 36e5),
            Map.entry("d", 864e5));

    /** Whether this is the value that was asked for, in whatever spelling and unit. */
    public boolean is(String asked) {
        return switch (type) {
            case "bool" -> value.equals(asked.matches("(?i)1|on|t.*|y.*") ? "on" : "off");
            case "integer", "real" -> isNumber(asked);
            // The server normalises some values, such as a time zone, or "on" for a method.
            default -> ours || value.equalsIgnoreCase(asked);
        };
    }

    private boolean isNumber(String asked) {
        double wanted = inBaseUnits(asked);
        boolean autoTuned = wanted <= 0
                && wanted == inBaseUnits(builtIn)
                && (ours || source.equals("override") || source.equals("default"));
        // The server rounds to its base unit, and a fraction first to the next smaller unit. It shows six digits of a
        // real.
        double rounding = type.equals("real")
                ? 1e-5 * Math.abs(wanted)
                : 0.5 + (asked.contains(".") ? 0.02 * Math.abs(wanted) : 0);
        return autoTuned || Math.abs(inBaseUnits(value) - wanted) <= rounding;
    }

    private double inBaseUnits(String text) {
        Matcher quantity = QUANTITY.matcher(text);
        if (!quantity.matches()) {
            return Double.NaN;
        }
        boolean octalOrHex = type.equals("integer") && quantity.group(1).matches("[-+]?0([0-7]+|[xX].*)");
        double number = octalOrHex
                ? Long.decode(quantity.group(1)).doubleValue()
                : NumberUtils.toDouble(quantity.group(1), Double.NaN);
        return quantity.group(2).isEmpty()
                ? number
                : number
                        * UNITS.getOrDefault(quantity.group(2), Double.NaN)
                        / UNITS.getOrDefault(unit.replaceAll("\\d", ""), Double.NaN)
                        / NumberUtils.toDouble(unit.replaceAll("\\D", ""), 1);
    }
}

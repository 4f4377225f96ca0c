package dev.benchbook.system.jvm;

import dev.benchbook.model.run.Evidence;
import dev.benchbook.text.Units;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Internal. One option on a JVM's command line, and how it is read back.
 *
 * @param name of its flag or property; of any other option, its whole text
 */
public record JvmOption(Kind kind, String name, String value) {
    public static final String COLLECTOR = "collector";
    public static final List<String> COLLECTORS =
            List.of("UseG1GC", "UseSerialGC", "UseParallelGC", "UseZGC", "UseShenandoahGC", "UseEpsilonGC");
    static final String HEAP = "MaxHeapSize";
    static final String INITIAL_HEAP = "InitialHeapSize";

    private static final Pattern FLAG = Pattern.compile("-XX:(?:([+-])(\\w+)|(\\w+)=(.*))");
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,12})([kmgt]?)");

    /** The names are the fork's requests. */
    public enum Kind {
        FLAG,
        PROPERTY,
        ARGUMENT
    }

    public static JvmOption parse(String option) {
        Matcher flag = FLAG.matcher(
                option.replaceFirst("^-Xmx", "-XX:" + HEAP + "=").replaceFirst("^-Xms", "-XX:" + INITIAL_HEAP + "="));
        // These two name files of options, and are no flags themselves.
        if (flag.matches() && !option.matches("-XX:(VMOptionsFile|Flags)=.*")) {
            return flag.group(1) == null
                    ? new JvmOption(Kind.FLAG, flag.group(3), flag.group(4))
                    : new JvmOption(
                            Kind.FLAG,
                            flag.group(2),
                            Boolean.toString(flag.group(1).equals("+")));
        }
        return option.startsWith("-D")
                ? new JvmOption(
                        Kind.PROPERTY,
                        StringUtils.substringBefore(option.substring(2), '='),
                        StringUtils.substringAfter(option, '='))
                : new JvmOption(Kind.ARGUMENT, option, "given");
    }

    /** The options that count, by name: of several with one name, the last. */
    static Map<String, JvmOption> effective(List<String> options) {
        return options.stream()
                .map(JvmOption::parse)
                .collect(Collectors.toMap(JvmOption::name, option -> option, (_, later) -> later, LinkedHashMap::new));
    }

    /** Its value as a number, with any suffix k, m, g or t applied; NaN if it is none. */
    double number() {
        Matcher size = SIZE.matcher(value);
        return size.matches()
                ? Long.parseLong(size.group(1))
                        * Math.pow(Units.KB, " kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)))
                : NumberUtils.toDouble(value, Double.NaN);
    }

    /** A flag may gather several values, a line each. The heap is rounded up to whole regions and pages. */
    Evidence evidence(String found) {
        double asked = kind == Kind.FLAG ? number() : Double.NaN;
        double got = NumberUtils.toDouble(found, Double.NaN);
        boolean heap = name.equals(HEAP) || name.equals(INITIAL_HEAP);
        boolean holds = found.equals(value)
                || found.lines().anyMatch(value::equals)
                || asked == got
                || (heap && got >= asked && got - asked < Units.GB);
        return Evidence.of(name, value, heap && holds ? Units.size((long) got) : found, holds);
    }
}

package dev.benchbook.system.jvm;

import static java.util.Objects.requireNonNull;

import dev.benchbook.host.Host;
import dev.benchbook.model.Definition;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * The default options for a benchmark's heap. Each goes before the options that were given, so that those overrule it.
 *
 * <p>A collector grows its heap when pauses are long by the wall clock, as every pause is that a freeze falls into. The
 * page faults in the new memory then slow one JVM of a round and not the other. So the heap has its full size from the
 * start, and is touched before the warm-up.
 */
final class HeapOptions {
    private static final String PRE_TOUCH = "AlwaysPreTouch";
    private static final String SETS_LIMIT = "MaxHeapSize|MaxRAM|(Max|Min)RAM(Percentage|Fraction)|ErgoHeapSizeLimit";
    private static final String SETS_INITIAL = "(Initial|Min)HeapSize|InitialRAM(Percentage|Fraction)";
    private static final long STEP = 256 * Units.MB;

    private HeapOptions() {}

    /**
     * Adds the limit that the given options come to, or else a default. All of it is taken at once, so that is an eighth of the memory and at
     * most 1 GB, where a JVM would take a quarter.
     */
    static List<String> limited(List<String> given, GivenFlags flags, Host host) {
        long eighth = host.amount("/proc/meminfo", "MemTotal").orElse(0L) / 8;
        long initial = flags.setsAny(SETS_INITIAL) ? flags.bytes(JvmOption.INITIAL_HEAP) : 0;
        long young = flags.setsAny("NewSize") ? flags.bytes("NewSize") : 0;
        long limit = flags.setsAny(SETS_LIMIT)
                ? flags.bytes(JvmOption.HEAP)
                : NumberUtils.max(initial, 2 * young, Math.clamp(Math.ceilDiv(eighth, STEP) * STEP, STEP, Units.GB));
        List<String> options = new ArrayList<>(given);
        options.addFirst("-Xmx" + Math.ceilDiv(limit, Units.MB) + "m");
        if (initial > 0) {
            options.addFirst("-Xms" + Math.ceilDiv(initial, Units.MB) + "m");
        }
        return options;
    }

    /** Adds the initial size and the touching. If a treatment sets either, no variant gets that default, which would hide the treatment's effect. */
    static List<String> fixed(List<String> limited, GivenFlags flags, Definition definition) {
        Set<String> treated = definition.variants().stream()
                .flatMap(variant -> variant.treatments().stream())
                .flatMap(treatment -> treatment.settings().stream())
                .collect(Collectors.toSet());
        List<String> options = new ArrayList<>(limited);
        if (!treated.contains(PRE_TOUCH) && !flags.setsAny(PRE_TOUCH)) {
            options.addFirst("-XX:+" + PRE_TOUCH);
        }
        if (treated.stream().noneMatch(name -> name.matches(SETS_INITIAL))) {
            options.addFirst("-Xms" + limit(limited).value());
        }
        return options;
    }

    static JvmOption limit(List<String> limited) {
        return requireNonNull(JvmOption.effective(limited).get(JvmOption.HEAP));
    }

    static boolean canGrow(List<String> limited) {
        JvmOption initial = JvmOption.effective(limited).get(JvmOption.INITIAL_HEAP);
        return initial == null || initial.number() < limit(limited).number();
    }
}

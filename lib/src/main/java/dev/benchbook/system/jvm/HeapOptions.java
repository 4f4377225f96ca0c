package dev.benchbook.system.jvm;

import static java.util.Objects.requireNonNull;

import dev.benchbook.host.Host;
import dev.benchbook.model.Definition;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The default options for a benchmark's heap. Each goes before the options that were given, so that those overrule it.
 *
 * <p>A collector grows its heap when pauses are long by the wall clock, as every pause is that a freeze falls into. The
 * page faults in the new memory then slow one JVM of a round and not the other. So the heap has its full size from the
 * start, and is touched before the warm-up.
 */
final class HeapOptions {
    private static final String PRE_TOUCH = "AlwaysPreTouch";
    private static final long STEP = 256 * Units.MB;

    private HeapOptions() {}

    /** Adds a limit. All of it is taken at once, so it is an eighth of the memory and at most 1 GB, where a JVM would take a quarter. */
    static List<String> limited(List<String> given, Host host) {
        long eighth = host.amount("/proc/meminfo", "MemTotal").orElse(0L) / 8;
        JvmOption initial = JvmOption.effective(given).get(JvmOption.INITIAL_HEAP);
        long limit = Math.max(
                initial == null ? 0 : (long) initial.number(),
                Math.clamp(Math.ceilDiv(eighth, STEP) * STEP, STEP, Units.GB));
        List<String> options = new ArrayList<>(given);
        options.addFirst("-Xmx" + Math.ceilDiv(limit, Units.MB) + "m");
        return options;
    }

    /** Adds the initial size and the touching. If a treatment sets either, no variant gets that default, which would hide the treatment's effect. */
    static List<String> fixed(List<String> limited, Definition definition) {
        Set<String> treated = definition.variants().stream()
                .flatMap(variant -> variant.treatments().stream())
                .flatMap(treatment -> treatment.settings().stream())
                .collect(Collectors.toSet());
        List<String> options = new ArrayList<>(limited);
        if (!treated.contains(PRE_TOUCH)) {
            options.addFirst("-XX:+" + PRE_TOUCH);
        }
        if (!treated.contains(JvmOption.INITIAL_HEAP)) {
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

package dev.benchbook.host;

import dev.benchbook.text.Units;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Internal. A machine's controls and counters for transparent huge pages. Since Linux 6.8, each size has its own. */
public record TransparentPages(Host host) {
    public static final String DIRECTORY = "/sys/kernel/mm/transparent_hugepage/";

    /** The size that Linux uses unless it is told of others, and the only one that smaps shows. */
    public long largest() {
        return host.number(DIRECTORY + "hpage_pmd_size").orElse(2 * Units.MB);
    }

    /** The machine-wide control. */
    public static String control(boolean shared) {
        return DIRECTORY + file(shared);
    }

    private static String file(boolean shared) {
        return shared ? "shmem_enabled" : "enabled";
    }

    private static String directory(long size) {
        return DIRECTORY + "hugepages-" + size / Units.KB + "kB/";
    }

    /** Those that have a control, smallest first. */
    public List<Long> sizes(boolean shared) {
        return host.list(DIRECTORY, "hugepages-\\d+kB").stream()
                .map(name -> Units.parseSize(name.substring(name.indexOf('-') + 1)))
                .filter(size -> host.read(directory(size) + file(shared)).isPresent())
                .sorted()
                .toList();
    }

    private String mode(long size, boolean shared) {
        return host.setting(directory(size) + file(shared)).orElse("never");
    }

    /** Whether a process may have pages of a size that smaps does not show. */
    public boolean hasSmaller() {
        return Stream.of(false, true)
                .anyMatch(shared -> sizes(shared).stream()
                        .anyMatch(
                                size -> size < largest() && !mode(size, shared).equals("never")));
    }

    /** The settings under which memory gets this size and no other. Shared memory gets it unasked, and private memory with madvise. */
    public Map<String, String> only(long size, boolean shared) {
        Map<String, String> settings = new TreeMap<>();
        sizes(shared).forEach(other -> settings.put(directory(other) + file(shared), "never"));
        settings.keySet().removeIf(path -> host.setting(path).equals(Optional.of("never")));
        settings.put(directory(size) + file(shared), size == largest() ? "inherit" : shared ? "always" : "madvise");
        // glibc asks for huge pages only in this mode. For shared memory, two other modes overrule those of the sizes.
        if (!shared
                || size == largest()
                || host.setting(control(true)).orElse("").matches("deny|force")) {
            settings.put(control(shared), shared ? "always" : "madvise");
        }
        return settings;
    }

    /** The setting under which private memory gets this size without asking. */
    public Map<String, String> unasked(long size) {
        return Map.of(size == 0 || size == largest() ? control(false) : directory(size) + file(false), "always");
    }

    /** How many pages of one size Linux has handed out since it started, and how often it had none to give. */
    public record Counts(long given, long refused) {}

    /** Empty before Linux 6.10. */
    public Optional<Counts> counts(long size, boolean shared) {
        String prefix = directory(size) + "stats/" + (shared ? "shmem_" : "anon_fault_");
        return host.number(prefix + "alloc")
                .flatMap(given -> host.number(prefix + "fallback").map(refused -> new Counts(given, refused)));
    }
}

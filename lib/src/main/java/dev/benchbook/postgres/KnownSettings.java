package dev.benchbook.postgres;

import dev.benchbook.model.SettingRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Internal. What Benchbook knows of PostgreSQL's settings. */
public final class KnownSettings implements SettingRules {
    /** Those that choose the pages of the shared memory. */
    public static final List<String> PAGES = List.of("huge_pages", "huge_page_size");

    public static final String SHARED_MEMORY_TYPE = "shared_memory_type";

    /** With these a server does little on the disk. */
    public static final Map<String, String> QUIET = Map.ofEntries(
            Map.entry("fsync", "off"),
            Map.entry("synchronous_commit", "off"),
            Map.entry("full_page_writes", "off"),
            Map.entry("autovacuum", "off"),
            Map.entry("checkpoint_timeout", "1d"),
            Map.entry("max_wal_size", "16GB"),
            Map.entry("bgwriter_lru_maxpages", "0"),
            Map.entry("backend_flush_after", "0"));

    /** Settings that do nothing while another one is off. */
    private static final Map<String, String> PREREQUISITES = Map.of(
            "jit_.*", "jit",
            "autovacuum_.*", "autovacuum",
            "autovacuum", "track_counts",
            "wal_sync_method|commit_delay|commit_siblings", "fsync",
            "huge_page_size", "huge_pages",
            "archive_(command|library)", "archive_mode",
            "geqo_.*", "geqo");

    private static final Pattern DERIVED = Pattern.compile(
            "server_version(_num)?|shared_memory_size.*|num_os_semaphores|huge_page(s_status|_size)|benchbook\\..*");

    @Override
    public Optional<String> whyIdle(String name, Map<String, String> reported) {
        if (name.matches("jit(_.*)?") && "missing".equals(reported.get("jit compiler"))) {
            return Optional.of("This build has no JIT, so it runs the same whatever its jit settings are.");
        }
        return PREREQUISITES.entrySet().stream()
                .filter(rule -> name.matches(rule.getKey()) && isOff(rule.getValue(), reported))
                .map(rule -> name + " has no effect while " + rule.getValue() + " is off.")
                .findFirst();
    }

    @Override
    public boolean isMeantToAct(String name, Map<String, String> reported) {
        return name.equals("jit") || !isOff(name, reported);
    }

    /** A trial may list only the settings that are not at their defaults. */
    private static boolean isOff(String name, Map<String, String> reported) {
        return reported.getOrDefault(name, name.equals("archive_mode") ? "off" : "")
                .equals("off");
    }

    @Override
    public boolean isDerived(String name) {
        return DERIVED.matcher(name).matches();
    }

    @Override
    public boolean isWeighty(String name) {
        return List.of("data_checksums", "debug_assertions", "jit compiler", "block_size")
                .contains(name);
    }

    @Override
    public boolean isImplied(String name, String value) {
        return name.matches("benchbook\\..*") || value.endsWith("benchbook.so");
    }

    @Override
    public List<String> decidedBy(String name) {
        return List.of(name, name.replaceFirst("^default_(?=transaction_)", ""));
    }

    @Override
    public boolean isShownOtherwise(String name) {
        return name.equals("huge_pages");
    }
}

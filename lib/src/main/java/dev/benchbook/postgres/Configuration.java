package dev.benchbook.postgres;

import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.text.Spelling;
import dev.benchbook.text.Units;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Internal. A server's settings: which ones users may choose, whether they are valid, and how they are written. */
public final class Configuration {
    /** Settings that users may not change, because they keep a cluster private and inside its scratch directory. */
    static final Set<String> RESERVED = Set.of(
            "listen_addresses",
            "port",
            "unix_socket_directories",
            "data_directory",
            "hba_file",
            "ident_file",
            "config_file",
            "external_pid_file",
            "include",
            "include_dir",
            "include_if_exists");

    private Configuration() {}

    public static String checkedName(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        Require.that(
                lower.matches("[a-z_][a-z0-9_]*(\\.[a-z_][a-z0-9_]*)*"),
                "\"" + name + "\" is not the name of a setting. Write one like shared_buffers.");
        Require.that(
                !RESERVED.contains(lower),
                "Benchbook sets " + lower + " itself, to keep its servers private. Leave it out.");
        return lower;
    }

    /**
     * Throws if the server does not know a setting's name. Needs no data directory, so it is fast and has no side
     * effects.
     */
    public static void checkNames(Installation installation, Map<String, String> settings) {
        boolean libraries = settings.keySet().stream().anyMatch(name -> name.endsWith("_preload_libraries"));
        for (String name : settings.keySet()) {
            Require.that(
                    !name.contains(".") || libraries,
                    "The setting " + name + " belongs to a library that is not loaded, so it would do nothing."
                            + " Check its spelling, or name the library in shared_preload_libraries.");
            Require.that(
                    name.contains(".") || installation.hasSetting(name),
                    installation.build().version() + " has no setting " + name + "."
                            + (name.equals("checkpoint_segments")
                                    ? " It became max_wal_size, at 48MB a segment."
                                    : Spelling.suggestion(name, installation.settingNames()))
                            + " Correct it or take it out.");
        }
    }

    static String file(Map<String, String> settings, int port, Path socketDirectory, Path hba, Path data) {
        // By default, huge pages fall back silently and POSIX segments outlive a killed server.
        Map<String, String> all = new TreeMap<>(Map.of("huge_pages", "off", "dynamic_shared_memory_type", "mmap"));
        all.putAll(settings);
        all.putAll(Map.of(
                "listen_addresses",
                "127.0.0.1",
                "port",
                Integer.toString(port),
                "unix_socket_directories",
                socketDirectory.toString(),
                "hba_file",
                hba.toString(),
                "data_directory",
                data.toString()));
        // Include initdb's postgresql.conf, which has the settings its options imply, such as WAL size and locale.
        return Stream.concat(
                        Stream.of(Map.entry(
                                "include", data.resolve("postgresql.conf").toString())),
                        all.entrySet().stream())
                .map(setting -> setting.getKey() + " = '"
                        + setting.getValue()
                                .replace("\\", "\\\\")
                                .replace("'", "''")
                                .replace("\n", "\\n")
                                .replace("\r", "\\r")
                        + "'\n")
                .collect(joining());
    }

    /** The last eight relevant lines of a server log, without timestamps or the paths of scratch files. */
    static String complaints(String log) {
        List<String> lines = log.lines()
                .filter(line -> !line.matches(".*(contains errors|LOG: +(starting|listening|database system)).*"))
                .map(line -> line.replaceFirst("^.*?(LOG|FATAL|PANIC|ERROR|HINT|DETAIL|WARNING): +", "")
                        .replaceFirst(" in file \".*\" line \\d+", ""))
                .toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - 8), lines.size()));
    }

    /** Estimates the shared memory in bytes that these settings need, for when no server can be queried. */
    public static long estimateSharedMemory(Map<String, String> settings) {
        Matcher size = Pattern.compile("\\s*([\\d.]+)\\s*([kMGT]?B)?\\s*")
                .matcher(settings.getOrDefault("shared_buffers", "128MB"));
        Require.that(
                size.matches(),
                "shared_buffers is \"" + settings.get("shared_buffers") + "\". Write a size like 512MB or 1GB.");
        double unit = size.group(2) == null
                ? 8 * Units.KB
                : Math.pow(1024, "BkMGT".indexOf(size.group(2).charAt(0)));
        return (long) (Double.parseDouble(size.group(1)) * unit * 1.025) + 36 * Units.MB;
    }
}

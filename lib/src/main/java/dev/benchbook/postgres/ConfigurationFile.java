package dev.benchbook.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.failure.Require;
import dev.benchbook.process.Command;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.TextFiles;
import dev.benchbook.text.Units;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads a postgresql.conf by the server's own syntax, and sorts out what a throw-away server cannot use. */
final class ConfigurationFile {
    private static final int MAX_DEPTH = 10;
    private static final long MAX_BYTES = 4 * Units.MB;
    private static final Pattern LINE = Pattern.compile(
            "(?U)\\s*+(?:([A-Za-z_][\\w.]*+)\\s*+=?+\\s*+(?:'((?:[^'\\\\]++|\\\\.|'')*+)'|([^\\s#'\"]++))\\s*+)?(?:#.*)?");
    private static final Pattern ESCAPE = Pattern.compile("''|\\\\([0-7]{1,3}|.)");

    /** Patterns for "name=value", and why such a setting is left out. */
    private static final Map<String, String> LEFT_OUT = Map.of(
            "(unix_socket_\\w+|bonjour\\w*|ssl\\w*|krb_\\w+|cluster_name)=.*", "the server is private",
            "(logging_collector|log_(destination|directory|filename|file_mode|rotation_\\w+|truncate_on_rotation|line_prefix)|syslog_\\w+|lc_messages)=.*",
                    "Benchbook reads the log",
            "(archive_\\w+|restore_command|recovery_(target\\w*|end_command)|primary_\\w+|synchronous_standby_names|synchronized_standby_slots)=.*",
                    "there is no archive or standby",
            "(default_tablespace|temp_tablespaces|stats_temp_directory)=.*", "the cluster has one directory",
            "huge_pages=try", "it would fall back silently; use HugePages",
            "dynamic_shared_memory_type=(posix|sysv|windows)", "such segments outlive a killed server");

    private final Map<String, String> all = new TreeMap<>();

    private ConfigurationFile() {}

    static ConfigurationFile read(Path file) {
        ConfigurationFile read = new ConfigurationFile();
        read.include(file, 0);
        // What ALTER SYSTEM has set overrules the file.
        Path altered = file.resolveSibling("postgresql.auto.conf");
        if (file.endsWith("postgresql.conf") && Files.exists(altered)) {
            read.include(altered, 0);
        }
        return read;
    }

    Map<String, String> settings() {
        Map<String, String> settings = new TreeMap<>(all);
        settings.keySet().removeAll(leftOut().keySet());
        return settings;
    }

    /** The reasons, by name. */
    Map<String, String> leftOut() {
        Map<String, String> reasons = new TreeMap<>();
        all.forEach((name, value) -> {
            if (Configuration.RESERVED.contains(name)) {
                reasons.put(name, "the server is private");
            }
            if (name.matches("lc_(monetary|numeric|time)") && !isInstalled(value)) {
                reasons.put(name, "this machine lacks that locale, which only formats text");
            }
            LEFT_OUT.forEach((pattern, reason) -> {
                if ((name + "=" + value).matches("(?is)" + pattern)) {
                    reasons.put(name, reason);
                }
            });
        });
        return reasons;
    }

    /** The command complains of a locale that it cannot load, and still succeeds. */
    private static boolean isInstalled(String locale) {
        return Command.of("locale", "charmap")
                        .environment("LC_ALL", locale)
                        .attempt()
                        .output()
                        .lines()
                        .count()
                == 1;
    }

    private void include(Path file, int depth) {
        Require.that(
                depth <= MAX_DEPTH,
                file + " is included more than " + MAX_DEPTH + " levels deep. Check that no file includes itself.");
        List<String> lines = lines(file);
        for (int i = 0; i < lines.size(); i++) {
            Matcher line = LINE.matcher(lines.get(i));
            Require.that(
                    line.matches(),
                    "Line " + (i + 1) + " of " + file + " is not a setting: "
                            + StringUtils.abbreviate(lines.get(i).strip(), 80)
                            + ". Write name = value, with single quotes around a value that has spaces.");
            if (line.group(1) == null) {
                continue;
            }
            String name = line.group(1).toLowerCase(Locale.ROOT);
            String value = line.group(2) == null ? line.group(3) : unescape(line.group(2));
            if (name.equals("include")
                    || (name.equals("include_if_exists") && Files.exists(file.resolveSibling(value)))) {
                include(file.resolveSibling(value), depth + 1);
            } else if (name.equals("include_dir")) {
                includeDirectory(file.resolveSibling(value), depth + 1);
            } else if (!name.equals("include_if_exists")) {
                all.put(name, value);
            }
        }
    }

    private void includeDirectory(Path directory, int depth) {
        Require.that(
                Files.isDirectory(directory),
                "The configuration includes the folder " + directory
                        + ", which is not there. Copy that too, or take include_dir out.");
        QuietFiles.list(directory.toAbsolutePath(), "[^.].*\\.conf").stream()
                .sorted()
                .forEach(name -> include(directory.resolve(name), depth));
    }

    private static List<String> lines(Path file) {
        Require.that(
                file.toFile().length() <= MAX_BYTES,
                file + " is larger than the limit of " + Units.size(MAX_BYTES) + ". Name a postgresql.conf.");
        return TextFiles.readNamed(file).lines().toList();
    }

    private static String unescape(String quoted) {
        return ESCAPE.matcher(quoted).replaceAll(escape -> {
            String what = requireNonNullElse(escape.group(1), "'");
            return Matcher.quoteReplacement(what.matches("[bfnrt]|[0-7]+") ? ("\\" + what).translateEscapes() : what);
        });
    }
}

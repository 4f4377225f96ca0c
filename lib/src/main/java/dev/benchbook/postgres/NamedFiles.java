package dev.benchbook.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.FileSet;
import dev.benchbook.host.Host;
import dev.benchbook.model.TextFiles;
import dev.benchbook.model.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Internal. The files that SQL, a psql script or a setting names. It takes any word or quoted text that is the path of
 * a file, whatever command it stands in: a file too many costs a rebuild, and one too few gives a stale result.
 */
public final class NamedFiles {
    private static final Pattern NAME =
            Pattern.compile("(?i)(\\bto\\s+|\\\\cd\\s+|\\\\(?:ir?|include(?:_relative)?)\\s+|\\\\[og]\\s+)?"
                    + "(?:'([^'\\n]*+(?:''[^'\\n]*+)*+)'|\"([^\"\\n]*+)\"|([^\\s'\",;()\\\\]++))");
    private static final Pattern PROGRAM =
            Pattern.compile("(?im)\\bfrom\\s+program\\b|\\\\!|\\\\set\\b.*`|\\\\getenv\\b");
    private static final int LONGEST_PATH = 4096;

    private final Set<Path> files = new LinkedHashSet<>();
    private final Set<Path> written = new HashSet<>();
    private final List<Path> folders = new ArrayList<>();
    private boolean runsPrograms;

    private NamedFiles() {}

    /** Those of a script, and of the scripts that it includes. */
    public static NamedFiles in(String script) {
        NamedFiles named = new NamedFiles();
        named.scan(script);
        return named;
    }

    /** Those of a server's settings, such as preloaded libraries and all that is on a path of one's own. */
    public static NamedFiles in(Map<String, String> settings) {
        NamedFiles named = new NamedFiles();
        settings.forEach((name, value) -> {
            for (String item : name.endsWith("_path") ? value.split(":") : value.split(",")) {
                String text = StringUtils.strip(item, " \"");
                if (name.endsWith("_path") && text.startsWith("/")) {
                    Stream.of(text, text + "/extension")
                            .flatMap(folder -> Host.LOCAL.list(folder, ".*\\.(so|control|sql)").stream()
                                    .map(file -> folder + "/" + file))
                            .forEach(named::add);
                } else if (name.endsWith("_libraries") || name.endsWith("_provider")) {
                    named.add(text);
                }
            }
        });
        return named;
    }

    private void scan(String script) {
        runsPrograms |= PROGRAM.matcher(script).find();
        for (MatchResult name : NAME.matcher(script).results().toList()) {
            String command = requireNonNullElse(name.group(1), "").strip().toLowerCase(Locale.ROOT);
            String text = name.group(2) != null
                    ? name.group(2).replace("''", "'")
                    : requireNonNullElse(name.group(3), name.group(4));
            if (command.equals("\\cd")) {
                folders.addAll(paths(text));
            } else if (command.startsWith("\\i")) {
                add(text).forEach(this::include);
            } else if (!command.isEmpty()) {
                written.addAll(paths(text));
            } else {
                add(text);
                if (runsPrograms) { // it may be a command line
                    Stream.of(text.split("[\\s<|;\"']+")).forEach(this::add);
                }
            }
        }
    }

    private void include(Path script) {
        folders.add(requireNonNull(script.getParent()));
        try {
            if (Files.size(script) > 64 * Units.MB) { // a dump, which names nothing
                return;
            }
            scan(TextFiles.read(script));
        } catch (IOException e) {
            // psql will say that it cannot read it.
        }
    }

    /** Returns the files that were new. The server adds the ending to a library's name by itself. */
    private List<Path> add(String text) {
        return Stream.of(text, text + ".so")
                .flatMap(name -> paths(name).stream())
                .filter(path -> Stream.of("/proc", "/sys").noneMatch(path::startsWith) && Files.isRegularFile(path))
                .filter(path -> !written.contains(path) && files.add(path))
                .toList();
    }

    /** psql starts in an empty folder, so a relative path means something only after it has left that. */
    private List<Path> paths(String text) {
        if (text.isEmpty() || text.length() > LONGEST_PATH || text.indexOf('\0') >= 0) {
            return List.of();
        }
        if (text.startsWith("~/")) {
            return List.of(Path.of(System.getProperty("user.home") + text.substring(1)));
        }
        return text.startsWith("/")
                ? List.of(Path.of(text).normalize())
                : folders.stream()
                        .map(folder -> folder.resolve(text).normalize())
                        .distinct()
                        .toList();
    }

    public FileSet files() {
        return new FileSet(List.copyOf(files));
    }

    /** Whether the script takes input from a program or the environment, which cannot be known without running it. */
    public boolean runsPrograms() {
        return runsPrograms;
    }
}

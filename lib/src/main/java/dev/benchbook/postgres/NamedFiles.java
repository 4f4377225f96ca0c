package dev.benchbook.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.FileSet;
import dev.benchbook.host.InputFiles;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.TextFiles;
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
 * Internal. The files that SQL, a psql script or a setting refers to. Any word or quoted string that is the path of an
 * existing file counts, in whatever command: a false positive costs a rebuild, but a miss gives a stale result.
 */
public final class NamedFiles {
    private static final Pattern NAME = Pattern.compile(
            "(?i)(\\b(?:to|from)\\s+|\\\\(?:set\\s+\\w+|lo_import)\\s+|\\\\cd\\s+|\\\\(?:ir?|include(?:_relative)?)\\s+|\\\\[og]\\s+)?"
                    + "(?:'([^'\\n]*+(?:''[^'\\n]*+)*+)'|\"([^\"\\n]*+)\"|([^\\s'\",;()\\\\]++))");
    private static final Pattern PROGRAM =
            Pattern.compile("(?im)\\bfrom\\s+program\\b|\\\\!|\\\\set\\b.*`|\\\\getenv\\b");
    private static final int MAX_PATH_LENGTH = 4096;

    private final Set<Path> files = new LinkedHashSet<>();
    private final Set<Path> relative = new LinkedHashSet<>();
    private final Set<Path> written = new HashSet<>();
    private final List<Path> directories = new ArrayList<>();
    private boolean runsPrograms;

    private NamedFiles() {}

    /** The files that a script refers to, including those of the scripts that it includes. */
    public static NamedFiles in(String script) {
        NamedFiles named = new NamedFiles();
        named.scan(script);
        return named;
    }

    /** The files that a server's settings refer to, such as preloaded libraries and those on a custom search path. */
    public static NamedFiles in(Map<String, String> settings) {
        NamedFiles named = new NamedFiles();
        settings.forEach((name, value) -> {
            for (String item : name.endsWith("_path") ? value.split(":") : value.split(",")) {
                String text = StringUtils.strip(item, " \"");
                if (name.endsWith("_path") && text.startsWith("/")) {
                    Stream.of(text, text + "/extension")
                            .flatMap(directory -> QuietFiles.list(Path.of(directory), ".*\\.(so|control|sql)").stream()
                                    .map(file -> directory + "/" + file))
                            .forEach(file -> named.add(file, false));
                } else if (name.endsWith("_libraries") || name.endsWith("_provider")) {
                    named.add(text, false);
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
                directories.addAll(paths(text, true));
            } else if (command.startsWith("\\i")) {
                add(text, true).forEach(this::include);
            } else if (command.matches("to|\\\\[og]")) {
                written.addAll(paths(text, true));
            } else {
                add(text, !command.isEmpty());
                if (runsPrograms) { // it may be a command line
                    Stream.of(text.split("[\\s<|;\"']+")).forEach(word -> add(word, true));
                }
            }
        }
    }

    private void include(Path script) {
        directories.add(requireNonNull(script.getParent()));
        try {
            if (Files.size(script) > SetupFile.MAX_SCRIPT_BYTES) {
                return;
            }
            scan(TextFiles.read(script));
        } catch (IOException e) {
            // psql will say that it cannot read it.
        }
    }

    /** Returns the newly added files. Also tries the name with .so, which the server appends to library names. */
    private List<Path> add(String text, boolean inFolder) {
        List<Path> added = Stream.of(text, text + ".so")
                .flatMap(name -> paths(name, inFolder).stream())
                .filter(path -> Stream.of("/proc", "/sys").noneMatch(path::startsWith) && Files.isRegularFile(path))
                .filter(path -> !written.contains(path) && files.add(path))
                .toList();
        relative.addAll(text.matches("(?s)~?/.*") ? List.of() : added);
        return added;
    }

    /**
     * The paths that the text may refer to. A relative one is resolved against the directories of cd commands and included scripts and, with {@code inFolder}, against the notebook's folder. */
    private List<Path> paths(String text, boolean inFolder) {
        if (text.isEmpty() || text.length() > MAX_PATH_LENGTH || text.indexOf('\0') >= 0) {
            return List.of();
        }
        if (text.startsWith("~/")) {
            return List.of(Path.of(System.getProperty("user.home") + text.substring(1)));
        }
        return text.startsWith("/")
                ? List.of(Path.of(text).normalize())
                : Stream.concat(Stream.of(InputFiles.directory()).filter(_ -> inFolder), directories.stream())
                        .map(directory -> directory.resolve(text).normalize())
                        .distinct()
                        .toList();
    }

    public List<Path> all() {
        return List.copyOf(files);
    }

    /** Those that are named by a relative path. */
    public List<Path> relative() {
        return List.copyOf(relative);
    }

    public FileSet files() {
        return new FileSet(List.copyOf(files));
    }

    /** Whether the script takes input from a program or the environment, which cannot be known without running it. */
    public boolean runsPrograms() {
        return runsPrograms;
    }
}

package dev.benchbook.system.program;

import static java.util.stream.Collectors.joining;

import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.source.BuildVariables;
import dev.benchbook.source.SourceBuild;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Units;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What decides the outcome of a program's {@code prepare}. Variants with equal recipes share one.
 *
 * @param variables those of the parameters and variables that it reads
 * @param text the script, with the scripts that it names
 */
record Recipe(String script, Path directory, Map<String, String> variables, String text) {
    private static final long LARGEST_SCRIPT = Units.MB;
    private static final int MOST_SEARCHED = 20_000;

    /** These do nothing if the files are new enough, whatever they were built with. */
    private static final Pattern INCREMENTAL = Pattern.compile("(?<![\\w.-])(g?make|cmake|ninja|meson)(?![\\w.-])");

    private static final Pattern BUILD_FILE = Pattern.compile(
            "(GNU)?[Mm]akefile|.*\\.(mk|make|cmake)|CMakeLists\\.txt|meson\\.build|build\\.(rs|gradle(\\.kts)?)|setup\\.py");

    static Recipe of(ProgramSpec spec, Map<String, String> treated, @Nullable SourceBuild source) {
        String script = spec.fill(spec.steps().prepare());
        Path directory = ProgramFiles.directory(spec);
        String text = script + "\n"
                + read(ProgramFiles.paths(spec, script).stream()
                        .filter(file -> file.startsWith(directory.normalize()))
                        .sorted()
                        .filter(Recipe::isScript));
        Map<String, String> variables = new TreeMap<>(spec.parameters());
        variables.putAll(treated);
        String searched = variables.isEmpty() || !text.matches("(?s).*(make|ninja|meson|cargo|gradle|pip|setup).*")
                ? text
                : text + buildFiles(directory);
        boolean runsBuild = source != null
                && ProgramFiles.words(spec, text)
                        .anyMatch(word -> word.matches("[\\w.+-]+")
                                && Files.isRegularFile(
                                        source.prefix().resolve("bin").resolve(word)));
        variables
                .keySet()
                .removeIf(name -> script.isEmpty()
                        || !(BuildVariables.isRead(name, searched) || (runsBuild && name.equals("PREFIX"))));
        return new Recipe(script, directory, variables, text);
    }

    private static boolean isScript(Path file) {
        return file.toString().matches(".*\\.(sh|bash|py|pl|rb|awk|js)")
                || read(Stream.of(file)).startsWith("#!");
    }

    private static String buildFiles(Path directory) {
        return read(Folders.files(directory.toFile(), file -> !file.isHidden())
                .limit(MOST_SEARCHED)
                .filter(file -> BUILD_FILE.matcher(file.getName()).matches())
                .map(File::toPath));
    }

    private static String read(Stream<Path> files) {
        return files.filter(file -> Files.isRegularFile(file) && file.toFile().length() <= LARGEST_SCRIPT)
                .flatMap(file -> QuietFiles.read(file).stream())
                .collect(joining("\n"));
    }

    /** Whether both run a tool such as make, and give it different arguments or variables. */
    boolean buildsOtherwiseThan(Recipe other) {
        return !builds().isEmpty()
                && !other.builds().isEmpty()
                && !(builds().equals(other.builds()) && variables.equals(other.variables));
    }

    /** Its statements that run such a tool. If a script does, any argument may reach it. */
    private List<String> builds() {
        List<String> own = Stream.of(script.split("[;&|\\n]"))
                .map(statement -> statement.replaceFirst("\\d?>.*", ""))
                .filter(INCREMENTAL.asPredicate())
                .toList();
        return own.isEmpty() && INCREMENTAL.matcher(text).find() ? List.of(script) : own;
    }
}

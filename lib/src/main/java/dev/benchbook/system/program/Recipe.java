package dev.benchbook.system.program;

import static java.util.stream.Collectors.joining;

import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.source.BuildVariables;
import dev.benchbook.source.SourceBuild;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Units;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What decides the outcome of a program's {@code prepare}. Variants with equal recipes share one.
 *
 * @param variables those of the parameters and variables that it reads
 */
record Recipe(String script, Path directory, Map<String, String> variables) {
    private static final long LARGEST_SCRIPT = Units.MB;

    static Recipe of(ProgramSpec spec, Map<String, String> treated, @Nullable SourceBuild source) {
        String script = spec.fill(spec.steps().prepare());
        Path directory = ProgramFiles.directory(spec);
        String text = ProgramFiles.paths(
                        spec, script, script.matches("(?s).*\\bmake\\b.*") ? "GNUmakefile Makefile makefile" : "")
                .stream()
                .filter(file -> file.startsWith(directory)
                        && Files.isRegularFile(file)
                        && file.toFile().length() <= LARGEST_SCRIPT)
                .flatMap(file -> QuietFiles.read(file).stream())
                .collect(joining("\n", script + "\n", ""));
        boolean runsBuild = source != null
                && ProgramFiles.words(spec, text)
                        .anyMatch(word -> word.matches("[\\w.+-]+")
                                && Files.isRegularFile(
                                        source.prefix().resolve("bin").resolve(word)));
        Map<String, String> variables = new TreeMap<>(spec.parameters());
        variables.putAll(treated);
        variables
                .keySet()
                .removeIf(name -> script.isEmpty()
                        || !(BuildVariables.isRead(name, text) || (runsBuild && name.equals("PREFIX"))));
        return new Recipe(script, directory, variables);
    }
}

package dev.benchbook.system.program;

import dev.benchbook.host.FileSet;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.source.BuildVariables;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Internal. Which files each {@code prepare} of an experiment has written, and so whether their outcomes can exist side by side. */
public final class PreparedFiles {
    private static final int MOST_WATCHED = 200_000;

    private final Map<Recipe, Set<ProgramSpec>> programs = new HashMap<>();

    /** The hash of each file, as that left it. */
    private final Map<Recipe, Map<Path, String>> written = new HashMap<>();

    /** For a server's client, whose preparation gets no treatment. */
    public void add(ProgramSpec client) {
        add(Recipe.of(client, Map.of(), null), client);
    }

    void add(Recipe recipe, ProgramSpec program) {
        programs.computeIfAbsent(recipe, _ -> new HashSet<>()).add(program);
    }

    /** Runs a client's preparation. */
    public void watch(ProgramSpec client, Runnable prepare) {
        watch(Recipe.of(client, Map.of(), null), prepare);
    }

    /** Runs a preparation, and returns the files that it wrote. One that is alone in its experiment is not watched. */
    Set<Path> watch(Recipe recipe, Runnable prepare) {
        FileSet before = look(recipe);
        prepare.run();
        Set<Path> changed = look(recipe).differences(before);
        Map<Path, String> own = written.computeIfAbsent(recipe, _ -> new HashMap<>());
        changed.forEach(file -> own.put(file, new FileSet(List.of(file)).fingerprint()));
        return changed;
    }

    boolean hasRun(Recipe recipe) {
        return written.containsKey(recipe);
    }

    private FileSet look(Recipe recipe) {
        Stream<Path> named = programsOf(recipe)
                .flatMap(program ->
                        ProgramFiles.paths(
                                program,
                                recipe.text(),
                                ProgramFiles.command(program),
                                program.input().file())
                                .stream());
        return new FileSet(
                programs.size() < 2
                        ? List.of()
                        : Stream.concat(
                                        named.filter(path -> !path.startsWith("/proc") && !path.startsWith("/sys"))
                                                .distinct(),
                                        Stream.of(recipe.directory()))
                                .flatMap(path -> Folders.holdsInput(path) || path.equals(recipe.directory())
                                        ? Folders.files(
                                                        path.toFile(),
                                                        file -> !file.getName().matches("\\.git|\\.~.*"))
                                                .limit(MOST_WATCHED)
                                                .map(File::toPath)
                                        : Stream.of(path).filter(Files::isRegularFile))
                                .map(Path::normalize)
                                .toList());
    }

    private Stream<ProgramSpec> programsOf(Recipe recipe) {
        return programs.getOrDefault(recipe, Set.of()).stream();
    }

    /** What its programs' commands name, apart from the directory that they run in and those above that. */
    private Set<Path> named(Recipe recipe) {
        return programsOf(recipe)
                .flatMap(program -> ProgramFiles.paths(
                        program,
                        ProgramFiles.command(program),
                        program.steps().before(),
                        program.input().file())
                        .stream())
                .filter(path -> !recipe.directory().normalize().startsWith(path))
                .collect(Collectors.toSet());
    }

    /** Whether only their preparations tell two programs apart. */
    boolean haveSameCommand(Recipe one, Recipe other) {
        return one.directory().equals(other.directory())
                && programsOf(one)
                        .anyMatch(own -> programsOf(other)
                                .anyMatch(its -> own.argv().equals(its.argv())
                                        && usedParameters(own).equals(usedParameters(its))));
    }

    private static List<String> usedParameters(ProgramSpec program) {
        String command = ProgramFiles.command(program) + " " + program.steps().before() + " "
                + program.input().file();
        return Stream.concat(
                        Stream.of(program.fill(command)),
                        program.parameters().entrySet().stream()
                                .filter(parameter -> BuildVariables.isRead(parameter.getKey(), command))
                                .map(Object::toString))
                .toList();
    }

    /**
     * Whether {@code other} may change what the programs of {@code recipe} get. It does not if each file that it wrote is one that both
     * write alike, or that only its own programs name. One that was seen to write nothing may work elsewhere, unless it has files of its own.
     */
    boolean disturbs(Recipe other, Recipe recipe) {
        if (other.equals(recipe)
                || !hasRun(other)
                || ((other.script().isEmpty() || recipe.script().isEmpty()) && !haveSameCommand(other, recipe))) {
            return false;
        }
        Set<Path> used = named(recipe);
        List<Path> apart = Stream.concat(
                        named(other).stream(), Stream.of(other.directory().normalize()))
                .filter(path ->
                        !recipe.directory().normalize().startsWith(path) && !used.contains(path) && Files.exists(path))
                .toList();
        Map<Path, String> its = filesOf(other);
        return its.isEmpty()
                ? apart.isEmpty()
                        && filesOf(recipe).isEmpty()
                        && !other.script().isEmpty()
                : its.keySet().stream()
                        .filter(file ->
                                !Objects.equals(its.get(file), filesOf(recipe).get(file)))
                        .anyMatch(file -> apart.stream().noneMatch(file::startsWith)
                                || used.stream().anyMatch(file::startsWith));
    }

    private Map<Path, String> filesOf(Recipe recipe) {
        return written.getOrDefault(recipe, Map.of());
    }

    /**
     * Why a recipe's programs would get what {@code other} has made, although its first run has just {@code changed} these files.
     * It is a clause that can follow the script.
     */
    Optional<String> staleness(Recipe recipe, Set<Path> changed, Recipe other) {
        Set<Path> used = named(recipe);
        List<Path> programs = used.stream()
                .filter(path -> path.startsWith(recipe.directory().normalize())
                        && Files.isRegularFile(path)
                        && Files.isExecutable(path)
                        && !isScript(path))
                .sorted()
                .toList();
        if (recipe.buildsOtherwiseThan(other)
                && !programs.isEmpty()
                && named(other).containsAll(programs)
                && changed.stream()
                        .noneMatch(file ->
                                programs.contains(file) || file.toString().matches(".*\\.so[.\\d]*"))) {
            return Optional.of("did not build " + programs.getFirst().getFileName() + " again");
        }
        if (changed.isEmpty() && haveSameCommand(other, recipe)) {
            return Optional.of("changed no file");
        }
        return Optional.empty();
    }

    private static boolean isScript(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return in.read() == '#';
        } catch (IOException e) {
            return false;
        }
    }

    /** A file that only another preparation writes, and that is in a folder which this recipe's programs name. */
    Optional<Path> leftover(Recipe recipe) {
        List<Path> folders = named(recipe).stream().filter(Folders::holdsInput).toList();
        // git changes only the files that differ, so those that it leaves are right.
        return written.values().stream()
                .filter(_ -> !recipe.text().contains("git "))
                .flatMap(files -> files.keySet().stream())
                .filter(file -> folders.stream().anyMatch(file::startsWith)
                        && !filesOf(recipe).containsKey(file)
                        && Files.exists(file))
                .filter(_ -> filesOf(recipe).keySet().stream()
                        .anyMatch(own -> folders.stream().anyMatch(own::startsWith)))
                .findFirst();
    }

    /** A file that a client's command names, and that two preparations have written differently. */
    public Optional<Path> overwritten() {
        return written.keySet().stream()
                .flatMap(recipe -> {
                    Set<Path> used = named(recipe);
                    return filesOf(recipe).entrySet().stream()
                            .filter(file -> used.stream().anyMatch(file.getKey()::startsWith)
                                    && written.values().stream()
                                            .anyMatch(others -> !others.getOrDefault(file.getKey(), file.getValue())
                                                    .equals(file.getValue())));
                })
                .map(Map.Entry::getKey)
                .findFirst();
    }
}

package dev.benchbook.kernel.magic;

import static java.util.stream.Collectors.joining;

import dev.benchbook.display.Bundle;
import dev.benchbook.failure.Require;
import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.kernel.shell.evaluation.CellFailure;
import dev.benchbook.text.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;

/** The magics that add libraries, also under the names that IJava and JJava give them. */
final class LibraryMagics {
    private final Shell shell;
    private final MavenLibraries maven = new MavenLibraries();

    LibraryMagics(Shell shell) {
        this.shell = shell;
    }

    List<Magic> all() {
        Magic libraries = new Magic(
                "%maven",
                "GROUP:ARTIFACT:VERSION ...",
                "Adds libraries and their dependencies, using your Maven settings.",
                call -> add(
                        call,
                        () -> maven.resolve(call.words().stream()
                                .filter(word -> !word.matches("-v|--verbose"))
                                .toList())));
        Magic repository = new Magic("%mavenRepo", "ID URL", "Adds a repository for libraries.", this::repository);
        Magic pomFile = new Magic(
                "%loadFromPOM",
                "FILE",
                "Adds the dependencies of a pom.xml.",
                call -> add(call, () -> maven.resolvePom(TextFiles.readNamed(PathArguments.path(call.argument())))));
        Magic pomCell = new Magic(
                "%%loadFromPOM",
                "",
                "Adds the cell's <dependency> and <repository> elements.",
                call -> add(call, () -> maven.resolvePom(call.body())));
        return List.of(
                libraries,
                libraries.alias("%addMavenDependency"),
                libraries.alias("%addMavenDependencies"),
                repository,
                repository.alias("%addMavenRepo"),
                pomFile,
                pomFile.alias("%pom"),
                pomCell,
                pomCell.alias("%%pom"),
                new Magic(
                        "%classpath",
                        "[PATH ...]",
                        "Adds jars, folders of classes, or what matches a pattern such as lib/*.jar. Alone, lists what was added.",
                        call -> call.argument().isEmpty() ? list() : add(call, () -> files(call, Stream::of))),
                new Magic(
                        "%jars",
                        "PATH ...",
                        "Adds jars, those in a folder, or those that match a pattern.",
                        call -> add(call, () -> files(call, LibraryMagics::jars))));
    }

    private List<Bundle> repository(Magic.Call call) {
        List<String> words = call.words();
        Require.that(
                words.size() == 2 && words.getLast().matches("(https?|file):/.+"),
                "Give a name and a URL, as in %mavenRepo ours https://example.org/maven.");
        maven.addRepository(words.getFirst(), words.getLast());
        return List.of();
    }

    private List<Bundle> list() {
        return Bundle.text(
                        shell.libraries().isEmpty()
                                ? "No library has been added."
                                : shell.libraries().stream().map(Path::toString).collect(joining("\n")))
                .render();
    }

    /** A single path needs no quotes around its spaces. */
    private static List<Path> files(Magic.Call call, Function<Path, Stream<Path>> select) {
        boolean single = !PathArguments.matches(call.argument()).isEmpty();
        List<Path> files = new ArrayList<>();
        for (String typed : single ? List.of(call.argument()) : call.words()) {
            Require.that(
                    files.addAll(PathArguments.matches(typed).stream()
                            .flatMap(select)
                            .toList()),
                    "Nothing is at " + typed
                            + ". Give a jar or a folder of classes; a relative path starts in the notebook's folder.");
        }
        return files;
    }

    private static Stream<Path> jars(Path path) {
        return Files.isDirectory(path)
                ? PathArguments.matches(path + "/*.jar").stream()
                : Stream.of(path).filter(file -> file.toString().endsWith(".jar"));
    }

    private List<Bundle> add(Magic.Call call, Callable<List<Path>> find) throws CellFailure {
        List<Path> libraries = shell.call(call.cell(), find);
        Require.that(
                !libraries.isEmpty(),
                "That brings no jar. Name a library that has classes; test dependencies are left out.");
        List<String> added = new ArrayList<>();
        for (Path library : libraries) {
            String name = String.valueOf(library.getFileName());
            shell.addLibrary(library)
                    .ifPresentOrElse(
                            earlier -> call.cell()
                                    .print(
                                            "stderr",
                                            name + " has classes that " + earlier
                                                    + " already provides, and those stay in use. "
                                                    + (!earlier.matches("(tablesaw|benchbook).*")
                                                            ? "To use " + name
                                                                    + ", restart the kernel and add it first.\n"
                                                            : "The kernel cannot run with another version.\n")),
                            () -> added.add(name));
        }
        // DriverManager scans for drivers only once, possibly before these jars were added. Loading a driver registers
        // it.
        shell.call(
                call.cell(),
                () -> ServiceLoader.load(java.sql.Driver.class).stream()
                        .map(ServiceLoader.Provider::get)
                        .toList());
        if (!added.isEmpty()) {
            call.cell().print("stdout", "Added " + String.join(", ", added) + "\n");
        }
        return List.of();
    }
}

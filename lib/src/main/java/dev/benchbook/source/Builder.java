package dev.benchbook.source;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.BuildFailure;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Directories;
import dev.benchbook.host.InputFiles;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.SourceSpec;
import dev.benchbook.postgres.Installation;
import dev.benchbook.process.Command;
import dev.benchbook.text.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes one build: checks out, patches, runs the user's command, and finds out what that has installed.
 *
 * @param server the experiment's, if it has one
 */
record Builder(
        SourceSpec source, List<Patch> patches, Optional<Installation> server, BuildEntry entry, Journal journal) {
    private Path checkout() {
        return entry.checkout(source);
    }

    private Path log() {
        return entry.work().resolve("build.log");
    }

    void build(Consumer<String> progress) throws IOException, InterruptedException {
        progress.accept("Building " + source.describe());
        Files.createDirectories(entry.prefix());
        if (source.inPlace()) {
            Files.setPosixFilePermissions(entry.prefix(), PosixFilePermissions.fromString("rwx------"));
        }
        Files.createDirectory(
                entry.work(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        checkOut();
        Set<String> checkedOut =
                entry.installed().stream().map(BuildEntry::stamp).collect(Collectors.toSet());
        Optional<ServerCopy> copy = server.map(original -> new ServerCopy(original, entry.serverCopy()));
        Command command = Command.of("sh", "-c", source.command())
                .withOwnEnvironment()
                .in(checkout())
                .environment("PREFIX", entry.prefix().toString())
                .environment(
                        "TMPDIR",
                        Files.createDirectory(entry.work().resolve("tmp")).toString());
        // Slurm's nodes share the cache, and may differ in what -march=native means.
        Optional<Path> compilers =
                new CompilerCache(entry).prepare(command, source.cflags() + " " + System.getenv("SLURMD_NODENAME"));
        Optional<Path> config = copy.isPresent() ? copy.get().make(journal) : Optional.empty();
        config.ifPresent(own -> command.environment("PG_CONFIG", own.toString()));
        command.environment(
                "PATH",
                Stream.concat(compilers.stream(), config.map(Path::getParent).stream())
                                .map(directory -> directory + ":")
                                .collect(Collectors.joining())
                        + BuildTools.path());
        List<Path> preloaded = new ArrayList<>();
        String fixedBecause = recordLinks(command, preloaded);
        if (source.cflags() != null) {
            preloaded.add(entry.flags().prepare(source.cflags(), command, journal));
        }
        preload(preloaded, command);
        run(command, progress);
        if (source.cflags() != null) {
            entry.flags().fault().ifPresent(fault -> {
                throw failure(fault);
            });
        }
        Optional<Path> bin = installedServer(copy);
        List<Path> products = entry.installed().stream()
                .filter(file -> !checkedOut.contains(BuildEntry.stamp(file)))
                .toList();
        if (products.isEmpty() && !(source.inPlace() && source.command().matches("(?s)(.*; )?(:|true)"))) {
            throw failure(
                    source.inPlace()
                            ? "The build of " + source.describe()
                                    + " made nothing, so an old program would be measured. Have it build from clean, as make -B does."
                            : "The build command installed nothing. Make it install into \"$PREFIX\".");
        }
        progress.accept("Finding out what can be relinked in " + source.describe());
        List<Layouts.Target> targets = fixedBecause.isEmpty() ? entry.layouts().match(entry.installed()) : List.of();

        if (!source.inPlace()) {
            openToServers();
        }
        entry.noteProducts(products);
        entry.finish(bin, targets, fixedBecause.isEmpty() ? againstRelinking(targets) : fixedBecause);
    }

    /** Why these do not give the build a new layout, or nothing. */
    private String againstRelinking(List<Layouts.Target> targets) {
        Path postgres = entry.prefix().resolve("bin/postgres");
        boolean isServer = Files.exists(postgres);
        return targets.stream()
                        .anyMatch(target -> !isServer || Path.of(target.file()).equals(postgres))
                ? ""
                : "no link that the build was seen to do gives the installed " + (isServer ? "server" : "programs");
    }

    private void run(Command command, Consumer<String> progress) throws InterruptedException {
        LoggedCommand build = new LoggedCommand(command, log());
        try (OpenedFiles foreign = OpenedFiles.watch(OwnFolder.of(source, entry)
                .filter(own -> own.isReachedBy(source.command()))
                .map(OwnFolder::differing)
                .orElse(List.of()))) {
            int status = build.run(journal, line -> progress.accept("Building " + source.describe() + ", " + line));
            if (status != 0) {
                throw failure(source.describe() + " does not build: the command ended with exit status " + status
                        + ".\n" + build.cause());
            }
            foreign.first().ifPresent(file -> {
                throw new BenchbookException(
                        "The build of " + source.describe() + " reads " + file
                                + ", which is not that revision's. Use paths and links that stay in the checkout, or copy that file out of the repository.");
            });
        }
    }

    private void checkOut() throws IOException, InterruptedException {
        String commit = requireNonNull(source.commit());
        Optional<Path> packed = Stream.of(InputFiles.resolve(SourceBuild.packName(commit)), SourceBuild.ownPack(commit))
                .filter(Files::exists)
                .findFirst();
        Path pack = entry.work().resolve("commit.pack");
        if (packed.isEmpty()) {
            Repository.at(source.repository()).pack(commit, pack);
        }
        Command.of("sh", "-c", Resources.text(Builder.class, "checkout.sh"), "sh", packed.orElse(pack), commit)
                .in(Files.createDirectories(checkout()))
                .run(journal)
                .orFail("check out " + commit + " with git");
        Files.deleteIfExists(pack);
        for (Patch patch : patches) {
            Path file = Files.write(
                    entry.work().resolve("next.patch"), patch.content().array());
            Command command = patch.isEncodedMail()
                    ? Command.of("sh", "-c", Resources.text(Builder.class, "apply-mail.sh"), "sh", file)
                    : Command.of("git", "apply", "--verbose", "--whitespace=nowarn", file);
            LoggedCommand apply = new LoggedCommand(command.in(checkout()), log());
            if (apply.run(journal, _ -> {}) != 0) {
                throw failure(patch.name() + " does not apply to " + source.revision() + " (" + commit.substring(0, 10)
                        + "). Rebase it, or name the revision that it was made for.\n" + apply.gitErrors());
            }
        }
    }

    /** Returns why that cannot be done, or nothing. */
    private String recordLinks(Command command, List<Path> preloaded) throws IOException {
        if (source.fixedLayout()) {
            return "fixedLayout() was asked for";
        }
        try {
            preloaded.add(entry.layouts().prepareRecording(entry.directory(), command, journal));
            return "";
        } catch (Unavailable e) {
            return "relinking needs a C compiler with binutils 2.36 or newer";
        }
    }

    /** They are copied, as the dynamic linker splits LD_PRELOAD at spaces, which their paths may have. */
    private void preload(List<Path> libraries, Command command) throws IOException {
        Path plain = journal.scratch(Directories.scratch()).path();
        StringJoiner variable = new StringJoiner(" ");
        for (Path library : libraries) {
            variable.add(
                    Files.copy(library, plain.resolve(library.getFileName())).toString());
        }
        Optional.ofNullable(System.getenv("LD_PRELOAD")).ifPresent(variable::add);
        command.environment("LD_PRELOAD", variable.toString());
    }

    /** The bin directory of the server that it built, or of the copy that has its extension. */
    private Optional<Path> installedServer(Optional<ServerCopy> copy) {
        Path own = entry.prefix().resolve("bin");
        boolean isServer = Files.exists(own.resolve("postgres"));
        Optional<Path> extended =
                copy.filter(_ -> !isServer).flatMap(original -> original.withExtension(entry.prefix(), journal));
        if (extended.isEmpty()) {
            Command.of("rm", "-rf", "--", entry.serverCopy()).attempt().orFail("remove the server's copy");
        }
        return isServer && server.isPresent() ? Optional.of(own) : extended;
    }

    private BuildFailure failure(String message) {
        return new BuildFailure(message + "\nThe log is " + log(), requireNonNull(source.commit()));
    }

    private void openToServers() {
        Command.of(
                        "find",
                        entry.directory(),
                        "-path",
                        entry.work(),
                        "-prune",
                        "-o",
                        "!",
                        "-type",
                        "l",
                        "-exec",
                        "chmod",
                        "a+rX",
                        "{}",
                        "+")
                .attempt()
                .orFail("open the build to the servers' account");
    }
}

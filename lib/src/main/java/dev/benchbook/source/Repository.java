package dev.benchbook.source;

import dev.benchbook.display.Shown;
import dev.benchbook.failure.Require;
import dev.benchbook.host.Directories;
import dev.benchbook.host.InputFiles;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.SourceSpec;
import dev.benchbook.process.Command;
import dev.benchbook.process.Watchdog;
import dev.benchbook.text.Json;
import dev.benchbook.text.Resources;
import dev.benchbook.text.Spelling;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Internal. Reads a git repository: the user's own, or Benchbook's mirror of one at a URL. */
public final class Repository {
    private static final Pattern COMMIT = Pattern.compile("(?m)^(\\p{XDigit}{40,64}) ?(.*)$");

    private final String location;
    private final Path directory;

    public record Commit(String id, String subject) {
        public String shortId() {
            return id.substring(0, 10);
        }
    }

    private Repository(String location, Path directory) {
        this.location = location;
        this.directory = directory;
    }

    public static Repository at(String location) {
        return new Repository(
                location,
                isUrl(location)
                        ? Directories.own("repositories").resolve(Json.fingerprint(location))
                        : Path.of(location).toAbsolutePath());
    }

    static boolean isUrl(String location) {
        return location.matches("\\w[\\w+]*://.+|\\w[\\w.@-]*:[^:].*") && !Files.isDirectory(Path.of(location));
    }

    /** The source with the commit that its revision names now. */
    public static SourceSpec pin(SourceSpec source) {
        Repository repository = Repository.at(source.repository());
        return source.at(
                source.revision(),
                source.revision().equals(SourceSpec.WORKING_TREE)
                        ? repository.commitWorkingTree()
                        : repository.resolve(source.revision()).id());
    }

    /** Makes a commit that exists only as a pack of Benchbook's, and returns its ID. Equal files give an equal commit. */
    private String commitWorkingTree() {
        String head = resolve("HEAD").id();
        InputFiles.removeUnused(Directories.own("packs"));
        try (Journal journal = Journal.open()) {
            String printed = withConfiguration(
                            "bash",
                            "-c",
                            Resources.text(Repository.class, "working-tree.sh"),
                            "bash",
                            directory,
                            head,
                            journal.scratch(Directories.scratch()).path(),
                            Directories.own("packs"))
                    .within(Watchdog.BULK)
                    .run(journal)
                    .orFail("read the working tree of " + location);
            return printed.lines().toList().getLast();
        }
    }

    /** The top of its working tree, if it has one here. */
    Optional<Path> top() {
        return Optional.of(git("rev-parse", "--show-toplevel"))
                .filter(found -> found.status() == 0 && !isUrl(location))
                .map(found -> Path.of(found.output().strip()));
    }

    /** The path from the top of the working tree to its directory, with a slash at its end; empty at the top. */
    public String subdirectory() {
        Command.Finished found = git("rev-parse", "--show-prefix");
        return found.status() == 0 ? found.output().strip() : "";
    }

    /** With the user's own configuration, which has their credentials. It never asks a question. */
    private static Command withConfiguration(Object... argv) {
        return Command.of(argv).withOwnEnvironment().environment(Map.of("LC_ALL", "C", "GIT_TERMINAL_PROMPT", "0"));
    }

    private Command.Finished git(Object... arguments) {
        Command.Finished finished = withConfiguration(
                        "git", "-C", directory, "-c", "log.showSignature=false", List.of(arguments))
                .attempt();
        Require.that(finished.status() != 127, "Building from source needs git, which is not on the path. Install it.");
        return finished;
    }

    private static List<Commit> commits(Command.Finished log) {
        return log.status() != 0
                ? List.of()
                : COMMIT.matcher(log.output())
                        .results()
                        .map(line -> new Commit(line.group(1), line.group(2)))
                        .toList();
    }

    private Optional<Commit> find(String revision) {
        return commits(git("log", "-1", "--format=%H %s", revision + "^{commit}", "--")).stream()
                .findFirst();
    }

    /** Whether this names a commit, as far as it has been fetched. */
    public boolean has(String revision) {
        return !revision.startsWith("-")
                && (revision.equals(".") || find(revision).isPresent());
    }

    public Commit resolve(String revision) {
        if (isUrl(location)
                && find(revision).filter(known -> known.id().equals(revision)).isEmpty()) {
            fetch();
        }
        return find(revision).orElseThrow(() -> {
            Command.Finished names = git("for-each-ref", "--format=%(refname:short)");
            return new BenchbookException(
                    names.status() != 0
                            ? "Cannot read " + location + " as a git repository. git says: " + names.lastLines()
                            : (location.equals(".") ? "The repository here" : location) + " has no revision \""
                                    + revision + "\"."
                                    + Spelling.suggestion(
                                            revision, names.output().lines().toList())
                                    + " Name a branch, a tag or a commit.");
        });
    }

    private void fetch() {
        try (Journal journal = Journal.open()) {
            Path draft = journal.scratch(Directories.own("repositories")).path();
            boolean first = !Files.exists(directory);
            LoggedCommand git = new LoggedCommand(
                    first
                            ? withConfiguration(
                                    "git", "clone", "--progress", "--mirror", "--", location, draft.resolve("mirror"))
                            : withConfiguration("git", "-C", directory, "fetch", "--prune"),
                    draft.resolve("log"));
            Optional<Shown> shown = first ? Optional.of(Shown.of("Cloning " + location)) : Optional.empty();
            int status = git.run(
                    journal, progress -> shown.ifPresent(line -> line.update("Cloning " + location + ", " + progress)));
            Require.that(
                    status == 0,
                    "Cannot fetch " + location + ". Check that git clone reaches it without asking anything. git says: "
                            + git.cause());
            draft.resolve("mirror").toFile().renameTo(directory.toFile());
            shown.ifPresent(line -> line.update("Cloned " + location + "."));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BenchbookException("Fetching " + location + " was interrupted.", e);
        }
    }

    /** The first commit, and those on the line of first parents from it to the last. */
    public List<Commit> history(String first, String last) {
        Commit from = resolve(first);
        Commit to = resolve(last);
        Require.that(!from.equals(to), first + " and " + last + " are the same commit. Name an older one first.");
        Require.that(
                git("merge-base", "--is-ancestor", from.id(), to.id()).status() == 0,
                first + " is not an ancestor of " + last
                        + ". Name the older one first; for two branches, begin at their git merge-base.");
        List<Commit> later =
                commits(git("log", "--first-parent", "--reverse", "--format=%H %s", from.id() + ".." + to.id(), "--"));
        Require.that(
                find(later.getFirst().id() + "^").equals(Optional.of(from)),
                first + " was merged into " + last + " from a side branch. Begin at a commit in git log --first-parent "
                        + last + ".");
        return Stream.concat(Stream.of(from), later.stream()).toList();
    }

    /** Writes the objects of one commit, without its history. The file appears only once it is whole. */
    void pack(String commit, Path file) {
        withConfiguration("bash", "-c", Resources.text(Repository.class, "pack.sh"), "bash", directory, commit, file)
                .attempt()
                .orFail("read the commit " + commit + " from " + location);
    }
}

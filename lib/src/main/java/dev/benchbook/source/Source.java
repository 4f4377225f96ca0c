package dev.benchbook.source;

import dev.benchbook.failure.Require;
import dev.benchbook.model.SourceSpec;
import dev.benchbook.text.Privacy;
import dev.benchbook.text.Secrets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Code to build: a git repository, a revision, patches and a command. Immutable. {@code Build.from(source)} makes a treatment of it. The
 * revision and the patches are read whenever the experiment is run. Changes that are not committed are no part of it, except under {@link #workingTree}.
 */
public final class Source {
    private final SourceSpec spec;

    private Source(SourceSpec spec) {
        this.spec = spec;
    }

    /** The repository in this directory, at its HEAD. It is only read. */
    public static Source git(Path directory) {
        return git(directory.toAbsolutePath().normalize().toString());
    }

    /** The repository in this directory or at this URL, at its HEAD. One at a URL is cloned once, and fetched from for each run. */
    public static Source git(String directoryOrUrl) {
        Require.that(
                Repository.isUrl(directoryOrUrl) || Files.isDirectory(Path.of(directoryOrUrl)),
                "There is no folder " + directoryOrUrl
                        + ". Name a git repository, by its URL or by a path that starts in the notebook's folder.");
        Require.that(
                !directoryOrUrl.matches("https?://[^/]*@.*"),
                "The URL has a user or a password, and would be stored with the results. Use git's credential helper.");
        return new Source(new SourceSpec(directoryOrUrl, "HEAD", null, List.of(), "", false, null, false));
    }

    /** The shell command that builds it, in a private checkout, and installs it into {@code $PREFIX}. For a PGXS extension, {@code make install} will do. */
    public Source build(String command) {
        Require.that(
                !command.isBlank() && command.indexOf(0) < 0,
                "The build command is empty or has a NUL character. Give one such as make install PREFIX=\"$PREFIX\".");
        return new Source(spec.withCommand(command, spec.inPlace()));
    }

    /** Leaves what the command builds in the checkout, so that it need install nothing. A {@code Program} then runs in that checkout. */
    public Source inPlace() {
        return new Source(spec.withCommand(spec.command(), true));
    }

    /** The same as its folder is now, with the changes that are not committed. A new file counts if it is text, and git does not ignore it. */
    public Source workingTree() {
        Require.that(
                !Repository.isUrl(spec.repository()),
                "A repository at a URL has no working tree. Name a revision, or a folder.");
        return new Source(spec.at(SourceSpec.WORKING_TREE, null));
    }

    /** Builds it now, unless it has been built, and gives this file of its checkout, such as {@code "target/benchmarks.jar"}. */
    public Path file(String path) {
        Require.that(
                !spec.command().isEmpty(),
                "The source has no build command. Add one, such as .build(\"mvn package\").");
        Path checkout =
                SourceBuild.now(Repository.pin(inPlace().fixedLayout().spec)).prefix();
        Path file = checkout.resolve(path).normalize();
        Require.that(
                file.startsWith(checkout) && Files.exists(file),
                "The build of " + spec.describe() + " has no file " + path
                        + ". Name one by its path in the checkout, which is " + checkout + ".");
        return file;
    }

    /** The same at a branch, a tag, a commit or any other revision that git knows, such as {@code "master~3"}. */
    public Source at(String revision) {
        Require.that(
                revision.matches("[^-\\p{Cc}]\\P{Cc}*"),
                "\"" + revision + "\" is not a revision. Give a branch, a tag or a commit.");
        return new Source(spec.at(revision, null));
    }

    /** The same with these patches, in order and after any earlier ones. They are unified diffs, as git diff and git format-patch write them. The cover letter of a series is passed over. */
    public Source patch(Path... files) {
        List<String> patches = Stream.of(files)
                .filter(file -> files.length == 1 || !Patch.isCoverLetter(file))
                .map(Path::toString)
                .toList();
        patches.forEach(Patch::read);
        return new Source(spec.withPatches(
                Stream.concat(spec.patches().stream(), patches.stream()).toList()));
    }

    /**
     * The same with these flags, after any earlier ones, at the end of every command that compiles or links C or C++. So they overrule the
     * project's own, and leave the rest of those in place. A build that compiles a file without them fails.
     */
    public Source cflags(String flags) {
        Require.that(flags.indexOf(0) < 0, "The flags have a NUL character. Take it out.");
        return new Source(spec.withCode(
                spec.fixedLayout(),
                StringUtils.stripToNull((Objects.toString(spec.cflags(), "") + " " + flags).replace('\n', ' '))));
    }

    /** Keeps the programs as the command linked them, such as for a patch that is about their layout. A small effect then carries a warning. */
    public Source fixedLayout() {
        return new Source(spec.withCode(true, spec.cflags()));
    }

    /** Internal. */
    public SourceSpec spec() {
        return spec;
    }

    @Override
    public String toString() {
        return Privacy.withoutHome(Secrets.hidden(spec.repository())) + " at " + spec.describe();
    }
}

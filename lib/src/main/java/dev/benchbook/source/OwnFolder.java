package dev.benchbook.source;

import dev.benchbook.model.SourceSpec;
import dev.benchbook.process.Command;
import dev.benchbook.text.QuietFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The user's own working tree, beside a checkout of the same repository. A build or a program that reaches into it, by a full path, a link or
 * PYTHONPATH, has the same code whatever the revision.
 */
record OwnFolder(Path top, Path checkout) {
    /** Empty for a repository at a URL, or on another machine. */
    static Optional<OwnFolder> of(SourceSpec source, BuildEntry entry) {
        return Repository.at(source.repository()).top().map(top -> new OwnFolder(top, entry.checkout(source)));
    }

    private Stream<Path> tracked() {
        return Stream.of(StringUtils.split(
                        Command.of("git", "-C", checkout, "ls-files", "-z")
                                .attempt()
                                .output(),
                        '\0'))
                .map(Path::of);
    }

    /** Its files whose content is another in the checkout. */
    List<Path> differing() {
        return tracked()
                .filter(this::differs)
                .map(top::resolve)
                .flatMap(file -> Stream.concat(Stream.of(file), compiled(file)))
                .toList();
    }

    private boolean differs(Path file) {
        try {
            return Files.isRegularFile(top.resolve(file), LinkOption.NOFOLLOW_LINKS)
                    && Files.mismatch(top.resolve(file), checkout.resolve(file)) >= 0;
        } catch (IOException e) {
            return false;
        }
    }

    /** Python opens these in place of a module's source. */
    private static Stream<Path> compiled(Path file) {
        Path cache = file.resolveSibling("__pycache__");
        return QuietFiles.list(
                        cache,
                        Pattern.quote(String.valueOf(file.getFileName()).replaceFirst("\\.py$", "")) + "\\..*\\.pyc")
                .stream()
                .map(cache::resolve);
    }

    /** Whether a build with this command is led into it. Only then is it watched, as an editor opens files there too. */
    boolean isReachedBy(String command) {
        return command.contains(top.toString())
                || tracked()
                        .map(checkout::resolve)
                        .filter(Files::isSymbolicLink)
                        .anyMatch(this::leadsHere);
    }

    private boolean leadsHere(Path link) {
        try {
            return link.toRealPath().startsWith(top) && !link.toRealPath().startsWith(checkout);
        } catch (IOException e) {
            return false;
        }
    }
}

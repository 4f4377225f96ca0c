package dev.benchbook.model;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.benchbook.text.Call;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Code to build.
 *
 * @param repository a directory or a URL
 * @param commit what the revision named when the experiment was run; absent until then
 * @param patches paths, as the user named them
 * @param cflags what is added to each command of a C or C++ compiler
 * @param inPlace whether it is used in its checkout, and installs nothing
 */
public record SourceSpec(
        String repository,
        String revision,
        @Nullable String commit,
        List<String> patches,
        String command,
        boolean fixedLayout,
        @Nullable String cflags,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean inPlace) {
    /** The revision of what is not committed yet. No name in git has a space. */
    public static final String WORKING_TREE = "working tree";
    /** The subject of every treatment that chooses a build. */
    public static final String SUBJECT = "the build";

    /** The same with these variables set for its command. */
    public SourceSpec withVariables(Map<String, String> variables) {
        String exports = new TreeMap<>(variables)
                .entrySet().stream()
                        .map(variable -> "export " + variable.getKey() + "='"
                                + variable.getValue().replace("'", "'\\''") + "'; ")
                        .collect(joining());
        return withCommand(exports + command, inPlace);
    }

    public SourceSpec withCommand(String other, boolean staysInPlace) {
        return new SourceSpec(repository, revision, commit, patches, other, fixedLayout, cflags, staysInPlace);
    }

    public SourceSpec at(String otherRevision, @Nullable String itsCommit) {
        return new SourceSpec(repository, otherRevision, itsCommit, patches, command, fixedLayout, cflags, inPlace);
    }

    public SourceSpec withPatches(List<String> others) {
        return new SourceSpec(repository, revision, commit, others, command, fixedLayout, cflags, inPlace);
    }

    public SourceSpec withCode(boolean fixed, @Nullable String flags) {
        return new SourceSpec(repository, revision, commit, patches, command, fixed, flags, inPlace);
    }

    /** Such as "master + v2.patch". */
    public String describe() {
        return revision.replaceFirst("^(\\p{XDigit}{10})\\p{XDigit}{30,}$", "$1")
                + patches.stream()
                        .map(patch -> " + " + Path.of(patch).getFileName())
                        .collect(joining())
                + (cflags == null ? "" : " with " + cflags);
    }

    /** The calls that make it, with the commit in place of a revision that may have moved on. */
    public String call() {
        return Call.of("Source.git", repository)
                .then("build", command)
                .thenIf(inPlace, "inPlace")
                .thenIf(revision.equals(WORKING_TREE), "workingTree")
                .thenIf(!revision.equals(WORKING_TREE), "at", requireNonNullElse(commit, revision))
                .thenEach(patches, (so, patch) -> so.then("patch", Call.path(patch)))
                .thenIf(cflags != null, "cflags", requireNonNullElse(cflags, ""))
                .thenIf(fixedLayout, "fixedLayout")
                .toString();
    }
}

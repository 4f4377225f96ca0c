package dev.benchbook.postgres;

import dev.benchbook.failure.Require;
import dev.benchbook.host.InputFiles;
import dev.benchbook.process.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Internal. The files that a script's COPY statements read by a relative path. The server looks for those in its data directory, so they
 * are copied there from the notebook's folder.
 */
public record ServerCopies(Cluster cluster, String script) {
    private static final Pattern COPY_FROM =
            Pattern.compile("(?i)(?<![\\\\\\w])copy\\s[^;'\\\\]*?\\bfrom\\s+'([^'/][^']*)'");

    private List<String> names() {
        return COPY_FROM
                .matcher(script)
                .results()
                .map(copy -> copy.group(1))
                .distinct()
                .filter(name -> Files.isRegularFile(InputFiles.resolve(name)))
                .toList();
    }

    /** The servers' account writes them, as it could have put a link in their place. */
    public void provide() {
        for (String name : names()) {
            Require.that(
                    !Path.of(name).normalize().startsWith(".."),
                    "The server cannot reach " + name
                            + ", which is outside the notebook's folder. Write \\copy in place of COPY.");
            cluster.run(
                    Command.of(
                                    "sh",
                                    "-c",
                                    "mkdir -p \"${0%/*}\" && set -C && cat >\"$0\"",
                                    cluster.data().resolve(name))
                            .unprivileged()
                            .withPrefix(List.of(
                                    "sh",
                                    "-c",
                                    "exec \"$@\" <\"$0\"",
                                    InputFiles.resolve(name).toString())),
                    "give " + name + " to the server");
        }
    }

    public void remove() {
        names().forEach(name -> cluster.run(
                Command.of("rm", "--", cluster.data().resolve(name)).unprivileged(),
                "remove the server's copy of " + name));
    }
}

package dev.benchbook.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.failure.Require;
import dev.benchbook.host.InputFiles;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.process.Command;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Resources;
import dev.benchbook.text.TextFiles;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Internal. A file that a dataset is built from: a psql script, or a dump in any of pg_dump's formats. */
public final class SetupFile {
    /** A larger script is streamed, and taken to be data that names no files. */
    static final long MAX_SCRIPT_BYTES = 64 * Units.MB;

    private static final int HEAD_BYTES = 512;
    private static final String DUMP_TITLE = "-- PostgreSQL database dump";
    private static final Pattern RELATIVE_INCLUDE =
            Pattern.compile("(?m)^[ \\t]*\\\\(?:ir|include_relative)[ \\t]+(?:'([^'/].*?)'|([^\\s'/:][^\\s;]*))");

    private final String name;
    private final Path path;
    private final Format format;

    private enum Format {
        SCRIPT,
        PLAIN,
        GZIPPED,
        ARCHIVE
    }

    public SetupFile(String name) {
        this.name = name;
        path = InputFiles.resolve(name);
        format = Files.exists(path.resolve("toc.dat")) ? Format.ARCHIVE : formatOfFile();
    }

    private Format formatOfFile() {
        Require.that(
                !Files.isDirectory(path),
                name + " is a folder, and not one that pg_dump made. Name a script or a dump.");
        try (InputStream in = Files.newInputStream(path)) {
            String head = new String(in.readNBytes(HEAD_BYTES), ISO_8859_1);
            Require.that(!head.isEmpty(), name + " is empty. Write it again.");
            Require.that(
                    !head.contains("-- PostgreSQL database cluster dump"),
                    name + " is from pg_dumpall, and a dataset is one database. Dump that with pg_dump.");
            if (head.startsWith("PGDMP") || head.startsWith("toc.dat")) {
                return Format.ARCHIVE;
            }
            if (head.startsWith("\u001f\u008b")) {
                return Format.GZIPPED;
            }
            return head.contains(DUMP_TITLE) || Files.size(path) > MAX_SCRIPT_BYTES ? Format.PLAIN : Format.SCRIPT;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private BenchbookException unreadable(IOException cause) {
        return new BenchbookException(
                "Cannot read " + name + " (" + cause.getClass().getSimpleName()
                        + "). A relative path starts in the notebook's folder.",
                cause);
    }

    /** Whether it holds data, rather than a script that may use other files and tables. */
    public boolean isDump() {
        return script().map(text -> StringUtils.left(text, HEAD_BYTES).contains(DUMP_TITLE))
                .orElse(true);
    }

    /** A script's text. */
    public Optional<String> script() {
        try {
            return format == Format.SCRIPT ? Optional.of(withIncludes(TextFiles.read(path))) : Optional.empty();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** psql reads a script from a pipe, so the files that it includes from beside itself get their paths. */
    private String withIncludes(String script) {
        return RELATIVE_INCLUDE.matcher(script).replaceAll(include -> {
            Path included = InputFiles.directory()
                    .relativize(path.resolveSibling(requireNonNullElse(include.group(1), include.group(2))));
            return Matcher.quoteReplacement("\\i '" + included.toString().replace("'", "''") + "'");
        });
    }

    /** A script that declares its encoding is left to the server to decode. */
    private byte[] input() {
        try {
            String raw = format == Format.SCRIPT ? Files.readString(path, ISO_8859_1) : "";
            return SqlText.declaresEncoding(raw)
                    ? withIncludes(raw).getBytes(ISO_8859_1)
                    : script().orElse("").getBytes(UTF_8);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public List<Path> files() {
        return Files.isDirectory(path)
                ? QuietFiles.list(path, ".*").stream().map(path::resolve).toList()
                : List.of(path);
    }

    /** A guess at what its data takes in a cluster. */
    public long loadedBytes() {
        return (format == Format.GZIPPED || format == Format.ARCHIVE ? 5 : 2)
                * files().stream().mapToLong(file -> file.toFile().length()).sum();
    }

    /** Gives the cluster's database the encoding and the locale of the dumped one, if the dump has those and initdb was given none. */
    public void recreateDatabase(Cluster cluster) {
        if (cluster.hasChosenLocale()) {
            return;
        }
        // The filter stops reading early, so the status says nothing. Loading finds any damage.
        String options = Objects.toString(
                StringUtils.substringBetween(
                        piped(cluster, "dump-locale.awk", Command.of("cat"))
                                .run(cluster.journal())
                                .output(),
                        "options: ",
                        "\n"),
                "");
        if (!options.isEmpty()) {
            cluster.run(
                    cluster.psql(Transport.UNIX, Map.of("options", options))
                            .with("--quiet", "--dbname=template1", "-f", "-")
                            .reading(Sql.text("recreate-database")),
                    "give the database the locale of " + name + ", " + options
                            + ". Install that locale, or choose another with Postgres.initdb(\"--locale=C\")");
            Snapshots.prepareDatabase(cluster);
        }
    }

    /** {@code psql} must run its standard input. */
    public void load(Cluster cluster, Command psql) {
        cluster.run(piped(cluster, "dump.awk", psql), "load " + name);
    }

    private Command piped(Cluster cluster, String filter, Command reader) {
        return reader.withPrefix(List.of(
                        "bash",
                        "-c",
                        Resources.text(SetupFile.class, "load-file.sh"),
                        "bash",
                        format.name(),
                        path.toString(),
                        cluster.installation().program("").toString(),
                        Resources.text(SetupFile.class, filter)))
                .reading(input());
    }
}

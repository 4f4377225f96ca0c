package dev.benchbook.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.failure.Require;
import dev.benchbook.host.Directories;
import dev.benchbook.host.FileSet;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.ServerBuild;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.text.Json;
import dev.benchbook.text.QuietFiles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. The programs of one PostgreSQL build. */
public final class Installation {
    private static final int MIN_MAJOR_VERSION = 15;
    private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) ((\\d+)\\S*)");

    /** Inspecting a build starts six programs, and one run asks for it several times. */
    private static final Map<List<Object>, Installation> KNOWN = new ConcurrentHashMap<>();

    private final Path directory;
    private final int major;
    private final Path shareDirectory;
    private final FileSet files;
    /** A file that is added changes its folder. */
    private final FileSet folders;

    private final ServerBuild build;
    private final Set<String> settingNames;
    private final Map<String, Optional<String>> configured = new ConcurrentHashMap<>();

    private Installation(
            Path directory,
            int major,
            Path shareDirectory,
            FileSet files,
            FileSet folders,
            ServerBuild build,
            Set<String> settingNames) {
        this.directory = directory;
        this.major = major;
        this.shareDirectory = shareDirectory;
        this.files = files;
        this.folders = folders;
        this.build = build;
        this.settingNames = settingNames;
    }

    private static Installation inspect(Path directory, String origin, Set<Path> relinked) {

        Matcher version = VERSION.matcher(Command.of(directory.resolve("postgres"), "--version")
                .attempt()
                .orFail("run " + directory.resolve("postgres")));
        Require.that(
                version.find() && Integer.parseInt(version.group(2)) >= MIN_MAJOR_VERSION,
                "The server in " + directory + " is older than PostgreSQL " + MIN_MAJOR_VERSION
                        + ", which Benchbook needs. Choose a newer one.");
        int major = Integer.parseInt(version.group(2));
        Require.that(
                Command.of(directory.resolve("postgres"), "--version")
                                .unprivileged()
                                .attempt()
                                .status()
                        == 0,
                "PostgreSQL will not run as root, and the unprivileged account cannot get at " + directory
                        + ". Move the build to a place like /opt.");
        Set<String> settingNames = Command.of(directory.resolve("postgres"), "--describe-config")
                .attempt()
                .output()
                .lines()
                .map(line -> line.split("\t")[0].toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        boolean assertions =
                querySetting(directory, "debug_assertions").output().strip().equals("on");
        Path shareDirectory = Path.of(Command.of(directory.resolve("initdb"), "--show", "-D", "/")
                .unprivileged()
                .attempt()
                .orFail("ask initdb where the catalog files are")
                .replaceFirst("(?s).*\\bshare_path=([^\\n]*).*", "$1"));
        List<Path> all = buildFiles(directory, shareDirectory);
        FileSet files = new FileSet(
                all.stream().filter(file -> !relinked.contains(file)).toList());
        FileSet folders = new FileSet(all.stream()
                .flatMap(file -> Stream.ofNullable(file.getParent()))
                .distinct()
                .toList());
        ServerBuild build = new ServerBuild(
                "PostgreSQL " + version.group(1),
                origin.isEmpty() ? files.fingerprint() : Json.fingerprint(List.of(origin, files.fingerprint())),
                assertions);
        return new Installation(directory, major, shareDirectory, files, folders, build, settingNames);
    }

    /**
     * The build in this directory. If null, uses BENCHBOOK_POSTGRES, or else the first found of Benchbook's own build,
     * the one on the PATH and the newest packaged one.
     */
    public static Installation at(@Nullable String binaries) {
        return at(binaries, "", Set.of());
    }

    /** A build from source. The files that are relinked from round to round are identified by its {@code origin}, and not by their content. */
    public static Installation at(@Nullable String binaries, String origin, Set<Path> relinked) {
        Libc.requireLinux();
        Path directory = binaries != null
                ? Path.of(binaries)
                : Directories.variable("BENCHBOOK_POSTGRES").orElseGet(Installation::search);
        Require.that(
                isComplete(directory),
                directory
                        + " does not hold the programs postgres, initdb, psql and pgbench. Name the bin folder of an installed PostgreSQL.");
        try {
            Path real =
                    requireNonNull(directory.resolve("postgres").toRealPath().getParent());
            return KNOWN.compute(
                    List.of(real, origin, relinked),
                    (_, known) -> known != null
                                    && known.files.changed().isEmpty()
                                    && known.folders.changed().isEmpty()
                            ? known
                            : inspect(real, origin, relinked));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path search() {
        Stream<Path> onPath = Stream.of(
                        requireNonNullElse(System.getenv("PATH"), "").split(":"))
                .map(Path::of);
        Stream<Path> packaged = IntStream.iterate(40, major -> major >= MIN_MAJOR_VERSION, major -> major - 1)
                .boxed()
                .flatMap(major -> Stream.of(
                        Path.of("/usr/lib/postgresql/" + major + "/bin"), Path.of("/usr/pgsql-" + major + "/bin")));
        return Stream.of(Stream.of(Directories.home().resolve("tools/postgres/bin")), onPath, packaged)
                .flatMap(directories -> directories)
                .filter(Installation::isComplete)
                .findFirst()
                .orElseThrow(
                        () -> new BenchbookException(
                                "Found no PostgreSQL. Run install/benchbook doctor, which installs one, or name one with Postgres.at(binDirectory)."));
    }

    private static boolean isComplete(Path directory) {
        return Stream.of("postgres", "initdb", "psql", "pgbench")
                .map(directory::resolve)
                .allMatch(Files::isExecutable);
    }

    /** The files that identify the build. A patch may change a program, a library, the catalog or an extension. */
    private static List<Path> buildFiles(Path directory, Path shareDirectory) {
        return Stream.of(
                        filesIn(directory, "postgres|initdb|pgbench"),
                        config(directory, "--pkglibdir").stream()
                                .flatMap(libraries ->
                                        filesIn(Path.of(libraries), "(?!lib).*\\.so|libpqwalreceiver\\.so")),
                        filesIn(shareDirectory, ".*\\.(bki|sql|sample|txt)"),
                        filesIn(shareDirectory.resolve("extension"), ".*"),
                        filesIn(shareDirectory.resolve("tsearch_data"), ".*"))
                .flatMap(some -> some)
                .toList();
    }

    private static Stream<Path> filesIn(Path parent, String names) {
        return QuietFiles.list(parent, names).stream().map(parent::resolve);
    }

    /** The shared libraries that the server links to, including libc, each with its size and mtime. */
    public List<String> linkedLibraries() {
        return Pattern.compile("=> (/.*) \\(0x")
                .matcher(Command.of("ldd", program("postgres")).attempt().output())
                .results()
                .map(found -> new File(found.group(1)))
                .map(library -> library.getName() + " " + library.length() + " " + library.lastModified())
                .toList();
    }

    /** Whether pg_prewarm is installed. It is part of contrib, which a plain "make install" omits. */
    public boolean canPrewarm() {
        return Files.exists(shareDirectory.resolve("extension/pg_prewarm.control"));
    }

    /** The output of pg_config for this option, or empty if it is missing or fails. */
    public Optional<String> config(String option) {
        return configured.computeIfAbsent(option, _ -> config(directory, option));
    }

    private static Optional<String> config(Path directory, String option) {
        return Optional.of(Command.of(directory.resolve("pg_config"), option).attempt())
                .filter(answer -> answer.status() == 0)
                .map(answer -> answer.output().strip());
    }

    /**
     * {@code --describe-config} omits developer options, so a name that it lacks is checked with {@code postgres -C}.
     */
    boolean hasSetting(String name) {
        return settingNames.contains(name)
                || !querySetting(directory, name).output().contains("unrecognized configuration parameter");
    }

    /** The value of a whole-number setting in a server with these settings, as the server reads it or by default. */
    public int wholeSetting(String name, Map<String, String> settings) {
        String[] given =
                settings.containsKey(name) ? new String[] {"-c", name + "=" + settings.get(name)} : new String[0];
        return Integer.parseInt(
                querySetting(directory, name, given).orFail("read " + name).strip());
    }

    /** Whether the server supports huge_page_size. One built against old libc headers can use only the default size. */
    boolean choosesPageSize() {
        return querySetting(directory, "huge_page_size", "-c", "huge_page_size=2MB")
                        .status()
                == 0;
    }

    private static Command.Finished querySetting(Path directory, String name, String... more) {
        return Command.of(
                        directory.resolve("postgres"),
                        "-C",
                        name,
                        "--config-file=/dev/null",
                        "-D",
                        "/",
                        "-c",
                        "data_directory=/",
                        "-c",
                        "log_min_messages=fatal", // or a line about a missing file comes with the value
                        List.of(more))
                .attempt();
    }

    /** Whether a process with these mappings runs the build that was hashed, and not one built since. */
    public boolean isProgramOf(String maps) {
        return files.changed().isEmpty() && maps.lines().anyMatch(line -> line.endsWith(" " + program("postgres")));
    }

    Set<String> settingNames() {
        return settingNames;
    }

    public Path program(String name) {
        return directory.resolve(name);
    }

    public int major() {
        return major;
    }

    public ServerBuild build() {
        return build;
    }
}

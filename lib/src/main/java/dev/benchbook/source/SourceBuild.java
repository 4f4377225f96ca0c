package dev.benchbook.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.benchbook.display.Shown;
import dev.benchbook.failure.BuildFailure;
import dev.benchbook.host.Directories;
import dev.benchbook.host.DirectoryCache;
import dev.benchbook.host.InputFiles;
import dev.benchbook.host.Journal;
import dev.benchbook.host.MachineQueue;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.SourceSpec;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Trial;
import dev.benchbook.postgres.Installation;
import dev.benchbook.process.Account;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Internal. A source's build on this machine, which may be yet to be made. Finding its place in the cache builds nothing. */
public final class SourceBuild {
    /** Increment this whenever the way that builds are made changes. */
    private static final int FORMAT = 2;

    /** How far below its prefix a build's libraries are looked for, as in usr/local/lib/x86_64-linux-gnu/libz.so. */
    private static final int DEPTH = 5;

    private static final Pattern LIBRARY = Pattern.compile("lib.+\\.so(\\.\\d+)*");

    /** A worker has one object for each build, as the variants that share a build also share its layout. */
    private static final Map<String, SourceBuild> BY_KEY = new HashMap<>();

    private static final Map<Optional<String>, Installation> SERVERS = new HashMap<>();

    private final SourceSpec source;
    private final List<Patch> patches;
    private final Optional<Installation> base;
    private final String key;
    private final BuildEntry entry;
    private Optional<BuildEntry.Manifest> manifest = Optional.empty();
    private OptionalLong layoutSeed = OptionalLong.empty();
    private String layoutHash = "";
    private @Nullable List<Path> foreignFiles;

    private SourceBuild(
            SourceSpec source, Optional<Installation> base, List<Patch> patches, String key, BuildEntry entry) {
        this.source = source;
        this.base = base;
        this.patches = patches;
        this.key = key;
        this.entry = entry;
    }

    private static SourceBuild find(SourceSpec source, Optional<Installation> base) {
        List<Patch> patches = source.patches().stream().map(Patch::read).toList();
        String key = Json.fingerprint(List.of(
                requireNonNull(source.commit()),
                patches.stream().map(Patch::hash).toList(),
                source.command(),
                source.fixedLayout(),
                source.inPlace(),
                requireNonNullElse(source.cflags(), ""),
                BuildTools.identity(source.command()),
                base.map(server -> List.of(
                                server.program("").toString(), server.build().hash()))
                        .orElse(List.of())));
        // Slurm's nodes share the cache but not the lock, and relinking changes a build in place.
        BuildEntry entry = new BuildEntry(
                cache().directory()
                        .resolve("v" + FORMAT + "-"
                                + Json.fingerprint(
                                        List.of(key, requireNonNullElse(System.getenv("SLURMD_NODENAME"), "")))),
                source.command());
        return new SourceBuild(source, base, patches, key, entry);
    }

    /** {@code binaries} are those of the experiment's server, if it has one, which an extension is built against. */
    public static SourceBuild of(SourceSpec source, boolean hasServer, @Nullable String binaries) {
        SourceBuild found = find(
                source,
                hasServer
                        ? Optional.of(
                                SERVERS.computeIfAbsent(Optional.ofNullable(binaries), _ -> Installation.at(binaries)))
                        : Optional.empty());
        SourceBuild build = BY_KEY.computeIfAbsent(found.key, _ -> found);
        build.manifest = build.entry.manifest();
        build.foreignFiles = null;
        build.layoutSeed = OptionalLong.empty();
        return build;
    }

    /** Makes the build in this process, unless it has been made. It waits for the machine, as it would disturb a measurement. */
    static SourceBuild now(SourceSpec source) {
        if (!of(source, false, null).isBuilt()) {
            Shown shown = Shown.of("Building " + source.describe());
            try (MachineQueue place = MachineQueue.join(Instant.now());
                    Journal journal = Journal.openAlone("a build", place, shown::update)) {
                SourceBuild build = of(source, false, null);
                if (!build.isBuilt()) {
                    build.build(journal, shown::update);
                }
                shown.update("Built " + source.describe() + ".");
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new BenchbookException("Building " + source.describe() + " was interrupted.", e);
            }
        }
        return of(source, false, null);
    }

    /** The servers' account must be able to reach what is installed, though not to list the builds. */
    private static DirectoryCache cache() {
        Path directory = Directories.own("builds");
        directory.toFile().setExecutable(true, Account.forServers().isEmpty());
        return new DirectoryCache(directory, DirectoryCache.configuredLimit());
    }

    static String packName(String commit) {
        return "/benchbook-commits/" + commit + ".pack";
    }

    static Path ownPack(String commit) {
        return Directories.own("packs").resolve(commit + ".pack");
    }

    /** The patches, and the commit's objects. */
    public static Map<String, Path> travellingFiles(SourceSpec source) {
        String commit = requireNonNull(source.commit());
        Path pack = ownPack(commit);
        InputFiles.removeUnused(Directories.own("packs"));
        if (!Files.exists(pack)) {
            Repository.at(source.repository()).pack(commit, pack);
        }
        Map<String, Path> files = new TreeMap<>(Map.of(packName(commit), pack));
        source.patches().stream().map(InputFiles::resolve).forEach(patch -> files.put(patch.toString(), patch));
        return files;
    }

    /** Equal for the same commit, patches, command, compilers and server, and the files that the command names. */
    public String key() {
        return key
                + BuildTools.namedFiles(source.command()).stream()
                        .map(BuildEntry::stamp)
                        .collect(joining());
    }

    public String describe() {
        return source.describe();
    }

    public boolean isBuilt() {
        return manifest.isPresent();
    }

    /** Under the machine's lock. Throws {@link BuildFailure} if the source is at fault. */
    public void build(Journal journal, Consumer<String> progress) throws InterruptedException {
        cache().remove(entry.directory(), journal);
        cache().evict(
                        BY_KEY.values().stream()
                                .map(build -> build.entry.directory())
                                .collect(Collectors.toSet()),
                        journal);
        try {
            new Builder(source, patches, base, entry, journal).build(progress);
        } catch (IOException e) {
            throw new BenchbookException("Cannot build in " + entry.directory() + " (" + e + "). Make room there.", e);
        }
    }

    public Path prefix() {
        return entry.prefix();
    }

    /** The checkout, if a program is to run there. */
    public Optional<Path> workingDirectory() {
        return Optional.of(prefix()).filter(_ -> source.inPlace());
    }

    /** The files of which a program must open one, to count as using the build. */
    public List<Path> products() {
        return entry.products();
    }

    /** The files in the user's own folder that are otherwise in this build, and that a program must therefore not open. */
    public List<Path> foreignFiles() {
        if (foreignFiles == null) {
            foreignFiles = OwnFolder.of(source, entry).map(OwnFolder::differing).orElse(List.of());
        }
        return foreignFiles;
    }

    /** The bin directory of its server, or of the server that has its extension. Empty until it is built. */
    public Optional<Path> server() {
        return manifest.map(BuildEntry.Manifest::server).map(Path::of);
    }

    /** The variables with which a program finds what it installed, given those that the program has otherwise. */
    public Map<String, String> environment(Map<String, String> others) {
        Map<String, String> variables = new TreeMap<>(Map.of("PREFIX", prefix().toString()));
        String libraryPath = Stream.concat(
                        Stream.of(prefix().resolve("lib")), libraries().stream().map(Path::getParent))
                .distinct()
                .map(String::valueOf)
                .collect(joining(":"));
        Map.of("PATH", prefix().resolve("bin").toString(), "LD_LIBRARY_PATH", libraryPath)
                .forEach((name, directories) -> variables.put(
                        name,
                        StringUtils.stripEnd(
                                directories + ":"
                                        + others.getOrDefault(name, requireNonNullElse(System.getenv(name), "")),
                                ":")));
        return variables;
    }

    /** Its shared libraries, wherever below its prefix they are. */
    private List<Path> libraries() {
        if (!isBuilt()) {
            return List.of();
        }
        try (Stream<Path> files = Files.find(
                prefix(),
                DEPTH,
                (file, _) -> LIBRARY.matcher(String.valueOf(file.getFileName())).matches())) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot list " + prefix() + " (" + e + "). Run this again, which builds it afresh.", e);
        }
    }

    /** A library in a process's maps file that has the name of one of its own, but is from elsewhere. */
    public Optional<String> foreignLibrary(String maps) {
        Set<String> own =
                libraries().stream().map(file -> libraryName(file.toString())).collect(Collectors.toSet());
        return maps.lines()
                .filter(line -> line.contains("/"))
                .map(line -> line.substring(line.indexOf('/')))
                .filter(file ->
                        own.contains(libraryName(file)) && !Path.of(file).startsWith(prefix()))
                .findFirst();
    }

    private static String libraryName(String path) {
        return StringUtils.substringBefore(StringUtils.substringAfterLast(path, '/'), ".so");
    }

    public Set<Path> relinkedFiles() {
        return manifest.orElseThrow().targets().stream()
                .map(target -> Path.of(target.file()))
                .collect(Collectors.toSet());
    }

    /** Under the machine's lock, while nothing runs it. */
    public void drawLayout(long seed) {
        BuildEntry.Manifest built = manifest.orElseThrow();
        if (!layoutSeed.equals(OptionalLong.of(seed))) {
            entry.directory().toFile().setLastModified(System.currentTimeMillis());
            layoutHash = built.targets().isEmpty() ? "" : entry.layouts().draw(built.targets(), seed);
            layoutSeed = OptionalLong.of(seed);
        }
    }

    /** What a trial stores of the layout that it ran with. */
    public Map<String, String> layout() {
        String reason = manifest.orElseThrow().fixedBecause();
        return reason.isEmpty() ? Map.of(Trial.CODE_LAYOUT, layoutHash) : Map.of(Trial.FIXED_LAYOUT, reason);
    }

    /** From the build's own record of its compilers. Empty unless it has flags. */
    public Optional<Evidence> flagsEvidence() {

        return Optional.ofNullable(source.cflags())
                .map(flags -> Evidence.of(
                        "compiler flags",
                        flags,
                        "them in " + Units.count(entry.flags().compilations(), "compilation"),
                        entry.flags().fault().isEmpty()));
    }

    public Evidence evidence(String found, boolean holds) {
        return Evidence.of(
                "source",
                "commit " + source.commit()
                        + patches.stream()
                                .map(patch -> " + " + patch.name() + " (" + patch.hash() + ")")
                                .collect(joining()),
                found,
                holds);
    }
}

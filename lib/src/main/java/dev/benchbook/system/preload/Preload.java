package dev.benchbook.system.preload;

import dev.benchbook.host.CCompiler;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.host.TransparentPages;
import dev.benchbook.process.Command;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NativeOptions;
import dev.benchbook.text.Json;
import dev.benchbook.text.Resources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. Makes the libraries that one plan needs preloaded, and puts them where the dynamic linker can take them. */
public final class Preload {
    static final String LIBRARY = "benchbook-preload-";
    private static final String VARIABLE = "LD_PRELOAD";
    private static final int MALLOC_ALIGNMENT = 16;
    private static final List<String> OPTIONS = List.of(
            "-O2",
            "-Wall",
            "-Wextra",
            "-shared",
            "-fPIC",
            "-fvisibility=hidden",
            "-fno-builtin",
            "-fexceptions",
            "-Wl,-z,now");

    private final LaunchPlan plan;
    private final boolean unprivileged;
    private final boolean startsMalloc;
    private @Nullable Map<String, String> variables;

    private Preload(LaunchPlan plan, boolean unprivileged, boolean startsMalloc) {
        this.plan = plan;
        this.unprivileged = unprivileged;
        this.startsMalloc = startsMalloc;
    }

    /** For a program that runs under the servers' account. */
    public static Preload forServer(LaunchPlan plan) {
        return new Preload(plan, true, false);
    }

    /** {@code startsMalloc} says that it asks glibc's malloc for transparent huge pages, which malloc-start.c makes reliable. */
    public static Preload forProgram(LaunchPlan plan, boolean startsMalloc) {
        return new Preload(plan, false, startsMalloc);
    }

    /** The plan's variables, with the libraries before any that the user preloads. */
    public Map<String, String> variables(Journal journal) {
        if (variables == null) {
            Map<String, String> all = new TreeMap<>(plan.process().environment());
            String added = libraries(journal).stream()
                    .map(library -> loadable(library, journal).toString())
                    .collect(Collectors.joining(":"));
            if (!added.isEmpty()) {
                all.computeIfAbsent(VARIABLE, name -> unprivileged ? null : System.getenv(name));
                all.merge(VARIABLE, added, (own, first) -> first + ":" + own);
            }
            variables = all;
        }
        return variables;
    }

    private List<Path> libraries(Journal journal) {
        NativeOptions options = NativeOptions.in(plan);
        List<Path> libraries = new ArrayList<>();
        if (options.common().preloaded()) {
            libraries.add(library(options, journal));
        }
        Optional.ofNullable(options.allocator()).ifPresent(libraries::add);
        if (startsMalloc) {
            // It must come before other libraries' constructors, and lazy binding would write to the stack again.
            libraries.add(compile("malloc-start-", List.of("malloc-start.c"), List.of("-Wl,-z,initfirst"), journal));
        }
        return libraries;
    }

    private Path library(NativeOptions options, Journal journal) {
        List<String> files = new ArrayList<>(List.of("preload.h", "notes.c"));
        List<String> more = new ArrayList<>(List.of("-Wl,--no-as-needed", "-ldl"));
        if (options.common().padding() > 0) {
            files.add("placement.c");
            more.add("-DPADDING=" + options.common().padding());
            more.add("-DBOUNDARY=" + Math.max(MALLOC_ALIGNMENT, options.boundary()));
            more.add("-DOFFSET=" + options.offset());
        }
        if (options.common().code()) {
            files.add("code.c");
            more.add("-DMOVE=" + options.hugeCode());
            more.add("-DHUGE_PAGE=" + new TransparentPages(plan.host()).largest());
        }
        return compile(LIBRARY, files, more, journal);
    }

    private static Path compile(String prefix, List<String> files, List<String> more, Journal journal) {
        Map<String, String> sources =
                files.stream().collect(Collectors.toMap(name -> name, name -> Resources.text(Preload.class, name)));
        List<String> options = Stream.concat(OPTIONS.stream(), more.stream()).toList();
        return CCompiler.compile(
                prefix + Json.fingerprint(List.of(sources, options, System.getProperty("os.arch"))),
                sources,
                options,
                "Benchbook's library for pages and alignment does not compile.",
                journal);
    }

    /** The library, or a copy if the account cannot read it or its path has what LD_PRELOAD cannot quote. */
    private Path loadable(Path library, Journal journal) {
        boolean readable = !unprivileged
                || Command.of("test", "-r", library).unprivileged().attempt().status() == 0;
        if (readable && !library.toString().matches("(?s).*[ :$].*")) {
            return library;
        }
        Path copy = journal.scratch(Directories.scratch())
                .path()
                .resolve(String.valueOf(library.getFileName()).replaceAll("[ :$]", "_"));
        Command.of("install", "-m", "755", "--", library, copy).attempt().orFail("copy " + library);
        return copy;
    }
}

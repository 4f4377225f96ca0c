package dev.benchbook.system.preload;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Host;
import dev.benchbook.host.Mapping;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NativeOptions;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Internal. The evidence for a plan's {@link NativeOptions}, which the untreated variants of such an experiment have too. */
public final class NativeEvidence {
    private final NativeOptions options;
    private final UnaryOperator<String> procFile;
    private final Notes notes;

    private NativeEvidence(NativeOptions options, UnaryOperator<String> procFile, Notes notes) {
        this.options = options;
        this.procFile = procFile;
        this.notes = notes;
    }

    private static Optional<NativeEvidence> read(LaunchPlan plan, UnaryOperator<String> procFile) {
        return Optional.of(NativeOptions.in(plan))
                .filter(options -> options.common().preloaded())
                .map(options -> new NativeEvidence(options, procFile, new Notes(procFile.apply("maps"))));
    }

    /** {@code procFile} reads a file of the process, such as "maps". */
    public static List<Evidence> of(LaunchPlan plan, UnaryOperator<String> procFile) {
        return read(plan, procFile).map(NativeEvidence::all).orElse(List.of());
    }

    /** Throws {@link Unavailable} if the process that has just started is one that the options cannot reach. */
    public static void requireReach(LaunchPlan plan, UnaryOperator<String> procFile) {
        read(plan, procFile).flatMap(NativeEvidence::obstacle).ifPresent(reason -> {
            throw new Unavailable(reason);
        });
    }

    /** A sentence for a failed trial whose cause may be malloc's wrapper; otherwise empty. */
    public static String suspicion(LaunchPlan plan, String failure) {
        return NativeOptions.in(plan).common().padding() > 0 && failure.contains("signal")
                ? " For Alignment.malloc, every variant has a wrapper around malloc. A program that hands malloc's blocks to its allocator's own functions, such as sdallocx, cannot run with that."
                : "";
    }

    private static String name(String file) {
        return StringUtils.substringAfterLast(file, '/');
    }

    private boolean treatsMalloc() {
        return options.allocator() != null || options.boundary() > 0;
    }

    private Optional<String> obstacle() {
        if (!treatsMalloc() && !options.hugeCode()) {
            return Optional.empty();
        }
        String program = name(notes.program());
        if (Host.fieldOf(procFile.apply("status"), "Name").equals(Optional.of("sh"))) {
            return Optional.of(
                    "Only the program's shell could be looked at, as the rest is too small and brief. Start it with Program.of, or give it more work.");
        }
        Optional<String> builtIn = AllocatorKind.inFile(notes.program())
                .map(kind -> kind.title)
                .or(() -> notes.malloc().filter(notes.program()::equals).map(_ -> "a malloc of its own"))
                .or(() -> Optional.of("an operator new or delete of its own").filter(_ -> notes.replacesOperators()));
        if (treatsMalloc() && builtIn.isPresent()) {
            return Optional.of(
                    program + " has " + builtIn.get()
                            + " built in, which no library can replace or wrap. Use a build that calls the C library's malloc.");
        }
        if (notes.malloc().isEmpty()) {
            return Optional.of(
                    program
                            + " takes no preloaded library: it is linked statically, is setuid, or is started without LD_PRELOAD. Link it dynamically, and keep that variable.");
        }
        if (!allocator().holds()) {
            return Optional.of(options.allocator() + " does not take over: malloc is served by "
                    + name(notes.malloc().orElseThrow())
                    + ". Name a shared library for this machine that defines malloc without a prefix.");
        }
        if (options.hugeCode() && notes.moved().isEmpty()) {
            return Optional.of(
                    "The code of " + program
                            + " and its libraries is too small to fill a huge page: one file needs over 2 MB of code and constants. Leave out HugePages.code().");
        }
        return Optional.of("Linux gave the code no huge page. Free some memory, or allow transparent huge pages.")
                .filter(_ -> options.hugeCode() && !code().holds());
    }

    private List<Evidence> all() {
        List<Evidence> evidence = new ArrayList<>();
        if (notes.malloc().isEmpty() && !treatsMalloc() && !options.hugeCode()) {
            return evidence; // the treated variants are not run
        }
        evidence.add(allocator());
        if (options.boundary() > 0
                || (options.common().padding() > 0 && !notes.malloc().equals(Optional.of(notes.program())))) {
            evidence.add(placement());
        }
        if (options.common().code()) {
            evidence.add(code());
        }
        return evidence;
    }

    private Evidence allocator() {
        Path asked = options.allocator();
        String serving = notes.malloc().orElse("");
        return Evidence.of(
                "malloc",
                asked == null ? "its usual one" : "that of " + asked.getFileName(),
                serving.isEmpty()
                        ? "no preloaded library"
                        : "that of " + name(serving) + ", in " + name(notes.program()),
                !serving.isEmpty() && (asked == null || isCopy(Path.of(serving), asked)));
    }

    private static boolean isCopy(Path one, Path other) {
        try {
            return Files.mismatch(one, other) < 0;
        } catch (IOException e) {
            return false;
        }
    }

    private Evidence placement() {
        return Evidence.of(
                "malloc's blocks",
                options.boundary() == 0
                        ? "the wrapper, which moves none"
                        : "each " + options.offset() + " bytes past a multiple of " + options.boundary(),
                "so for " + notes.blocksPlaced() + " of " + notes.blocksTried() + " from the program's own functions",
                notes.blocksTried() > 0 && notes.blocksPlaced() == notes.blocksTried());
    }

    private Evidence code() {
        List<Mapping> mappings = Mapping.all(procFile.apply("smaps"));
        List<Notes.Segment> moved =
                notes.moved().stream().filter(Notes.Segment::code).toList();
        long huge = moved.stream()
                .mapToLong(segment -> onHugePages(segment, mappings))
                .sum();
        String files = moved.stream()
                .map(segment -> 100 * onHugePages(segment, mappings) / (segment.to() - segment.from()) + "% of "
                        + name(segment.file()))
                .collect(Collectors.joining(", "));
        return Evidence.of(
                "code",
                options.hugeCode() ? "huge pages" : "not moved",
                huge == 0
                        ? Units.size(notes.codeBytes()) + ", none moved to huge pages"
                        : Units.size(notes.codeBytes()) + ", " + 100 * huge / notes.codeBytes() + "% on huge pages: "
                                + files,
                options.hugeCode() == (huge > 0));
    }

    private static long onHugePages(Notes.Segment segment, List<Mapping> mappings) {
        return mappings.stream()
                .mapToLong(mapping -> {
                    long overlap = Math.min(segment.to(), mapping.start() + mapping.bytes())
                            - Math.max(segment.from(), mapping.start());
                    return Math.max(0, overlap - (mapping.bytes() - mapping.transparent()));
                })
                .sum();
    }
}

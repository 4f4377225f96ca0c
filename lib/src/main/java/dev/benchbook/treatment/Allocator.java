package dev.benchbook.treatment;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.host.FileSet;
import dev.benchbook.host.InputFiles;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.process.Command;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NativeOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** The library that serves malloc in PostgreSQL, a service or a program. */
public final class Allocator {
    private Allocator() {}

    /**
     * This shared library, which is preloaded. A bare name that is not in the notebook's folder, such as {@code libjemalloc.so.2}, is looked for
     * among the machine's libraries. The running process is asked whose malloc it calls. A program with an allocator built in is not run.
     */
    public static Treatment of(Path library) {
        return new Treatment(new Library(library.toString()));
    }

    /** The shared library with this path or name. */
    public static Treatment of(String library) {
        return of(Path.of(library));
    }

    @JsonTypeName("Allocator")
    record Library(String file) implements TreatmentKind {
        @Override
        public String call() {
            return "Allocator.of(" + TreatmentSpec.call("Path.of", file) + ")";
        }

        @Override
        public boolean namesCode() {
            return true;
        }

        @Override
        public String subject() {
            return "the allocator";
        }

        private Optional<Path> named() {
            return Optional.of(InputFiles.resolve(file)).filter(Files::isRegularFile);
        }

        private Optional<Path> find() {
            return named().or(() -> Command.of("/sbin/ldconfig", "--print-cache")
                    .attempt()
                    .output()
                    .lines()
                    .filter(line -> line.strip().startsWith(file + " ("))
                    .map(line -> Path.of(StringUtils.substringAfter(line, "=> ")))
                    .findFirst());
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return find().map(library -> plan.change(
                            NativeOptions.class, options -> options.withAllocator(library.toAbsolutePath())))
                    .orElseGet(() -> plan.withObstacle(
                            "There is no library " + file + " on this machine. Install it, or give its path."));
        }

        @Override
        public FileSet files() {
            return new FileSet(find().stream().toList());
        }

        /** One that is installed is the other machine's to have. */
        @Override
        public Map<String, Path> travellingFiles() {
            return named().filter(_ -> !Path.of(file).isAbsolute())
                    .map(library -> Map.of(library.toString(), library))
                    .orElse(Map.of());
        }

        @Override
        public Optional<Capabilities.Need> needs() {
            return Optional.of(NativeOptions.NEED);
        }
    }
}

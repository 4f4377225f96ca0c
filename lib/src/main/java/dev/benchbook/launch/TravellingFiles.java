package dev.benchbook.launch;

import static java.util.Objects.requireNonNull;

import dev.benchbook.host.Directories;
import dev.benchbook.host.FileSet;
import dev.benchbook.host.InputFiles;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Variant;
import dev.benchbook.workload.Drivers;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The files that go with an experiment to another machine. Each is sent once, under a hash of its content. */
final class TravellingFiles {
    static final TravellingFiles NONE = new TravellingFiles(Map.of());

    private final Map<String, String> hashes = new TreeMap<>();
    private final Map<String, Path> byHash = new TreeMap<>();

    /** The keys are the paths by which the worker asks for them. */
    private TravellingFiles(Map<String, Path> files) {
        files.forEach((name, file) -> {
            String hash = new FileSet(List.of(file)).fingerprint();
            hashes.put(name, hash);
            byHash.put(hash, file);
        });
    }

    static TravellingFiles of(Definition definition) {
        Map<String, Path> files = new TreeMap<>();
        definition.variants().stream()
                .map(Variant::workload)
                .distinct()
                .flatMap(workload -> new Drivers().of(workload).files().stream())
                .forEach(file -> files.put(file.toString(), file));
        definition.variants().stream()
                .flatMap(variant -> variant.treatments().stream())
                .distinct()
                .forEach(treatment -> files.putAll(treatment.travellingFiles()));
        return new TravellingFiles(files);
    }

    InputFiles.Copies copies() {
        return new InputFiles.Copies(InputFiles.directory().toString(), hashes);
    }

    Map<String, Path> byHash() {
        return byHash;
    }

    /** For Slurm's nodes, which see Benchbook's home and perhaps not the notebook's folder. */
    void copyToHome() {
        try (Journal journal = Journal.open()) {
            for (Map.Entry<String, Path> file : byHash.entrySet()) {
                Path copy = InputFiles.copy(file.getKey());
                File entry = requireNonNull(copy.getParent()).toFile();
                if (!entry.setLastModified(System.currentTimeMillis())) {
                    Path draft = journal.scratch(Directories.own("inputs")).path();
                    Files.copy(file.getValue(), draft.resolve("file"));
                    Files.move(draft, entry.toPath(), StandardCopyOption.ATOMIC_MOVE);
                }
            }
            InputFiles.removeUnused(Directories.own("inputs"));
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot copy the experiment's files to " + Directories.home() + " (" + e + "). Make room there.",
                    e);
        }
    }
}

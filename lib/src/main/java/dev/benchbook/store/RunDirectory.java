package dev.benchbook.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Definition;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.text.Privacy;
import dev.benchbook.text.Secrets;
import dev.benchbook.text.Units;
import dev.benchbook.text.WholeFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Internal. The files of one run. Each trial has its own file, so that one corrupt file loses only one trial. */
public final class RunDirectory {
    /** The header is stored twice, because the run cannot be read without it. */
    private static final List<String> HEADERS = List.of("run.json", "run-copy.json");

    private static final String STATUS = "course.json";

    private final Path directory;

    public RunDirectory(Path directory) {
        this.directory = directory;
    }

    public Path path() {
        return directory;
    }

    /** Copies the files that are missing here from another directory of the same run. Returns their number. */
    public int fillFrom(RunDirectory other) {
        Set<String> missing = new LinkedHashSet<>(other.versions().keySet());
        missing.removeAll(versions().keySet());
        missing.forEach(file -> copy(file, other.content(file)));
        return missing.size();
    }

    boolean exists() {
        return HEADERS.stream().map(directory::resolve).anyMatch(Files::exists);
    }

    public void begin(Run.Header header) {
        HEADERS.forEach(name -> write(name, header));
    }

    public void put(Run.Status status) {
        write(STATUS, status);
    }

    /** Stores a trial of the variant that has this position in the definition. */
    public void put(Trial trial, int position) {
        write(name(trial, position), trial);
    }

    /** Removes a trial from the run because its round is being repeated. The file is renamed to *.superseded. */
    public void supersede(Trial trial, int position) {
        Path file = directory.resolve(name(trial, position));
        try {
            Files.move(
                    file, file.resolveSibling(file.getFileName() + ".superseded"), StandardCopyOption.REPLACE_EXISTING);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /**
     * A version stamp for each file, from its mtime and size. The status file, which marks the run as ended, is last.
     */
    public Map<String, Long> versions() {
        Map<String, Long> versions = new LinkedHashMap<>();
        Arrays.stream(requireNonNullElse(
                        directory.toFile().listFiles((_, name) -> name.endsWith(".json")), new File[0]))
                .sorted(Comparator.comparing((File file) -> file.getName().equals(STATUS))
                        .thenComparing(File::getName))
                .forEach(file -> versions.put(file.getName(), file.lastModified() * 31 + file.length()));
        return versions;
    }

    public String content(String file) {
        try {
            return Files.readString(directory.resolve(file));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Stores a file from another machine verbatim. */
    public void copy(String file, String content) {
        Require.that(file.matches("[\\w-]+\\.json"), "The other machine sent a file that is no part of a run.");
        try {
            Files.createDirectories(directory);
            WholeFile.write(directory.resolve(file), content.getBytes(UTF_8));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static String name(Trial trial, int position) {
        return Units.format("trial-%04d-%03d.json", trial.round(), position);
    }

    private void write(String name, Object value) {
        try {
            Files.createDirectories(directory);
            JsonNode content = Secrets.hiddenIn(value);
            Stream.of("definition", "inputs")
                    .forEach(repeated -> Privacy.rewritten(content.path(repeated), Privacy::withHomeMark));
            StoredFile.write(directory.resolve(name), Privacy.rewritten(content, Privacy::withoutHome));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private BenchbookException failure(IOException cause) {
        return new BenchbookException(
                "Cannot store results in " + directory + " (" + cause.getClass().getSimpleName() + ": "
                        + cause.getMessage()
                        + "). Finished rounds are kept. Make room or get the right to write there; run() then finishes this run.",
                cause);
    }

    public Run.Header header() {
        return header(new ArrayList<>());
    }

    private Run.Header header(List<String> damaged) {
        List<Run.Header> copies = HEADERS.stream()
                .flatMap(name -> read(name, Run.Header.class, damaged).stream())
                .toList();
        Require.that(
                !copies.isEmpty(),
                "The run in " + directory + " cannot be opened. " + String.join(" ", damaged)
                        + " Put one of the two back from a backup.");
        return copies.getFirst();
    }

    public Run read() {
        List<String> damaged = new ArrayList<>();
        Run.Header header = header(damaged);
        Run.Status status = Files.exists(directory.resolve(STATUS))
                ? read(STATUS, Run.Status.class, damaged).orElse(Run.Status.UNKNOWN)
                : Run.Status.UNKNOWN;
        List<String> files = versions().keySet().stream()
                .filter(name -> name.matches("trial-\\d+-\\d+\\.json"))
                .toList();
        List<Trial> trials = files.stream()
                .flatMap(name -> read(name, Trial.class, damaged).stream())
                .sorted(Comparator.comparingInt(Trial::round))
                .toList();
        int stored = trialsStored(header.definition(), status);
        if (files.size() < stored) {
            damaged.add("The run " + directory.getFileName() + " stored " + stored + " trials, and only " + files.size()
                    + " of their files are there. Put the others back from a backup; without them it may be biased.");
        }
        return new Run(header, status, trials, damaged);
    }

    /** The expected number of trials, or 0 if unknown. Format 1 stores no count, but a complete run implies one. */
    private static int trialsStored(Definition definition, Run.Status status) {
        boolean complete = Run.Status.ALL_ROUNDS.equals(status.ending())
                && status.warnings().stream()
                        .noneMatch(warning -> warning.kind().equals("some-nodes"));
        return requireNonNullElse(
                status.trials(),
                complete
                        ? definition.schedule().order().rounds()
                                * (definition.variants().size()
                                        - status.notRun().size())
                        : 0);
    }

    private <T> Optional<T> read(String name, Class<T> type, List<String> damaged) {
        try {
            return Optional.of(StoredFile.read(directory.resolve(name), type));
        } catch (IOException e) {
            String cause = e instanceof NoSuchFileException
                    ? "it is missing"
                    : e instanceof JsonProcessingException ? "it is not whole JSON of the right form" : e.getMessage();
            damaged.add("The file " + directory.getFileName() + "/" + name + " is damaged and was left out: " + cause
                    + ".");
            return Optional.empty();
        }
    }
}

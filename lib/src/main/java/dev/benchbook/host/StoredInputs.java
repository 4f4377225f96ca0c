package dev.benchbook.host;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Definition;
import dev.benchbook.model.run.Run;
import dev.benchbook.text.Json;
import dev.benchbook.text.Secrets;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Internal. Keeps the patches and set-up files of an experiment with its run, so that it can be repeated where they are not. */
public final class StoredInputs {
    private static final long LARGEST_PATCH = Units.MB;

    /** A larger set-up file is data rather than a script, and may not be meant for those who get the results. */
    private static final long LARGEST_SETUP = 32 * Units.KB;

    private StoredInputs() {}

    public static List<Run.Input> of(Definition definition) {
        JsonNode tree = Json.MAPPER.valueToTree(definition.variants());
        return Stream.concat(
                        tree.findValues("patches").stream()
                                .flatMap(JsonNode::valueStream)
                                .distinct()
                                .map(path -> read(path.asText(), LARGEST_PATCH)),
                        tree.findValuesAsText("setupFile").stream().distinct().map(path -> read(path, LARGEST_SETUP)))
                .toList();
    }

    private static Run.Input read(String path, long limit) {
        Path file = InputFiles.resolve(path);
        try {
            return new Run.Input(
                    path,
                    hash(file),
                    Optional.ofNullable(Files.size(file) <= limit ? Files.readString(file) : null)
                            .filter(text -> Secrets.hiddenInCode(text).equals(text))
                            .orElse(null));
        } catch (IOException e) { // a directory, or not UTF-8
            return new Run.Input(path, hash(file), null);
        }
    }

    private static String hash(Path file) {
        return new FileSet(List.of(file)).fingerprint();
    }

    /** Whether the file at this path is the one that the run had. */
    public static boolean isHere(Run.Input input, String path) {
        return Files.isRegularFile(InputFiles.resolve(path))
                && hash(InputFiles.resolve(path)).equals(input.hash());
    }

    /** Writes the text to a file of the same name in Benchbook's home. */
    public static Path unpack(String path, String text) {
        Path directory = Directories.own("unpacked").resolve(Json.fingerprint(text));
        try {
            return Files.writeString(
                    Files.createDirectories(directory).resolve(path.replaceFirst("(?s).*/", "")), text);
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot write the run's copy of " + path + " to " + directory + " (" + e + "). Make room there.",
                    e);
        }
    }
}

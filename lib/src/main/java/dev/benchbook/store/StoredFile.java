package dev.benchbook.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Json;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;

/** Internal. One JSON file with a format version and a checksum, which is there whole or not at all. */
public final class StoredFile {
    public static final int FORMAT = 2;

    private static final String DRAFT = ".part";

    private StoredFile() {}

    static byte[] encode(Object value) throws IOException {
        JsonNode content = Json.MAPPER.valueToTree(value);
        ObjectNode envelope =
                Json.MAPPER.createObjectNode().put("format", FORMAT).put("checksum", checksum(content));
        envelope.set("content", content);
        return Json.MAPPER
                .writer(new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter(" ", "\n")))
                .writeValueAsBytes(envelope);
    }

    /** Writes and syncs the file, leaving no trace of the attempt if that fails. */
    public static void write(Path file, Object value) throws IOException {
        writeBytes(file, encode(value));
    }

    static void writeBytes(Path file, byte[] bytes) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + DRAFT);
        try {
            Files.write(
                    draft,
                    bytes,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        try (FileChannel folder =
                FileChannel.open(requireNonNull(file.toAbsolutePath().getParent()))) {
            folder.force(true);
        }
    }

    /** Removes what a killed writer left of the files whose names start like this. */
    public static void removeDrafts(Path folder, String start) {
        for (File draft : requireNonNullElse(
                folder.toFile().listFiles((_, name) -> name.startsWith(start) && name.endsWith(DRAFT)), new File[0])) {
            draft.delete();
        }
    }

    /**
     * Reads the file.
     *
     * @throws IOException if it is damaged
     * @throws BenchbookException if a newer Benchbook wrote it
     */
    public static <T> T read(Path file, Class<T> type) throws IOException {
        return decode(Files.readAllBytes(file), type, String.valueOf(file.getFileName()));
    }

    static <T> T decode(byte[] bytes, Class<T> type, String name) throws IOException {
        JsonNode envelope = Json.MAPPER.readTree(bytes);
        int format = envelope.path("format").asInt(0);
        if (format > FORMAT) {
            throw new BenchbookException(name + " is in format " + format + ", and this Benchbook reads up to format "
                    + FORMAT + ". A newer Benchbook wrote it: upgrade to open it.");
        }
        if (format < 1
                || !checksum(envelope.path("content"))
                        .equals(envelope.path("checksum").asText())) {
            throw new IOException("its content does not match its checksum");
        }
        try {
            T value = Json.MAPPER.treeToValue(envelope.path("content"), type);
            requireAllRead(envelope.path("content"), Json.MAPPER.valueToTree(value), name);
            return value;
        } catch (InvalidTypeIdException e) { // the checksum holds, so it was written like this
            throw new BenchbookException(newer(name, "the kind \"" + e.getTypeId() + "\""), e);
        } catch (UnrecognizedPropertyException e) {
            throw new BenchbookException(newer(name, "the field \"" + e.getPropertyName() + "\""), e);
        } catch (InvalidFormatException e) {
            throw new BenchbookException(newer(name, "the value \"" + e.getValue() + "\""), e);
        }
    }

    /** Jackson ignores an unknown field of a record that has unwrapped parts, so the value is written back and compared. */
    private static void requireAllRead(JsonNode stored, JsonNode read, String name) {
        for (Map.Entry<String, JsonNode> field : stored.properties()) {
            if (!read.has(field.getKey()) && !field.getValue().isNull()) {
                throw new BenchbookException(newer(name, "the field \"" + field.getKey() + "\""));
            }
            requireAllRead(field.getValue(), read.path(field.getKey()), name);
        }
        for (int i = 0; stored.isArray() && i < stored.size(); i++) {
            requireAllRead(stored.get(i), read.path(i), name);
        }
    }

    private static String newer(String name, String unknown) {
        return name + " has " + unknown
                + ", which this Benchbook does not know. A newer Benchbook wrote it: upgrade to open it.";
    }

    private static String checksum(JsonNode content) {
        return Json.fingerprint(content.toString().getBytes(UTF_8));
    }
}

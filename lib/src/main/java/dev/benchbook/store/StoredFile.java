package dev.benchbook.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Json;
import dev.benchbook.text.WholeFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Internal. A JSON file with a format version and a checksum, written atomically. */
public final class StoredFile {
    public static final int FORMAT = 3;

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

    /** Writes and syncs the file. On failure no temporary file is left. */
    public static void write(Path file, Object value) throws IOException {
        WholeFile.write(file, encode(value));
    }

    /** Removes the temporary files that a killed writer left, among those whose names begin with {@code prefix}. */
    public static void removeDrafts(Path directory, String prefix) {
        for (File temporary : requireNonNullElse(
                directory
                        .toFile()
                        .listFiles((_, name) -> name.startsWith(prefix) && name.endsWith(WholeFile.DRAFT_SUFFIX)),
                new File[0])) {
            temporary.delete();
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
            JsonNode content = Migration.of(envelope.path("content"));
            T value = Json.MAPPER.treeToValue(content, type);
            requireAllRead(content, Json.MAPPER.valueToTree(value), name);
            return value;
        } catch (InvalidTypeIdException e) { // the checksum matches, so this is not corruption
            throw new BenchbookException(newerVersionMessage(name, "the kind \"" + e.getTypeId() + "\""), e);
        } catch (UnrecognizedPropertyException e) {
            throw new BenchbookException(newerVersionMessage(name, "the field \"" + e.getPropertyName() + "\""), e);
        } catch (InvalidFormatException e) {
            throw new BenchbookException(newerVersionMessage(name, "the value \"" + e.getValue() + "\""), e);
        }
    }

    /**
     * Jackson ignores unknown fields of a record with unwrapped components, so the value is serialised again and
     * compared.
     */
    private static void requireAllRead(JsonNode stored, JsonNode read, String name) {
        for (Map.Entry<String, JsonNode> field : stored.properties()) {
            if (!read.has(field.getKey()) && !field.getValue().isNull()) {
                throw new BenchbookException(newerVersionMessage(name, "the field \"" + field.getKey() + "\""));
            }
            requireAllRead(field.getValue(), read.path(field.getKey()), name);
        }
        for (int i = 0; stored.isArray() && i < stored.size(); i++) {
            requireAllRead(stored.get(i), read.path(i), name);
        }
    }

    private static String newerVersionMessage(String name, String unknown) {
        return name + " has " + unknown
                + ", which this Benchbook does not know. A newer Benchbook wrote it: upgrade to open it.";
    }

    private static String checksum(JsonNode content) {
        return Json.fingerprint(content.toString().getBytes(UTF_8));
    }
}

package dev.benchbook.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Run;
import dev.benchbook.text.Json;
import dev.benchbook.text.TextFiles;
import dev.benchbook.text.Units;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Internal. Serialises a whole run as one value, for a notebook's output or a JSON file. */
public final class EmbeddedRun {
    /** No viewer renders this media type, so viewers preserve it and display another. */
    public static final String MEDIA_TYPE = "application/vnd.benchbook.run";

    private static final int MAX_BYTES = 1 << 28;

    private EmbeddedRun() {}

    public static byte[] json(Run run) throws IOException {
        return StoredFile.encode(run);
    }

    /** The run in a file that holds its JSON. */
    public static Run inFile(Path file) {
        Require.that(
                file.toFile().length() <= MAX_BYTES,
                file + " is larger than the limit of " + Units.size(MAX_BYTES)
                        + " for a saved run. Name the .json file that save() wrote.");
        try {
            byte[] json = TextFiles.readNamed(file).getBytes(UTF_8);
            JsonNode stored = Json.MAPPER.readTree(json);
            if (stored.path("format").asInt() <= StoredFile.FORMAT
                    && !stored.path("content").has("header")) {
                throw new IOException("it has no header");
            }
            return StoredFile.decode(json, Run.class, file.toString());
        } catch (IOException e) {
            throw new BenchbookException(
                    file
                            + " is not a run as save() wrote it, or has been changed since. For a notebook use Results.fromNotebook, for the results folder Results.load, and for other tools' files Runs.read.",
                    e);
        }
    }

    /** The JSON, compressed, in Base64. */
    public static String pack(Run run) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(json(run));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(packed.toByteArray());
    }

    /** The runs that a notebook's cells show, from the top. */
    public static List<Run> inNotebook(Path notebook) {
        List<Run> runs = new ArrayList<>();
        List<JsonNode> cells = NotebookFile.cells(notebook);
        for (int cell = 0; cell < cells.size(); cell++) {
            for (JsonNode packed : cells.get(cell).findValues(MEDIA_TYPE)) {
                try (InputStream in = new GZIPInputStream(
                        new ByteArrayInputStream(Base64.getMimeDecoder().decode(NotebookFile.text(packed))))) {
                    runs.add(StoredFile.decode(
                            in.readNBytes(MAX_BYTES), Run.class, "A run in " + notebook.getFileName()));
                } catch (IOException | IllegalArgumentException e) {
                    throw new BenchbookException(
                            "The results in cell " + (cell + 1) + " of " + notebook
                                    + " are damaged. Ask for the notebook again, or clear that cell's output to read the others.",
                            e);
                }
            }
        }
        return runs;
    }
}

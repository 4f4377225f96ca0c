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
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.lang3.math.NumberUtils;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.select.Elements;

/** Internal. Serialises a whole run as one value, for a notebook's output, a report or a JSON file. */
public final class EmbeddedRun {
    /** No viewer renders this media type, so viewers preserve it and display another. */
    public static final String MEDIA_TYPE = "application/vnd.benchbook.run";

    /** In a report. */
    private static final String ATTRIBUTE = "data-benchbook-run";

    /** On a report's body: how many runs it was made with. */
    private static final String COUNT = "data-benchbook-count";

    private static final int MAX_BYTES = 1 << 28;

    private EmbeddedRun() {}

    public static byte[] json(Run run) throws IOException {
        return StoredFile.encode(run);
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
        List<JsonNode> cells = NotebookFile.cells(notebook);
        return IntStream.range(0, cells.size())
                .boxed()
                .flatMap(
                        cell -> cells.get(cell).findValues(MEDIA_TYPE).stream()
                                .map(
                                        packed -> unpack(
                                                NotebookFile.text(packed),
                                                "A run in " + notebook.getFileName(),
                                                "The results in cell " + (cell + 1) + " of " + notebook
                                                        + " are damaged. Ask for the notebook again, or clear that cell's output to read the others.")))
                .toList();
    }

    /** The runs in a report or a notebook, from the top, or the one in a file of JSON. A file's start tells its kind, as its name may not. */
    public static List<Run> in(Path file) {
        Require.that(
                file.toFile().length() <= MAX_BYTES,
                file + " is larger than the limit of " + Units.size(MAX_BYTES)
                        + ". Name a report, a notebook or a saved run.");
        String text = TextFiles.readNamed(file).stripLeading();
        if (text.startsWith("<")) {
            Document page = Jsoup.parse(text);
            Elements holders = page.select("[" + ATTRIBUTE + "]");
            Require.that(
                    holders.size() >= NumberUtils.toInt(page.body().attr(COUNT)),
                    file + " is cut short, and lacks some of its runs. Ask for the report again.");
            return holders.stream()
                    .map(holder -> unpack(
                            holder.attr(ATTRIBUTE),
                            "A run in " + file.getFileName(),
                            "A run in " + file + " is damaged. Ask for the report again."))
                    .toList();
        }
        try {
            JsonNode stored = Json.MAPPER.readTree(text);
            if (stored.path("cells").isArray()) {
                return inNotebook(file);
            }
            if (stored.path("format").asInt() <= StoredFile.FORMAT
                    && !stored.path("content").has("header")) {
                throw new IOException("it has no header");
            }
            return List.of(StoredFile.decode(text.getBytes(UTF_8), Run.class, file.toString()));
        } catch (IOException e) {
            throw new BenchbookException(
                    file
                            + " is not a run as save() wrote it, a report or a notebook, or has been changed since. For the results folder use Results.load, and for other tools' files Runs.read.",
                    e);
        }
    }

    /** Undoes {@link #pack}. {@code what} names it if it is too new. */
    public static Run unpack(String packed, String what, String ifDamaged) {
        try (InputStream in = new GZIPInputStream(
                new ByteArrayInputStream(Base64.getMimeDecoder().decode(packed)))) {
            return StoredFile.decode(in.readNBytes(MAX_BYTES), Run.class, what);
        } catch (IOException | IllegalArgumentException e) {
            throw new BenchbookException(ifDamaged, e);
        }
    }
}

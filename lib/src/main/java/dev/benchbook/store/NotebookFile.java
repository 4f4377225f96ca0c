package dev.benchbook.store;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Json;
import dev.benchbook.text.TextFiles;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Internal. Reads Jupyter's notebook files. */
public final class NotebookFile {
    private NotebookFile() {}

    /** The cells, in order. Throws if the file is not a notebook. */
    public static List<JsonNode> cells(Path notebook) {
        try {
            JsonNode cells = Json.MAPPER.readTree(TextFiles.read(notebook)).path("cells");
            if (!cells.isArray()) {
                throw new IOException("it has no cells");
            }
            return cells.valueStream().toList();
        } catch (IOException e) {
            String cause =
                    switch (e) {
                        case NoSuchFileException _ -> "there is no such file";
                        case JsonProcessingException _ -> "it is not whole JSON";
                        default -> e.getMessage();
                    };
            throw new BenchbookException(
                    "Cannot read " + notebook + " as a notebook: " + cause + ". Name an .ipynb file.", e);
        }
    }

    /** Text that the format allows to be one string or a list of lines. */
    public static String text(JsonNode lines) {
        return lines.isArray() ? lines.valueStream().map(JsonNode::asText).collect(joining()) : lines.asText();
    }
}

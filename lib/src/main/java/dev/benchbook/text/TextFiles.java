package dev.benchbook.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.glaforge.i18n.io.SmartEncodingInputStream;
import dev.benchbook.model.BenchbookException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.input.BOMInputStream;

/** Internal. Reads text as editors save it, without its byte-order mark. */
public final class TextFiles {
    /** Extra buffer bytes, because encoding detection ignores the last few bytes of its buffer. */
    private static final int BUFFER_PADDING = 8;

    private TextFiles() {}

    /** Reads UTF-8, UTF-16 with a byte-order mark, or else Windows-1252, with any line ends turned into LF. */
    public static String read(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        return new SmartEncodingInputStream(
                        new ByteArrayInputStream(bytes), bytes.length + BUFFER_PADDING, Charset.forName("windows-1252"))
                .getReader()
                .readAllAsString()
                .replaceAll("\r\n?", "\n");
    }

    /** The same for a file that a notebook names, with a message for the user if it cannot be read. */
    public static String readNamed(Path file) {
        try {
            return read(file);
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot read " + file + " (" + e.getClass().getSimpleName()
                            + "). A relative path starts in the notebook's folder.",
                    e);
        }
    }

    /** Opens a UTF-8 file for streaming, as it may not fit in memory. */
    public static Reader open(Path file) throws IOException {
        return new InputStreamReader(BOMInputStream.builder().setPath(file).get(), UTF_8);
    }
}

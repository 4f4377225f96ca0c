package dev.benchbook.model;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import org.mozilla.universalchardet.ReaderFactory;

/** Internal. Reads text as editors save it. */
public final class TextFiles {
    private TextFiles() {}

    /** The file's text in whatever encoding it has, without a byte-order mark. */
    public static BufferedReader open(Path file) throws IOException {
        return ReaderFactory.createBufferedReader(file.toFile(), Charset.forName("windows-1252"));
    }

    /** All of that text, with any line ends turned into LF. */
    public static String read(Path file) throws IOException {
        try (BufferedReader reader = open(file)) {
            return reader.readAllAsString().replaceAll("\r\n?", "\n");
        }
    }
}

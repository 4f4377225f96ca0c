package dev.benchbook.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchbook.failure.Require;
import dev.benchbook.host.InputFiles;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Json;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.TextFiles;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * A patch file's content, as git takes it.
 *
 * @param hash the start of the file's SHA-256
 */
record Patch(String name, String hash, ByteBuffer content) {
    private static final long MAX_BYTES = 64 * Units.MB;

    private static final Pattern COVER_SUBJECT = Pattern.compile("(?m)^Subject: \\[[^]]*\\b0+/\\d+]");

    /** A second mail or an attachment, either of which may hold an encoded patch. */
    private static final Pattern FURTHER_PART =
            Pattern.compile("(?im)^(Subject: \\[[^]]*[1-9]\\d*/\\d+]|Content-Type: multipart/)");
    /** A line that git or diff writes with a plain line feed, whatever the line ends of the files are. */
    private static final Pattern HEADER =
            Pattern.compile("(?md)^(@@ -[\\d,]+ \\+[\\d,]+ @@[^\\r]*|diff --git [^\\r]*)$");

    private static final Pattern ENCODED_MAIL =
            Pattern.compile("(?im)^Content-Transfer-Encoding: *(quoted-printable|base64)$");

    /** Whether it is a mail that must be decoded first. */
    boolean isEncodedMail() {
        return ENCODED_MAIL.matcher(ISO_8859_1.decode(content.duplicate())).find();
    }

    /** Whether it is the first mail of a series, as git format-patch --cover-letter writes it, which changes nothing. */
    static boolean isCoverLetter(Path file) {
        String text = file.toFile().length() <= MAX_BYTES
                ? QuietFiles.read(file).orElse("").replace("\r", "")
                : "";
        return COVER_SUBJECT.matcher(text).find()
                && !HEADER.matcher(text).find()
                && !FURTHER_PART.matcher(text).find();
    }

    /** A patch's bytes must stay as they are, unless an editor or a mail program has saved it in another encoding or with other line ends. */
    static Patch read(String name) {
        Path file = InputFiles.resolve(name);
        Require.that(
                file.toFile().length() <= MAX_BYTES,
                name + " is larger than the limit of " + Units.size(MAX_BYTES)
                        + " for a patch. Commit it to a branch.");
        Require.that(
                Files.isRegularFile(file),
                "Cannot read the patch " + name + ". A relative path starts in the notebook's folder.");
        try {
            byte[] bytes = Files.readAllBytes(file);
            String raw = new String(bytes, ISO_8859_1).replaceFirst("^\u00ef\u00bb\u00bf", "");
            String text = HEADER.matcher(raw).find()
                    ? raw
                    : new String(TextFiles.read(file).getBytes(UTF_8), ISO_8859_1);
            Require.that(
                    HEADER.matcher(text).find() || ENCODED_MAIL.matcher(text).find(),
                    name
                            + " holds no unified diff. Make it with git diff, git format-patch or diff -u, and unpack it if it is compressed.");
            return new Patch(
                    String.valueOf(file.getFileName()),
                    Json.fingerprint(bytes).substring(0, 12),
                    ByteBuffer.wrap((text.endsWith("\n") ? text : text + "\n").getBytes(ISO_8859_1)));
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot read the patch " + name + " (" + e.getClass().getSimpleName() + "). Check its permissions.",
                    e);
        }
    }
}

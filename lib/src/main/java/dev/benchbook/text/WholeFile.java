package dev.benchbook.text;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Internal. Writes a file so that it has its earlier content or its new one, whatever happens on the way. */
public final class WholeFile {
    public static final String DRAFT_SUFFIX = ".part";

    private WholeFile() {}

    /** For a file that a user names. A link is followed, a file keeps its permissions, and a device or a pipe is written to. */
    public static void save(Path file, byte[] bytes) throws IOException {
        if (!Files.exists(file)) {
            replace(file, bytes, draftBeside(file));
        } else if (Files.isRegularFile(file) && Files.isWritable(file)) {
            Path real = file.toRealPath();
            replace(real, bytes, Files.copy(real, draftBeside(real), StandardCopyOption.COPY_ATTRIBUTES));
        } else {
            Files.write(file, bytes);
        }
    }

    private static Path draftBeside(Path file) {
        return file.resolveSibling("." + UUID.randomUUID() + DRAFT_SUFFIX);
    }

    /** For a file of Benchbook's own, which is on the disk when this returns. */
    public static void write(Path file, byte[] bytes) throws IOException {
        replace(file, bytes, file.resolveSibling(file.getFileName() + DRAFT_SUFFIX));
        try (FileChannel directory =
                FileChannel.open(requireNonNull(file.toAbsolutePath().getParent()))) {
            directory.force(true);
        }
    }

    private static void replace(Path file, byte[] bytes, Path draft) throws IOException {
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
    }

    /** Why saving failed, without the draft's name. */
    public static String reason(IOException failure) {
        return failure instanceof FileSystemException named
                ? requireNonNullElse(named.getReason(), named.getClass().getSimpleName())
                : String.valueOf(failure.getMessage());
    }
}

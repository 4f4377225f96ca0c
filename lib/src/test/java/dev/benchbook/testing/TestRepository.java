package dev.benchbook.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.process.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A git repository that a test makes. */
public final class TestRepository {
    /** Its time is in proportion to WORK. It prints its version. */
    public static final String SPIN = """
            #include <stdio.h>
            #define WORK 20
            int main(void) {
                unsigned long x = 1;
                for (long i = 0; i < WORK * 1000000L; i++) __asm__ volatile("" : "=r"(x) : "0"(x * x + 3));
                puts("first");
                return x == 42;
            }
            """;

    public static final String COMPILE =
            "mkdir \"$PREFIX/bin\" && \"${BENCHBOOK_CC:-cc}\" -O2 -o spin spin.c && cp spin \"$PREFIX/bin\"";

    public final Path directory;

    public TestRepository(Path directory) throws IOException {
        this.directory = Files.createDirectories(directory);
        git("init", "--quiet", "--initial-branch=master");
        write("unique", UUID.randomUUID().toString()); // so that no earlier test has built it
    }

    public String git(Object... arguments) {
        return Command.of("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", List.of(arguments))
                .in(directory)
                .attempt()
                .orFail("run git");
    }

    public TestRepository write(String file, String text) throws IOException {
        Files.writeString(directory.resolve(file), text);
        return this;
    }

    public TestRepository replace(String file, String text, String replacement) throws IOException {
        String before = Files.readString(directory.resolve(file));
        assertThat(before).contains(text);
        return write(file, before.replace(text, replacement));
    }

    /** Returns its ID. */
    public String commit(String subject) {
        git("add", "--all");
        git("commit", "--quiet", "--allow-empty", "--message", subject);
        return git("rev-parse", "HEAD").strip();
    }

    /** Writes the changes that are not committed to this file, and leaves them in the tree. */
    public Path diff(Path file) throws IOException {
        return Files.writeString(file, git("diff"));
    }
}

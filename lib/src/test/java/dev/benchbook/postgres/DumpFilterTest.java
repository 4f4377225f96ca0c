package dev.benchbook.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.process.Command;
import dev.benchbook.text.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DumpFilterTest {
    private static final String DUMP = """
            -- PostgreSQL database dump
            \\restrict key
            SELECT 1;
            -- PostgreSQL database dump complete
            \\unrestrict key
            """;

    /** A psql that knows the commands has their names among its strings. */
    @ParameterizedTest
    @CsvSource({"unrestrict, 2", "unset, 0"})
    void onlyAPsqlThatKnowsRestrictGetsIt(String strings, int lines, @TempDir Path programs) throws IOException {
        Files.writeString(programs.resolve("psql"), "\0" + strings + "\0");
        String filtered = Command.of(
                        "bash",
                        "-c",
                        Resources.text(SetupFile.class, "load-file.sh"),
                        "bash",
                        "SCRIPT",
                        "",
                        programs,
                        Resources.text(SetupFile.class, "dump.awk"),
                        "cat")
                .reading(DUMP)
                .attempt()
                .orFail("filter the dump");
        assertThat(filtered).contains("SELECT 1;");
        assertThat(filtered.lines().filter(line -> line.endsWith("restrict key")))
                .hasSize(lines);
    }
}

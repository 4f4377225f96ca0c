package dev.benchbook.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.ExperimentFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class InstallationTest extends ExperimentFixture {
    @Test
    void aBuildWithAssertionsIsKnownAsOne() throws IOException {
        postgres();
        Installation real = Installation.at(null);
        Path bin = openFolder();
        try {
            for (String name : List.of("initdb", "psql", "pgbench")) {
                Files.createSymbolicLink(bin.resolve(name), real.program(name));
            }
            Files.writeString(
                            bin.resolve("postgres"),
                            "#!/bin/sh\n'" + real.program("postgres") + "' \"$@\" | sed 's/^off$/on/'\n")
                    .toFile()
                    .setExecutable(true, false);
            assertThat(real.build().assertions()).isFalse();
            assertThat(Installation.at(bin.toString()).build().assertions()).isTrue();
        } finally {
            FileUtils.deleteDirectory(bin.toFile());
        }
    }
}

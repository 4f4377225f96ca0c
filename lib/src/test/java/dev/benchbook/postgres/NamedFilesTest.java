package dev.benchbook.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.host.FileSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamedFilesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            \\copy t from @/f.so csv                     | true
            \\COPY t (a, b) FROM '@/f.so' WITH (HEADER)  | true
            COPY t FROM '@/f.so';                        | true
            \\set file '@/f.so'                          | true
            SELECT pg_read_file('@/f.so')                | true
            CREATE FUNCTION f() AS '@/f' LANGUAGE C      | true
            \\i @/outer.sql                              | true
            \\copy t to '@/f.so'                         | false
            COPY t FROM PROGRAM 'zcat @/f.so'            | true
            COPY t TO '@/f.so'; COPY u FROM '@/f.so'     | false
            SELECT '@', 'f.so'                           | false
            """)
    void aScriptDependsOnTheFilesThatItReads(String script, boolean depends, @TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("outer.sql"), "\\ir f.so\n\\ir outer.sql\n");
        Set<String> fingerprints = new HashSet<>();
        for (String content : List.of("1", "22")) {
            Files.writeString(folder.resolve("f.so"), content);
            fingerprints.add(NamedFiles.in(script.replace("@", folder.toString()))
                    .files()
                    .fingerprint());
        }
        assertThat(fingerprints).hasSize(depends ? 2 : 1);
    }

    @Test
    void aTildeIsTheHomeFolderAsInPsql(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("rows"), "1");
        FileSet files = NamedFiles.in("\\copy t from '~/"
                        + Path.of(System.getProperty("user.home")).relativize(file) + "'")
                .files();
        Files.writeString(file, "22");
        assertThat(files.changed()).isPresent();
    }
}

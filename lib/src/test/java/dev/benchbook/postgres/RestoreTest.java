package dev.benchbook.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.process.Affinity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class RestoreTest extends ExperimentFixture {
    private static Object inode(Path file) throws IOException {
        return Files.getAttribute(file, "unix:ino") + " " + Files.getAttribute(file, "creationTime");
    }

    @Test
    void aUsedCopyIsMadeEqualToItsSnapshotByReplacingOnlyWhatChanged() throws Exception {
        postgres();
        try (Journal journal = Journal.open();
                Cluster cluster = Cluster.create(journal, Installation.at(null), Directories.scratch())) {
            Path snapshot = Snapshots.inHome(journal)
                    .of(
                            cluster.installation(),
                            List.of(),
                            Map.of(),
                            new Dataset(
                                    List.of("restore"),
                                    0,
                                    true,
                                    fresh -> fresh.runScript(
                                            "CREATE TABLE kept AS SELECT 1; CREATE TABLE changed AS SELECT 1 AS n; CREATE TABLE dropped AS SELECT 1; CREATE UNLOGGED TABLE unlogged AS SELECT 1;",
                                            1,
                                            "set up"),
                                    _ -> {}),
                            () -> {});
            cluster.restore(snapshot);
            cluster.start(Map.of(), Affinity.ANYWHERE);
            Path kept = cluster.data().resolve(ask(cluster, "SELECT pg_relation_filepath('kept')"));
            Object before = inode(kept);
            cluster.runScript(
                    "UPDATE changed SET n = 2; DROP TABLE dropped; TRUNCATE unlogged; CREATE DATABASE added; ALTER SYSTEM SET work_mem = '9MB'; CHECKPOINT;",
                    1,
                    "change it");
            Path outside = Files.writeString(folder.resolve("outside"), "");
            Files.createSymbolicLink(cluster.data().resolve("link"), folder);
            assertThat(cluster.kill()).isTrue();

            cluster.restore(snapshot);
            cluster.start(Map.of(), Affinity.ANYWHERE);
            assertThat(
                            ask(
                                    cluster,
                                    "SELECT concat_ws(' ', n, current_setting('work_mem'), (TABLE dropped), (TABLE unlogged), (SELECT count(*) FROM pg_database)) FROM changed"))
                    .isEqualTo("1 4MB 1 1 3");
            assertThat(inode(kept)).isEqualTo(before);
            assertThat(cluster.data().resolve("base").toFile().list()).hasSize(3);
            assertThat(cluster.data().resolve("link")).doesNotExist();
            assertThat(outside).exists();
        }
    }

    private static String ask(Cluster cluster, String query) throws SQLException {
        try (Connection connection = cluster.connect()) {
            return Sql.rows(connection, query).getFirst().getFirst();
        }
    }
}

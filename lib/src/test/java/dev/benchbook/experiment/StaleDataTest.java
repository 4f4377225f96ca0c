package dev.benchbook.experiment;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.postgres.Installation;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.process.Command;
import dev.benchbook.treatment.Build;
import dev.benchbook.treatment.Setting;
import dev.benchbook.workload.Jdbc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class StaleDataTest extends LeakCheckingFixture {
    private Path open;

    @BeforeEach
    void makeFolder() throws IOException {
        open = openFolder();
    }

    @AfterEach
    void removeFolder() {
        Command.of("rm", "-rf", open).attempt().orFail("remove the test's folder");
    }

    /** Its trial counts only if the table t has one row. */
    private static Experiment needingOneRow(String setup) {
        return brief("stale")
                .workload(Jdbc.script("SELECT 1 / (count(*) = 1)::int FROM t")
                        .setup("CREATE TABLE t (n text);\n" + setup))
                .baseline("A")
                .warmup(Duration.ZERO)
                .measure(ofMillis(20));
    }

    @Test
    void aChangedFileIsLoadedAgainAndMeasuredAgain() throws IOException {
        Path rows = Files.writeString(open.resolve("my rows.csv"), "1\n");
        Files.writeString(open.resolve("load.sql"), "\\copy t from 'my rows.csv' csv\n");
        Experiment experiment = needingOneRow("\\cd " + open + "\n\\i load.sql");
        Results first = experiment.runOrLoad();
        assertThat(statuses(first)).containsValue("complete");
        assertThat(experiment.runOrLoad().id()).isEqualTo(first.id());
        Files.writeString(rows, "1\n2\n");
        assertThat(statuses(experiment.runOrLoad())).containsValue("failed");
    }

    @Test
    void whatAProgramLoadsIsNeverTakenFromTheCache() throws IOException {
        Files.createFile(open.resolve("one"));
        Experiment experiment = needingOneRow("\\copy t from program 'ls " + open + "'");
        assertThat(statuses(experiment.run())).containsValue("complete");
        Files.createFile(open.resolve("two"));
        assertThat(statuses(experiment.run())).containsValue("failed");
    }

    @Test
    void aRebuildCanBeForced() throws IOException {
        Files.createFile(open.resolve("one"));
        Experiment experiment = needingOneRow("INSERT INTO t SELECT pg_ls_dir('" + open + "')");
        assertThat(statuses(experiment.run())).containsValue("complete");
        Files.createFile(open.resolve("two"));
        assertThat(statuses(experiment.rebuildDataset().runOrLoad())).containsValue("failed");
    }

    @Test
    void aSettingThatDecidesWhatIsStoredReachesTheDataset() {
        Results results = brief("shaping")
                .workload(Jdbc.script(
                                "SELECT 1 / (cardinality(histogram_bounds::text::int[]) = 8)::int FROM pg_stats WHERE tablename = 't'")
                        .setup("CREATE TABLE t AS SELECT generate_series(1, 1000)"))
                .baseline("7", Setting.of("default_statistics_target", 7))
                .variant("100")
                .wholeTrials()
                .run();
        assertThat(statuses(results)).isEqualTo(Map.of("7", "complete", "100", "failed"));
    }

    @Test
    void aRebuiltLibraryIsAnotherExperiment() throws IOException {
        Path library = Files.copy(
                Path.of(
                        Installation.at(postgres().spec().binaries())
                                .config("--pkglibdir")
                                .orElseThrow(),
                        "auto_explain.so"),
                open.resolve("mine.so"));
        Experiment experiment =
                brief("library").baseline("A", Setting.of("shared_preload_libraries", open.resolve("mine")));
        String first = experiment.runOrLoad().id();
        assertThat(experiment.runOrLoad().id()).isEqualTo(first);
        Files.writeString(library, "patched", StandardOpenOption.APPEND);
        assertThat(experiment.runOrLoad().id()).isNotEqualTo(first);
    }

    @Test
    void aBuildWithAPatchedCatalogAndNoContribGetsItsOwnDataset() throws IOException {
        assumeTrue(packagedPostgres().isPresent(), "Debian's PostgreSQL, which works from a copy, is not installed");
        Path bin = Path.of(packagedPostgres().orElseThrow());
        String share = "usr/share/postgresql/" + bin.getParent().getFileName();
        Command.of("cp", "-RL", "--parents", bin.getParent(), "/" + share, open)
                .attempt()
                .orFail("copy the build");
        Files.writeString(
                open.resolve(share + "/system_views.sql"),
                "\nCREATE VIEW pg_patched AS SELECT 1;\n\n",
                StandardOpenOption.APPEND);
        Files.delete(open.resolve(share + "/extension/pg_prewarm.control"));
        Results results = brief(Experiment.of("catalog", Postgres.at(bin)))
                .workload(Jdbc.script("SELECT FROM pg_patched, t").setup("CREATE TABLE t ()"))
                .baseline("stock")
                .variant("patched", Build.at(open + bin.toString()))
                .run();
        assertThat(statuses(results))
                .as(results.toString())
                .isEqualTo(Map.of("stock", "failed", "patched", "complete"));
        assertThat(results.warnings()).anyMatch(text -> text.contains("make -C contrib/pg_prewarm install"));
    }
}

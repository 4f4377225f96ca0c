package dev.benchbook;

import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.analysis.Results;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Screen;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Host;
import dev.benchbook.launch.SharedWorker;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.postgres.Installation;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.process.Libc;
import dev.benchbook.workload.Jdbc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.Table;

/** Gives each test a results folder of its own, and keeps what is displayed. */
@ExtendWith(SharedWorker.class)
public abstract class ExperimentFixture {
    protected final List<String> shown = new CopyOnWriteArrayList<>();

    @TempDir
    protected Path folder;

    @BeforeEach
    void open() {
        System.setProperty("benchbook.results", folder.resolve("results").toString());
        Screen.install(() -> new Screen() {
            @Override
            public void show(String id, Bundle bundle) {
                shown.add(bundle.text());
            }

            @Override
            public void update(String id, Bundle bundle) {
                shown.add(bundle.text());
            }

            @Override
            public void clear(boolean wait) {
                shown.clear();
            }
        });
    }

    /** A small server. The test is skipped if none was named and the machine has none. */
    public static Postgres postgres() {
        try {
            Installation.at(null);
        } catch (BenchbookException e) {
            assumeTrue(System.getenv("BENCHBOOK_POSTGRES") != null, e.getMessage());
            throw e;
        }
        return Postgres.find().set("shared_buffers", "32MB");
    }

    /** Debian's build, which has a JIT and trace probes. */
    protected static Optional<String> packagedPostgres() {
        return Host.LOCAL.list("/usr/lib/postgresql", "1[5-9]").stream()
                .map(major -> "/usr/lib/postgresql/" + major + "/bin")
                .filter(bin -> Files.exists(Path.of(bin, "postgres")))
                .findFirst();
    }

    /** One very short round of a select-only load, with no variants yet. */
    protected static Experiment brief(String name) {
        return brief(Experiment.of(name, postgres())).workload(Jdbc.selectOnly().clients(2));
    }

    protected static Experiment brief(Experiment experiment) {
        return experiment.warmup(ofMillis(100)).measure(ofMillis(300)).rounds(1);
    }

    protected static Map<String, String> statuses(Results results) {
        return results.table().stream()
                .collect(Collectors.toMap(
                        row -> row.getString("variant"), row -> row.getString("status"), (first, _) -> first));
    }

    /** A folder that the servers' account can read too. The caller removes it. */
    protected static Path openFolder() throws IOException {
        return Files.createTempDirectory(
                Directories.scratch(),
                "open",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
    }

    protected static List<String> found(Results results, String variant, String subject) {
        return results.evidence().stream()
                .filter(row -> row.getString("variant").equals(variant)
                        && row.getString("subject").equals(subject))
                .map(row -> row.getString("found"))
                .toList();
    }

    protected static double figure(Table table, String variant, String column) {
        return table.where(table.stringColumn("variant").isEqualTo(variant))
                .doubleColumn(column)
                .mean();
    }

    protected static void assumeRoot() {
        assumeTrue(Libc.userId() == 0, "changing host settings needs root");
    }
}

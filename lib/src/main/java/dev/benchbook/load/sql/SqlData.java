package dev.benchbook.load.sql;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.host.FileSet;
import dev.benchbook.host.InputFiles;
import dev.benchbook.model.workload.DataSpec;
import dev.benchbook.model.workload.PgbenchTables;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.postgres.NamedFiles;
import dev.benchbook.postgres.ServerCopies;
import dev.benchbook.postgres.SetupFile;
import dev.benchbook.postgres.Sql;
import dev.benchbook.postgres.SqlText;
import dev.benchbook.process.Command;
import dev.benchbook.process.Watchdog;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Internal. The dataset of a workload that is written in SQL: pgbench's tables if it names them, and the user's own set-up. */
public final class SqlData {
    private static final long PGBENCH_BYTES_PER_SCALE = 15 * Units.MB;
    private static final String OWN_TABLES =
            "Partitions and fillfactor apply to the tables that pgbench makes, and this workload does not use those. Put them in its own CREATE TABLE.";
    private static final Pattern MAKES_PGBENCH_TABLES =
            Pattern.compile("(?i)\\bcreate\\s+(unlogged\\s+)?table\\s+(\\w+\\.)?pgbench_accounts\\b");

    private final DataSpec spec;
    private final List<String> tableOptions;
    private final List<SetupFile> setupFiles;
    private final String scripts;
    private final NamedFiles named;
    private final Map<String, String> variables = new TreeMap<>();
    private final boolean namesPgbenchTables;

    /**
     * @param statements the SQL of the load
     * @param parameters psql's variables; the dataset depends on those that its set-up uses
     */
    public SqlData(DataSpec spec, String statements, Map<String, String> parameters, PgbenchTables tables) {
        tableOptions = tables.options();
        this.spec = spec;
        setupFiles =
                spec.setups().stream().flatMap(step -> fileOf(step).stream()).toList();
        scripts = spec.setups().stream()
                .map(step -> requireNonNullElseGet(
                        step.sql(),
                        () -> fileOf(step).flatMap(SetupFile::script).orElse("")))
                .collect(joining("\n"));
        named = NamedFiles.in(scripts);
        namesPgbenchTables = scripts.contains("pgbench_") || statements.contains("pgbench_");
        Require.that(
                tableOptions.isEmpty()
                        || (namesPgbenchTables
                                && !MAKES_PGBENCH_TABLES.matcher(scripts).find()),
                OWN_TABLES);
        variables.putAll(parameters);
        variables.keySet().removeIf(name -> !DataSpec.uses(scripts, name));
        variables.put("scale", Integer.toString(spec.scale()));
    }

    private static Optional<SetupFile> fileOf(DataSpec.Step step) {
        return Optional.ofNullable(step.setupFile()).map(SetupFile::new);
    }

    /** The files that it is built from, apart from those that SQL names by an absolute path. */
    public List<Path> files() {
        return Stream.concat(setupFiles.stream().flatMap(own -> own.files().stream()), named.relative().stream())
                .toList();
    }

    public Dataset dataset() {
        if (spec.setups().isEmpty() && !namesPgbenchTables) {
            return Dataset.EMPTY;
        }
        FileSet files = new FileSet(
                Stream.concat(setupFiles.stream().flatMap(own -> own.files().stream()), named.all().stream())
                        .toList());
        return new Dataset(
                List.of(
                        namesPgbenchTables ? "pgbench" + String.join(" ", tableOptions) : "",
                        variables.toString(),
                        Json.write(spec.setups().stream()
                                .map(step -> requireNonNullElse(step.sql(), "file"))
                                .toList()),
                        files.fingerprint()),
                Dataset.EMPTY.bytes()
                        + (namesPgbenchTables ? PGBENCH_BYTES_PER_SCALE * spec.scale() : 0)
                        + setupFiles.stream().mapToLong(SetupFile::loadedBytes).sum(),
                !named.runsPrograms(),
                cluster -> {
                    load(cluster);
                    Optional<Path> changed = files.changed();
                    Require.that(
                            changed.isEmpty() || named.runsPrograms(),
                            changed.orElse(null) + " changed while the dataset was built from it. Run this again.");
                },
                _ -> {});
    }

    /** Dumps come first, as one may bring the database's locale and pgbench's tables. A script may change those. */
    private void load(Cluster cluster) throws SQLException {
        List<SetupFile> dumps = setupFiles.stream().filter(SetupFile::isDump).toList();
        dumps.stream().findFirst().ifPresent(dump -> dump.recreateDatabase(cluster));
        ServerCopies copies = new ServerCopies(cluster, scripts);
        copies.provide();
        dumps.forEach(own -> own.load(cluster, psql(cluster)));
        if (namesPgbenchTables && !MAKES_PGBENCH_TABLES.matcher(scripts).find() && !hasPgbenchTables(cluster)) {
            cluster.client(cluster.installation().program("pgbench"), Transport.UNIX)
                    .with("--initialize", "--quiet", "--scale=" + spec.scale(), tableOptions)
                    .within(Watchdog.BULK)
                    .run(cluster.journal())
                    .orFail("make pgbench's tables");
        }
        for (DataSpec.Step step : spec.setups()) {
            fileOf(step).filter(file -> !file.isDump()).ifPresent(file -> file.load(cluster, psql(cluster)));
            Optional.ofNullable(step.sql()).ifPresent(sql -> {
                SqlText.requireUtf8(sql);
                cluster.run(psql(cluster).reading(sql), "run the set-up SQL");
            });
        }
        copies.remove();
    }

    private boolean hasPgbenchTables(Cluster cluster) throws SQLException {
        try (Connection connection = cluster.connect()) {
            if (Sql.rows(connection, "SELECT to_regclass('pgbench_branches')")
                    .getFirst()
                    .getFirst()
                    .isEmpty()) {
                return false;
            }
            Require.that(tableOptions.isEmpty(), OWN_TABLES);
            String scale = Sql.rows(connection, "SELECT count(*) FROM pgbench_branches")
                    .getFirst()
                    .getFirst();
            Require.that(
                    scale.equals(Integer.toString(spec.scale())),
                    "The dump has pgbench's tables at scale " + scale + ", and the workload's scale is " + spec.scale()
                            + ". Say scale(" + scale + ").");
            return true;
        }
    }

    /** Each build makes its own dataset, and with one seed they all get the same rows. A transaction that a script leaves open is committed. */
    private Command psql(Cluster cluster) {
        return cluster.psql(Transport.UNIX, variables)
                .environment("PGOPTIONS", Cluster.UNHINDERED)
                .in(InputFiles.directory())
                .with(
                        "--quiet",
                        "-o",
                        "/dev/null",
                        "-c",
                        "SELECT setseed(0)",
                        "-f",
                        "-",
                        "-c",
                        "SET client_min_messages = error",
                        "-c",
                        "COMMIT");
    }
}

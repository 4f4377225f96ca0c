package dev.benchbook.load.sql;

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
import dev.benchbook.process.Command;
import dev.benchbook.process.Watchdog;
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
    private final Optional<SetupFile> file;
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
        file = Optional.ofNullable(spec.setupFile()).map(SetupFile::new);
        scripts = file.flatMap(SetupFile::script).orElse("") + "\n" + spec.setup();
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

    /** The files that it is built from, apart from those that SQL names by an absolute path. */
    public List<Path> files() {
        return Stream.concat(file.stream().flatMap(own -> own.files().stream()), named.relative().stream())
                .toList();
    }

    public Dataset dataset() {
        if (file.isEmpty() && spec.setup().isEmpty() && !namesPgbenchTables) {
            return Dataset.EMPTY;
        }
        FileSet files =
                new FileSet(Stream.concat(file.stream().flatMap(own -> own.files().stream()), named.all().stream())
                        .toList());
        return new Dataset(
                List.of(
                        namesPgbenchTables ? "pgbench" + String.join(" ", tableOptions) : "",
                        variables.toString(),
                        spec.setup(),
                        files.fingerprint()),
                Dataset.EMPTY.bytes()
                        + (namesPgbenchTables ? PGBENCH_BYTES_PER_SCALE * spec.scale() : 0)
                        + file.map(SetupFile::loadedBytes).orElse(0L),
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

    /** A dump may bring pgbench's tables, and a script may change them. */
    private void load(Cluster cluster) throws SQLException {
        Optional<SetupFile> dump = file.filter(SetupFile::isDump);
        ServerCopies copies = new ServerCopies(cluster, scripts);
        copies.provide();
        dump.ifPresent(own -> own.load(cluster, psql(cluster)));
        if (namesPgbenchTables && !MAKES_PGBENCH_TABLES.matcher(scripts).find() && !hasPgbenchTables(cluster)) {
            cluster.client(cluster.installation().program("pgbench"), Transport.UNIX)
                    .with("--initialize", "--quiet", "--scale=" + spec.scale(), tableOptions)
                    .within(Watchdog.BULK)
                    .run(cluster.journal())
                    .orFail("make pgbench's tables");
        }
        file.filter(_ -> dump.isEmpty()).ifPresent(own -> own.load(cluster, psql(cluster)));
        cluster.run(psql(cluster).reading(spec.setup()), "run the set-up SQL");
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
                    spec.setupFile() + " has pgbench's tables at scale " + scale + ", and the workload's scale is "
                            + spec.scale() + ". Say scale(" + scale + ").");
            return true;
        }
    }

    /** Each build makes its own dataset, and with one seed they all get the same rows. */
    private Command psql(Cluster cluster) {
        return cluster.psql(Transport.UNIX, variables)
                .in(InputFiles.directory())
                .with("--quiet", "-o", "/dev/null", "-c", "SELECT setseed(0)", "-f", "-");
    }
}

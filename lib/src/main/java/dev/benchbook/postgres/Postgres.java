package dev.benchbook.postgres;

import dev.benchbook.failure.Require;
import dev.benchbook.model.SystemSpec;
import dev.benchbook.text.Secrets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A PostgreSQL server to experiment on: which build, and its settings. Immutable, and starts nothing by itself. */
public final class Postgres implements SystemSpec.Owner {
    private final PostgresSpec spec;

    private Postgres(PostgresSpec spec) {
        this.spec = spec;
    }

    /**
     * The PostgreSQL of the machine that runs the experiment: the one that BENCHBOOK_POSTGRES names, or that the set-up
     * installed, or the one on the path, or else the system's newest.
     */
    public static Postgres find() {
        return new Postgres(new PostgresSpec(null, Map.of(), List.of(), Map.of(), Map.of()));
    }

    /** The build whose programs, such as postgres and initdb, are in this directory. */
    public static Postgres at(Path binDirectory) {
        return new Postgres(
                new PostgresSpec(binDirectory.toAbsolutePath().toString(), Map.of(), List.of(), Map.of(), Map.of()));
    }

    /** The build whose programs, such as postgres and initdb, are in this directory. */
    public static Postgres at(String binDirectory) {
        return at(Path.of(binDirectory));
    }

    /** The same server with a setting of postgresql.conf, such as {@code set("shared_buffers", "1GB")}. */
    public Postgres set(String name, Object value) {
        Map<String, String> settings = new TreeMap<>(spec.settings());
        settings.put(Configuration.checkedName(name), value.toString());
        Map<String, String> leftOut = new TreeMap<>(spec.leftOut());
        leftOut.remove(Configuration.checkedName(name));
        return new Postgres(new PostgresSpec(spec.binaries(), settings, spec.initdb(), leftOut, spec.custom()));
    }

    /**
     * The same server with the settings in a postgresql.conf and the files that it includes, read now. Those that tie a server to its
     * machine are left out, such as paths, ports, logging, SSL and replication. The plan and the results name them.
     */
    public Postgres conf(Path file) {
        ConfigurationFile read = ConfigurationFile.read(file);
        Map<String, String> settings = new TreeMap<>(spec.settings());
        settings.putAll(read.settings());
        Map<String, String> leftOut = new TreeMap<>(spec.leftOut());
        leftOut.putAll(read.leftOut());
        Map<String, String> custom = new TreeMap<>(spec.custom());
        custom.putAll(read.settings());
        custom.keySet().removeIf(name -> !name.contains("."));
        return new Postgres(new PostgresSpec(spec.binaries(), settings, spec.initdb(), leftOut, custom));
    }

    /** The same server with options for initdb, such as {@code --wal-segsize=64}. */
    public Postgres initdb(String... options) {
        for (String option : options) {
            Require.that(
                    option.matches(
                            "--(data-checksums|no-data-checksums|(wal-segsize|encoding|(builtin-|icu-)?locale|locale-provider|lc-\\w+)=.+)"),
                    "Benchbook does not pass " + option
                            + " to initdb. It takes --data-checksums, --no-data-checksums, --wal-segsize=, --encoding= and the locale options.");
        }
        return new Postgres(new PostgresSpec(
                spec.binaries(),
                spec.settings(),
                Stream.concat(spec.initdb().stream(), Stream.of(options)).toList(),
                spec.leftOut(),
                spec.custom()));
    }

    /** Starts a throw-away server to query from a cell. Close it when you are done; it also ends with the kernel. */
    public Server start() {
        return Server.start(spec, Dataset.EMPTY);
    }

    /** Starts a throw-away server with a copy of the data that a workload, or an experiment's baseline, starts from. */
    public Server start(DatasetOwner workloadOrExperiment) {
        return Server.start(spec, workloadOrExperiment.dataset());
    }

    /** Internal. */
    @Override
    public PostgresSpec spec() {
        return spec;
    }

    @Override
    public String toString() {
        return "PostgreSQL"
                + (spec.settings().isEmpty()
                        ? ""
                        : " with " + Secrets.hidden(spec.settings().toString()))
                + spec.note().map("\n"::concat).orElse("");
    }
}

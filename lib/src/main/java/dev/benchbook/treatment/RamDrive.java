package dev.benchbook.treatment;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.process.Command;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.ProcessView;
import dev.benchbook.system.postgres.PostgresOptions;
import dev.benchbook.system.postgres.SqlServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Puts a server's files in memory, under /dev/shm. */
public final class RamDrive {
    private RamDrive() {}

    /** The write-ahead log alone. */
    public static Treatment wal() {
        return new Treatment(new InMemory(true));
    }

    /** The whole data directory, with the write-ahead log. */
    public static Treatment data() {
        return new Treatment(new InMemory(false));
    }

    @JsonTypeName("InMemory")
    record InMemory(boolean walOnly) implements TreatmentKind {
        @Override
        public String call() {
            return walOnly ? "RamDrive.wal()" : "RamDrive.data()";
        }

        @Override
        public String subject() {
            return "the RAM drive";
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return PostgresOptions.withRamDrive(
                    plan, walOnly ? PostgresOptions.RamDriveUse.WAL : PostgresOptions.RamDriveUse.ALL);
        }

        @Override
        public List<Evidence> verify(LaunchPlan plan, ProcessView system) {
            Path data = system.capabilities().get(SqlServer.class).cluster().data();
            Evidence wal = onTmpfs("write-ahead log", data.resolve("pg_wal/"));
            return walOnly ? List.of(wal) : List.of(wal, onTmpfs("data directory", data));
        }

        private static Evidence onTmpfs(String what, Path directory) {
            String type = Command.of("stat", "--file-system", "--format=%T", directory)
                    .attempt()
                    .output()
                    .strip();
            return Evidence.of(what, "on tmpfs", "on " + type, type.equals("tmpfs"));
        }

        @Override
        public Optional<Capabilities.Need> needs() {
            return Optional.of(PostgresOptions.NEED);
        }
    }
}

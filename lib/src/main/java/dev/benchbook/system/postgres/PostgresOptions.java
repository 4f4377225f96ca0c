package dev.benchbook.system.postgres;

import dev.benchbook.postgres.Dataset;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Internal. In the plan of a PostgreSQL server. Its system offers {@link PostgresBuild}, and its instances {@link SqlServer}.
 *
 * @param binaries absent if the worker is to find a build
 */
public record PostgresOptions(
        @Nullable String binaries,
        Map<String, String> settings,
        RamDriveUse ramDrive,
        Demand demand,
        List<CompanionPlan> companions) {
    public static final Capabilities.Need NEED =
            new Capabilities.Need(PostgresOptions.class, "The experiment has no PostgreSQL server");

    /** Which of a server's files are in memory. */
    public enum RamDriveUse {
        NONE,
        WAL,
        ALL
    }

    /** What a load needs of its server. A {@code cold} one is never prewarmed. */
    public record Demand(Dataset dataset, int clients, boolean mayWrite, boolean cold) {
        static final Demand NONE = new Demand(Dataset.EMPTY, 1, false, false);
    }

    public static PostgresOptions in(LaunchPlan plan) {
        return plan.options().get(PostgresOptions.class);
    }

    /** The plan with its server's settings changed. That of another kind of system stays as it is. */
    public static LaunchPlan withSettings(LaunchPlan plan, Consumer<Map<String, String>> edit) {
        return plan.change(PostgresOptions.class, old -> {
            Map<String, String> copy = new TreeMap<>(old.settings);
            edit.accept(copy);
            return new PostgresOptions(
                    old.binaries, Collections.unmodifiableMap(copy), old.ramDrive, old.demand, old.companions);
        });
    }

    public static LaunchPlan withBinaries(LaunchPlan plan, String directory) {
        return plan.change(
                PostgresOptions.class,
                old -> new PostgresOptions(directory, old.settings, old.ramDrive, old.demand, old.companions));
    }

    public static LaunchPlan withRamDrive(LaunchPlan plan, RamDriveUse use) {
        return plan.change(
                PostgresOptions.class,
                old -> new PostgresOptions(old.binaries, old.settings, use, old.demand, old.companions));
    }

    public static LaunchPlan withDemand(LaunchPlan plan, Demand demand) {
        return plan.change(
                PostgresOptions.class,
                old -> new PostgresOptions(old.binaries, old.settings, old.ramDrive, demand, old.companions));
    }

    public static LaunchPlan withCompanion(LaunchPlan plan, CompanionPlan companion) {
        return plan.change(
                PostgresOptions.class,
                old -> new PostgresOptions(
                        old.binaries,
                        old.settings,
                        old.ramDrive,
                        old.demand,
                        Stream.concat(old.companions.stream(), Stream.of(companion))
                                .toList()));
    }
}

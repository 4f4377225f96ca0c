package dev.benchbook.system.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.benchbook.failure.Require;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.ClusterCopies;
import dev.benchbook.postgres.Installation;
import dev.benchbook.postgres.ServerModule;
import dev.benchbook.postgres.Snapshots;
import dev.benchbook.process.AddressLayout;
import dev.benchbook.source.SourceBuild;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.Preparation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The PostgreSQL builds of one experiment, and the work that is done once for all variants on a build. */
final class PostgresBuilds {
    private final Map<Optional<String>, Installation> installations = new LinkedHashMap<>();
    private final Map<Installation, List<String>> linkedLibraries = new HashMap<>();
    private final Map<Installation, Boolean> canPrewarm = new HashMap<>();
    private final List<PostgresSystem> unvalidated = new ArrayList<>();
    private final Map<Installation, Path> premapLibraries = new HashMap<>();
    private final Set<String> askedNames = new HashSet<>();
    private @Nullable String againstPremapping;
    private @Nullable Snapshots snapshots;
    private @Nullable Boolean layoutSupported;

    /** Adds a variant's system to those that are to be validated. */
    void add(PostgresSystem system) {
        unvalidated.add(system);
        askedNames.addAll(system.asked().keySet());
    }

    /** The settings that any variant asks for. */
    Set<String> askedNames() {
        return askedNames;
    }

    /** The build that this plan runs on. */
    Installation installation(LaunchPlan plan) {
        String binaries = PostgresOptions.in(plan).binaries();
        SourceBuild source = plan.source();
        return installations.computeIfAbsent(
                Optional.ofNullable(binaries),
                _ -> source == null || source.server().isEmpty()
                        ? Installation.at(binaries)
                        : Installation.at(binaries, source.key(), source.relinkedFiles()));
    }

    /** The first variant's. */
    Installation first() {
        return installations.values().iterator().next();
    }

    boolean several() {
        return installations.size() > 1;
    }

    /**
     * Whether a round's servers get one {@link AddressLayout}. That leaves the program itself at a fixed address, which could favour one
     * of several builds.
     */
    boolean shareLayout() {
        layoutSupported = requireNonNullElseGet(layoutSupported, AddressLayout::isSupported);
        return layoutSupported && !several();
    }

    List<String> linkedLibraries(Installation installation) {
        return linkedLibraries.computeIfAbsent(installation, Installation::linkedLibraries);
    }

    /** The library with which this build's backends map the buffers. Throws unless every build has one, as to premap only some would favour those. */
    Path premapLibrary(Installation installation, Journal journal) {
        try {
            if (againstPremapping == null) {
                installations
                        .values()
                        .forEach(build -> premapLibraries.computeIfAbsent(
                                build, _ -> ServerModule.sessionLibrary("premap", build, journal)));
            }
        } catch (BenchbookException e) {
            againstPremapping = String.valueOf(e.getMessage());
        }
        Require.that(againstPremapping == null, String.valueOf(againstPremapping));
        return requireNonNull(premapLibraries.get(installation));
    }

    /** Why no variant can be prewarmed. To prewarm only some would favour those. */
    Optional<String> againstPrewarming() {
        return installations.values().stream()
                .filter(installation -> !canPrewarm.computeIfAbsent(installation, Installation::canPrewarm))
                .map(installation -> "No variant is prewarmed, because a build of "
                        + installation.build().version()
                        + " lacks pg_prewarm. In its source tree run make -C contrib/pg_prewarm install, or install"
                        + " its contrib package; or warm up for longer and say prewarm(false).")
                .findFirst();
    }

    Snapshots snapshots(Preparation preparation) {
        snapshots = requireNonNullElseGet(
                snapshots,
                () -> Snapshots.inHome(preparation.journal()).forRun(preparation.began(), preparation.rebuild()));
        return snapshots;
    }

    /** Has each build check the settings of all its variants, on one empty cluster. Later calls do nothing. */
    void validateAll(Preparation preparation, List<String> initdb) {
        if (!unvalidated.isEmpty()) {
            preparation.progress().accept("Checking the settings");
        }
        unvalidated.stream()
                .collect(Collectors.groupingBy(PostgresSystem::installation))
                .forEach((installation, systems) -> {
                    try (Cluster cluster = Cluster.create(preparation.journal(), installation, Directories.scratch())) {
                        ClusterCopies.copyControlFiles(
                                cluster, snapshots(preparation).base(installation, initdb));
                        Map<Map<String, String>, Long> asked = new HashMap<>();
                        systems.forEach(system -> system.measureSharedMemory(
                                settings -> asked.computeIfAbsent(settings, cluster::sharedMemory)));
                    }
                });
        unvalidated.clear();
    }
}

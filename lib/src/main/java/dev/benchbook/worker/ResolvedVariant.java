package dev.benchbook.worker;

import static java.util.Objects.requireNonNull;

import dev.benchbook.host.Directories;
import dev.benchbook.host.FileSet;
import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.model.Json;
import dev.benchbook.model.Require;
import dev.benchbook.model.Transactions;
import dev.benchbook.model.Unavailable;
import dev.benchbook.model.Units;
import dev.benchbook.model.Variant;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.postgres.Configuration;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.postgres.Installation;
import dev.benchbook.postgres.NamedFiles;
import dev.benchbook.postgres.ServerModule;
import dev.benchbook.treatment.LaunchPlan;
import dev.benchbook.workload.WorkloadRequirements;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A variant as it would run on this machine. Its sizes are estimates until preflight has asked the server. */
final class ResolvedVariant {
    /** A backend's own memory under a simple load. */
    private static final long BYTES_PER_CLIENT = 4 * Units.MB;

    private static final long BYTES_PER_JVM = 128 * Units.MB;

    final Variant variant;
    final LaunchPlan setup;
    final Dataset dataset;
    final Map<String, String> settings;
    /** The libraries that its settings name by their paths. */
    final FileSet libraries;

    /** Whether its load is known to write, by its kind or because it was seen to. */
    boolean writes;

    long sharedBytes;
    long dataBytes;

    @Nullable
    Path snapshot;

    /** What preflight found against it. */
    @Nullable
    String refusal;

    private final @Nullable Installation installation;
    private @Nullable Transactions transactions;

    /** Without an installation, its trials are processes of their own. */
    ResolvedVariant(Variant variant, LaunchPlan setup, @Nullable Installation installation) {
        this.variant = variant;
        this.setup = setup;
        this.installation = installation;
        settings = new TreeMap<>(setup.settings());
        dataset = WorkloadRequirements.dataset(variant.workload());
        libraries = NamedFiles.in(settings).files();
        if (variant.workload() instanceof WorkloadSpec.InProcess exercise) {
            sharedBytes = exercise.bytes();
            return;
        }
        transactions = WorkloadRequirements.transactions(variant.workload());
        writes = WorkloadRequirements.surelyWrites(transactions);
        if (transactions.driver() == Transactions.Driver.JDBC
                && settings.getOrDefault("datestyle", "").matches("(?i).*(german|sql|postgres).*")) {
            refusal = "The JDBC driver works only with a datestyle of ISO. Use a Pgbench workload.";
        }
        int clients = transactions.client().count();
        if (clients + 5 > 100) {
            settings.putIfAbsent("max_connections", Integer.toString(clients + 5));
        }
        String most = settings.getOrDefault("max_connections", "100");
        Require.that(
                !most.matches("\\d{1,9}") || Integer.parseInt(most) > clients,
                "max_connections is " + most + ", and " + clients
                        + " clients and Benchbook's own connection need more. Raise it or leave it out.");
        Configuration.checkNames(requireNonNull(installation), settings);
        sharedBytes = Configuration.estimateSharedMemory(settings);
        dataBytes = dataset.bytes();
    }

    String name() {
        return variant.name();
    }

    boolean hasServer() {
        return installation != null;
    }

    Installation installation() {
        return requireNonNull(installation);
    }

    Transactions workload() {
        return requireNonNull(transactions);
    }

    boolean mayWrite() {
        return variant.workload() instanceof Transactions load && WorkloadRequirements.mayWrite(load);
    }

    /** Equal while the files that its data, its scripts and its settings name are the same. */
    String inputs() {
        return Json.fingerprint(List.of(
                dataset.recipe(),
                libraries.fingerprint(),
                transactions == null
                        ? List.of()
                        : transactions.scripts().stream()
                                .map(script ->
                                        NamedFiles.in(script.text()).files().fingerprint())
                                .toList()));
    }

    /** The memory that a trial takes, all told. */
    long memory() {
        return sharedBytes
                + (hasServer() ? workload().client().count() * BYTES_PER_CLIENT : BYTES_PER_JVM)
                + (setup.dataInMemory() ? dataBytes : 0)
                + (setup.walInMemory() && mayWrite() ? Units.GB : 0);
    }

    long disk() {
        return setup.dataInMemory() ? 0 : dataBytes + (mayWrite() && !setup.walInMemory() ? Units.GB : 0);
    }

    /** Whether memory holds all of these at once. Free pages in a pool serve those that want them, once. */
    static boolean fit(List<ResolvedVariant> together) {
        Map<HugePagePool, Long> pooled = new HashMap<>();
        together.forEach(subject -> subject.setup
                .pool()
                .ifPresent(pool -> pooled.merge(pool, pool.pagesFor(subject.sharedBytes), Long::sum)));
        long ordinary = together.stream()
                .mapToLong(subject -> subject.memory() - (subject.setup.pool().isPresent() ? subject.sharedBytes : 0))
                .sum();
        try {
            pooled.forEach(HugePagePool::check);
        } catch (Unavailable e) {
            return false;
        }
        return ordinary
                        + pooled.entrySet().stream()
                                .mapToLong(pool -> Math.max(
                                                0,
                                                pool.getValue() - pool.getKey().usable())
                                        * pool.getKey().pageSize())
                                .sum()
                <= Host.LOCAL.spareMemory();
    }

    /** Why this machine or account cannot run it, and the remedy. */
    Optional<String> obstacle() {
        if (refusal != null) {
            return Optional.of(refusal);
        }
        try {
            setup.check(sharedBytes);
            if (installation != null) {
                ServerModule.check(installation, settings);
            }
        } catch (Unavailable e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
        if (!fit(List.of(this))) {
            return Optional.of("It needs " + Units.size(memory()) + " of memory, and the machine has "
                    + Units.size(Host.LOCAL.spareMemory()) + " to spare. Lower "
                    + (hasServer() ? "shared_buffers" : "the size") + ", or free some memory.");
        }
        Path place = setup.dataInMemory() ? Directories.ramDrive() : Directories.scratch();
        long needed = snapshot == null && !setup.dataInMemory() ? 2 * dataBytes : dataBytes;
        return needed <= Directories.space(place)
                ? Optional.empty()
                : Optional.of("Its data needs " + Units.size(needed) + ", and " + place + " has "
                        + Units.size(Directories.space(place))
                        + " free. Lower the scale, or set BENCHBOOK_SCRATCH to a folder with room.");
    }
}

package dev.benchbook.load.recovery;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Require;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.TrialCosts;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.workload.RecoverySpec;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.Preparation;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.postgres.CrashRestart;
import dev.benchbook.system.postgres.PostgresBuild;
import dev.benchbook.system.postgres.PostgresOptions;
import dev.benchbook.system.postgres.SqlServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Internal. Records a load's log once for all the variants that would write the same, and has each trial replay it. */
public final class RecoveryDriver implements WorkloadDriver {
    /** The settings that are known to leave the log as it is. Any other may change what the load does, as a trigger's or an index's setting does. */
    private static final Pattern NOT_IN_THE_LOG = Pattern.compile(
            "huge_page.*|shared_buffers|shared_memory_type|recovery_.*|wal_(decode_buffer_size|buffers|sync_method)|io_.*|.*_io_concurrency|debug_io_direct|bgwriter_.*|.*_flush_after|fsync|log_.*|track_(wal_)?io_timing|benchbook\\..*");

    /** The log is recorded without checkpoints and without autovacuum, so these could not do what they are set for. */
    private static final Pattern OVERRULED = Pattern.compile("max_wal_size|checkpoint_timeout|autovacuum.*");

    private static final TrialCosts COSTS = new TrialCosts(ofSeconds(3), Duration.ZERO, ofSeconds(1));

    private final RecoverySpec spec;
    private final WorkloadDriver writer;
    private final Map<Recording.Key, Recording> recordings;

    /** {@code writer} is the driver of the load that writes the log. The drivers of a run share the {@code recordings}. */
    public RecoveryDriver(RecoverySpec spec, WorkloadDriver writer, Map<Recording.Key, Recording> recordings) {
        this.spec = spec;
        this.writer = writer;
        this.recordings = recordings;
    }

    @Override
    public void check(Capabilities options) {
        writer.check(options);
    }

    @Override
    public LaunchPlan addTo(LaunchPlan plan, Definition definition) {
        PostgresOptions options = PostgresOptions.in(plan);
        Require.that(
                !options.settings().getOrDefault("wal_level", "").equalsIgnoreCase("minimal"),
                "With wal_level = minimal the log does not hold all that was written. Set it to replica, or leave it out.");
        Require.that(
                options.ramDrive() == PostgresOptions.RamDriveUse.NONE
                        || (options.ramDrive() == PostgresOptions.RamDriveUse.ALL && !spec.cold()),
                "A recovery's log is with its data, and is cold only on a disk. Leave out RamDrive, or use RamDrive.data() without cold().");
        definition.variants().stream()
                .flatMap(variant -> variant.treatments().stream())
                .map(TreatmentSpec::subject)
                .forEach(subject -> Require.that(
                        !OVERRULED.matcher(subject).matches(),
                        "A recovery replays all that the load wrote, with no checkpoint or autovacuum on the way, so "
                                + subject + " would do nothing. To compare more log with less, vary transactions(n)."));
        Require.that(
                !definition.probes().contains("waits"),
                "A server takes no connection while it recovers, so Probes.WAITS could see nothing. Use Probes.PROFILE.");
        return PostgresOptions.withDemand(
                plan, new PostgresOptions.Demand(dataset(), spec.load().client().count(), true, true));
    }

    @Override
    public Dataset dataset() {
        return writer.dataset();
    }

    @Override
    public List<Path> files() {
        return writer.files();
    }

    @Override
    public List<String> inputs() {
        return writer.inputs();
    }

    private Recording.Key key(PostgresBuild build, LaunchPlan plan) {
        Map<String, String> settings = new TreeMap<>(PostgresOptions.in(plan).settings());
        settings.keySet().removeIf(NOT_IN_THE_LOG.asMatchPredicate());
        return new Recording.Key(build.installation().program(""), spec.load(), settings);
    }

    @Override
    public void prepare(SystemUnderTest system, Definition definition, Preparation preparation) {
        PostgresBuild build = system.capabilities().get(PostgresBuild.class);
        recordings.computeIfAbsent(key(build, system.plan()), _ -> {
            preparation.progress().accept("Recording the log that is to be replayed");
            return Recording.of(spec.load(), build, preparation.journal());
        });
    }

    @Override
    public Load attach(Capabilities instance, LoadContext context) {
        SqlServer server = instance.get(SqlServer.class);
        return new RecoveryLoad(
                spec,
                requireNonNull(recordings.get(key(server.build(), server.plan()))),
                server,
                instance.get(CrashRestart.class),
                context);
    }

    @Override
    public Optional<String> againstSlices(Schedule.Slices asked) {
        return Optional.of("the server times its recovery by its own clock");
    }

    @Override
    public TrialCosts costs(Capabilities options) {
        return COSTS;
    }

    @Override
    public boolean prefersShortTrials() {
        return true;
    }
}

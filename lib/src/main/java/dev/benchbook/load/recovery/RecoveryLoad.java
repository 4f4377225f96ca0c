package dev.benchbook.load.recovery;

import dev.benchbook.engine.slice.Phase;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.host.PageCache;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Usage;
import dev.benchbook.model.workload.RecoverySpec;
import dev.benchbook.probe.MachineProbe;
import dev.benchbook.probe.Probe;
import dev.benchbook.system.postgres.CrashRestart;
import dev.benchbook.system.postgres.SettingEvidence;
import dev.benchbook.system.postgres.SqlServer;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Units;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** One replay. The trial's server is started again on the recorded files, and so the evidence after the measurement is that of the one which recovered. */
final class RecoveryLoad implements Load {
    private final RecoverySpec spec;
    private final Recording recording;
    private final SqlServer server;
    private final CrashRestart restart;
    private final LoadContext context;
    private final List<Evidence> cache = new ArrayList<>();

    RecoveryLoad(RecoverySpec spec, Recording recording, SqlServer server, CrashRestart restart, LoadContext context) {
        this.spec = spec;
        this.recording = recording;
        this.server = server;
        this.restart = restart;
        this.context = context;
    }

    @Override
    public List<Probe> probes() {
        return List.of(new MachineProbe(context.host()));
    }

    @Override
    public Duration length(Phase phase, Duration scheduled) {
        return phase == Phase.MEASUREMENT ? Window.UNLIMITED : Duration.ZERO;
    }

    @Override
    public void prepare(Window measurement) throws InterruptedException {
        restart.replaceData(recording.image(), recording.origin());
        if (spec.cold()) {
            List<Path> files = FileUtils.listFiles(server.cluster().data().toFile(), null, true).stream()
                    .map(File::toPath)
                    .toList();
            files.forEach(PageCache::evict);
            long resident = files.stream().mapToLong(PageCache::residentBytes).sum();
            cache.add(Evidence.of(
                    "page cache",
                    "none of the files",
                    resident == 0
                            ? "none"
                            : Units.size(resident) + ". Set BENCHBOOK_SCRATCH to a folder on a disk, not on tmpfs",
                    resident == 0));
        }
        restart.hold();
    }

    @Override
    public void start(Window window) {
        restart.release();
    }

    @Override
    public boolean await(long nanos) throws InterruptedException {
        return restart.await(nanos);
    }

    @Override
    public List<Evidence> evidence(Moment moment) {
        if (moment == Moment.BEFORE) {
            return List.of();
        }
        boolean same = Recording.hashOfRows(server.connection()).equals(recording.hash());
        List<Evidence> evidence = new ArrayList<>(cache);
        evidence.addAll(
                SettingEvidence.of(server.askedSettings(), server.cluster().plainSession()));
        evidence.add(Evidence.of(
                "recovered rows", "as before the crash", same ? "as before the crash" : "that they differ", same));
        return evidence;
    }

    @Override
    public Outcome outcome(double seconds) {
        Redo redo = Redo.in(
                QuietFiles.read(server.cluster().folder().resolve("log")).orElse(""));
        double megabytes = (double) redo.bytes() / Units.MB;
        double transactions = (double) spec.load().pgbench().transactions()
                * spec.load().client().count();
        return new Outcome(
                new Readings.Builder("workload")
                        .cost("time", "seconds", redo.seconds())
                        .gain("replay_rate", "MB/s", megabytes / redo.seconds())
                        .cost("cpu", "seconds", redo.usage().cpuSeconds())
                        .cost("replayed", "MB", megabytes)
                        .build()
                        .and(redo.usage()
                                .per(transactions)
                                .cost(Usage.ELAPSED, "µs per operation", 1e6 * redo.seconds() / transactions)
                                .build()),
                new LoadTotals(transactions, seconds, LoadTotals.Client.NONE));
    }

    @Override
    public void close() {}
}

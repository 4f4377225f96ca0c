package dev.benchbook.worker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.Host;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Evidence;
import dev.benchbook.model.LoadTotals;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Transactions;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.Trial;
import dev.benchbook.model.TrialMethod;
import dev.benchbook.model.Unavailable;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Pause;
import dev.benchbook.postgres.SessionSettings;
import dev.benchbook.postgres.Sql;
import dev.benchbook.postgres.WriteWatch;
import dev.benchbook.probe.Probe;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.treatment.ProcessEvidence;
import dev.benchbook.treatment.SettingEvidence;
import dev.benchbook.workload.WorkloadRequirements;
import dev.benchbook.workload.sql.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One trial while it runs: its server, its changes to the host, and what has been read so far. */
final class ServerTrial implements Target {
    private static final int PREWARM_BLOCKS = 256;

    final ResolvedVariant subject;

    private final TrialGroup step;
    private final Cluster cluster;
    private final ResolvedExperiment experiment;
    private final Pause pause;
    private final Instant started = Instant.now();
    private final Deque<ProcessOwner.Lease> changes = new ArrayDeque<>();
    private final Map<String, String> drawn = new TreeMap<>();
    private final Set<Evidence> evidence = new LinkedHashSet<>();
    private final Readings.Builder warnings = new Readings.Builder("workload");
    private final Set<Evidence> clientEvidence = ConcurrentHashMap.newKeySet();
    private final List<Probe> probes = new ArrayList<>();
    private Map<String, String> settings = Map.of();
    private Readings readings = Readings.NONE;
    private @Nullable Connection connection;
    private @Nullable Iterator<List<String>> toPrewarm;
    private @Nullable WriteWatch writes;
    private @Nullable String failure;

    ServerTrial(ResolvedVariant subject, TrialGroup step, Cluster cluster, ResolvedExperiment experiment) {
        this.subject = subject;
        this.step = step;
        this.cluster = cluster;
        this.experiment = experiment;
        pause = new Pause(cluster);
    }

    void note(String what, Object value) {
        drawn.put(what, value.toString());
    }

    void warn(String kind, String message) {
        warnings.warn(kind, message);
    }

    boolean working() {
        return failure == null;
    }

    private Connection connection() {
        return requireNonNull(connection);
    }

    /** Does part of the trial unless that has failed, which it has if this part does. */
    private void attempt(Runnable part) {
        try {
            if (working()) {
                part.run();
            }
        } catch (Unavailable e) {
            throw e;
        } catch (BenchbookException e) {
            failed(String.valueOf(e.getMessage()));
        }
    }

    void start() {
        attempt(() -> {
            subject.setup.apply(cluster.journal(), subject.sharedBytes, changes::push);
            cluster.start(subject.settings, subject.setup.affinity());
            note("port", cluster.port());
            try {
                connection = cluster.connect();
            } catch (SQLException e) {
                throw new BenchbookException("Could not connect to the server: " + e.getMessage(), e);
            }
            clientConnected(Long.parseLong(Sql.rows(connection(), Sql.text("flush-statistics"))
                    .getFirst()
                    .get(1)));
            readSettings();
            probes.addAll(Probe.forServer(
                    cluster, connection(), subject.variant.workload(), workload(), experiment.definition.probes()));
        });
    }

    private void readSettings() {
        SessionSettings session = cluster.plainSession();
        settings = new TreeMap<>(session.shown(experiment.hasSeveralBuilds()));
        Host.LOCAL
                .field("/proc/" + cluster.postmaster().number() + "/status", "THP_enabled")
                .ifPresent(flag -> settings.put(Trial.TRANSPARENT_PAGES, flag.equals("0") ? "ruled out" : "allowed"));
        List<String> idle = SettingEvidence.withoutEffect(subject.setup.settings(), session);
        if (!idle.isEmpty()) {
            warn("no-effect", String.join(" ", idle));
        }
    }

    /** Loads the next blocks into shared buffers, and says whether there are more. */
    boolean prewarmSome() {
        attempt(() -> {
            if (toPrewarm == null) {
                toPrewarm = Sql.rows(connection(), Sql.text("prewarm-plan"), PREWARM_BLOCKS, PREWARM_BLOCKS)
                        .iterator();
            } else if (toPrewarm.hasNext()) {
                Sql.rows(connection(), Sql.text("prewarm"), toPrewarm.next().toArray());
            }
        });
        return working() && requireNonNull(toPrewarm).hasNext();
    }

    /** A JDBC load's own sessions add theirs as they open and close. pgbench's cannot be asked, so one like them is. */
    void prove(String when) {
        attempt(() -> {
            List<Evidence> found = new ArrayList<>(ProcessEvidence.ofServer(subject.setup, cluster, connection()));
            found.addAll(clientEvidence);
            subject.libraries
                    .changed()
                    .ifPresent(library -> found.add(Evidence.of(
                            String.valueOf(library.getFileName()),
                            "as it was when the run began",
                            "it changed",
                            false)));
            if (writes == null) {
                found.addAll(SettingEvidence.of(subject.setup.settings(), cluster.plainSession()));
                writes = new WriteWatch(connection());
            } else if (workload().driver() == Transactions.Driver.PGBENCH) {
                found.addAll(SettingEvidence.of(subject.setup.settings(), SessionSettings.ofNewSession(cluster)));
            }
            for (TreatmentSpec treatment : subject.variant.treatments()) {
                if (treatment instanceof TreatmentSpec.ServerSetting(String name, String value)
                        && WorkloadRequirements.settingsIn(workload()).contains(name)) {
                    found.add(Evidence.of(name, value, "that the script sets it", false));
                }
            }
            note(found, when);
        });
    }

    /** Fails the trial, by an exception, if something does not hold. */
    private void note(List<Evidence> found, String when) {
        found.forEach(one -> evidence.add(one.at(when)));
        ProcessEvidence.refutation(List.copyOf(evidence)).ifPresent(reason -> {
            failed(reason);
            throw new BenchbookException(reason);
        });
    }

    @Override
    public void checkSession(Connection session, String when) {
        Map<String, String> asked = subject.setup.settings();
        if (!asked.isEmpty()) {
            note(SettingEvidence.of(asked, cluster.plainSession().asIn(session, asked.keySet())), when);
        }
    }

    @Override
    public boolean writesUnexpectedly() {
        attempt(() -> subject.writes |=
                step.assumesNoWrites() && requireNonNull(writes).sawWrites());
        return step.assumesNoWrites() && subject.writes;
    }

    /** Ends the server and takes back the changes to the host. Says whether the data was kept, as wished. */
    boolean stop(boolean keepData) {
        pause.end();
        probes.forEach(Probe::close);
        if (keepData) {
            attempt(cluster::stop);
        }
        if (!keepData || !working()) {
            cluster.close();
        }
        pause.close();
        changes.forEach(ProcessOwner.Lease::close);
        try {
            if (connection != null) {
                connection.abort(Runnable::run);
            }
        } catch (SQLException e) {
            // It went with its server.
        }
        return keepData && working();
    }

    Trial trial() {
        return new Trial(
                step.round(),
                subject.name(),
                started,
                new TrialMethod(step.slice(), false, null),
                failure,
                new Trial.Conditions(drawn, settings, List.copyOf(evidence)),
                readings);
    }

    @Override
    public Transactions workload() {
        return subject.workload();
    }

    @Override
    public Cluster cluster() {
        return cluster;
    }

    @Override
    public List<Integer> clientCpus() {
        return subject.setup.clientCpus();
    }

    @Override
    public boolean pinned() {
        return !clientCpus().isEmpty() || !subject.setup.affinity().cpus().isEmpty();
    }

    @Override
    public void clientStarted(String status) {
        if (!clientCpus().isEmpty()) {
            clientEvidence.add(ProcessEvidence.cpus("client's CPUs", clientCpus(), status));
        }
    }

    @Override
    public void clientConnected(long backend) {
        pause.except(backend);
    }

    @Override
    public void awake(boolean awake) {
        if (!awake) {
            probes.forEach(Probe::exit);
        }
        if (awake) {
            pause.end();
        } else {
            pause.begin();
        }
    }

    @Override
    public void measuringBegins() {
        attempt(() -> probes.forEach(Probe::begin));
    }

    @Override
    public void stretchBegins() {
        probes.forEach(Probe::enter);
    }

    @Override
    public void stretchEnds(int second) {
        probes.forEach(probe -> probe.leave(second));
    }

    @Override
    public void measured(Readings seen, LoadTotals totals) {
        probes.forEach(Probe::exit);
        WorkloadRequirements.contention(workload()).ifPresent(message -> warn("scale-below-clients", message));
        if (writesUnexpectedly()) {
            warn(
                    "late-writes",
                    "It began to write only after slices had been chosen for a load that does not."
                            + " Writeback runs on in the other variants' slices. Check with wholeTrials().");
        }
        readings = seen.and(warnings.build());
        attempt(() -> probes.forEach(probe -> readings =
                probe.leads() ? probe.end(readings, totals).and(readings) : readings.and(probe.end(readings, totals))));
    }

    @Override
    public void failed(String reason) {
        cluster.checkNotKilled();
        failure = requireNonNullElse(failure, reason);
    }
}

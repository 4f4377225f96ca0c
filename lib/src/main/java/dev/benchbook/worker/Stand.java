package dev.benchbook.worker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Evidence;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Trial;
import dev.benchbook.model.Unavailable;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Pause;
import dev.benchbook.postgres.Sql;
import dev.benchbook.probe.Probe;
import dev.benchbook.process.Owner;
import dev.benchbook.treatment.Proof;
import dev.benchbook.workload.Needs;
import dev.benchbook.workload.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One trial while it runs: its server, its changes to the host, and what has been read so far. */
final class Stand implements Target {
    private static final int PREWARM_BLOCKS = 256;

    final Subject subject;

    private final Step step;
    private final Cluster cluster;
    private final List<String> requestedProbes;
    private final Pause pause;
    private final Instant started = Instant.now();
    private final Deque<Owner.Lease> changes = new ArrayDeque<>();
    private final Map<String, String> drawn = new TreeMap<>();
    private final List<Evidence> evidence = new ArrayList<>();
    private final Set<Evidence> clientEvidence = ConcurrentHashMap.newKeySet();
    private final List<Probe> probes = new ArrayList<>();
    private Map<String, String> settings = Map.of();
    private Readings readings = Readings.NONE;
    private @Nullable Connection connection;
    private @Nullable Iterator<List<String>> toPrewarm;
    private @Nullable String failure;

    Stand(Subject subject, Step step, Cluster cluster, List<String> requestedProbes) {
        this.subject = subject;
        this.step = step;
        this.cluster = cluster;
        this.requestedProbes = requestedProbes;
        pause = new Pause(cluster);
    }

    void note(String what, Object value) {
        drawn.put(what, value.toString());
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
            cluster.start(subject.settings, subject.setup.placing());
            note("port", cluster.port());
            try {
                connection = cluster.connect();
            } catch (SQLException e) {
                throw new BenchbookException("Could not connect to the server: " + e.getMessage(), e);
            }
            clientConnected(Long.parseLong(Sql.rows(connection(), Sql.text("flush-statistics"))
                    .getFirst()
                    .get(1)));
            settings = Sql.pairs(connection(), Sql.text("effective-settings"));
            probes.addAll(
                    Probe.forServer(cluster, connection(), subject.variant.workload(), workload(), requestedProbes));
        });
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

    void prove(String when) {
        attempt(() -> {
            Stream.concat(Proof.ofServer(subject.setup, cluster, connection()).stream(), clientEvidence.stream())
                    .forEach(found -> evidence.add(found.at(when)));
            Proof.refutation(evidence).ifPresent(this::failed);
        });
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
        changes.forEach(Owner.Lease::close);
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
                step.round(), subject.name(), started, step.slice(), failure, drawn, settings, evidence, readings);
    }

    @Override
    public WorkloadSpec.Transactions workload() {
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
        return !clientCpus().isEmpty() || !subject.setup.placing().cpus().isEmpty();
    }

    @Override
    public void clientStarted(String status) {
        if (!clientCpus().isEmpty()) {
            clientEvidence.add(Proof.cpus("client's CPUs", clientCpus(), status));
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
    public void measured(Readings seen) {
        probes.forEach(Probe::exit);
        Readings.Builder more = new Readings.Builder("workload");
        Needs.contention(workload()).ifPresent(message -> more.warn("scale-below-clients", message));
        readings = seen.and(more.build());
        attempt(() -> probes.forEach(probe ->
                readings = probe.leads() ? probe.end(readings).and(readings) : readings.and(probe.end(readings))));
    }

    @Override
    public void failed(String reason) {
        cluster.checkNotKilled();
        failure = requireNonNullElse(failure, reason);
    }
}

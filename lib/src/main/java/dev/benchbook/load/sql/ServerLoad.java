package dev.benchbook.load.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.postgres.Sql;
import dev.benchbook.postgres.SqlText;
import dev.benchbook.probe.Probe;
import dev.benchbook.process.RandomPlacement;
import dev.benchbook.process.WaitSampler;
import dev.benchbook.system.PlanEvidence;
import dev.benchbook.system.postgres.SqlServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Internal. The base class of the loads that send SQL to a server. */
public abstract class ServerLoad implements Load {
    private static final Pattern SET = Pattern.compile(
            "(?i)(?:\\A|;|\\\\.*\\n|\\bbegin\\b)\\s*+set\\s+(?:session\\s+|local\\s+)?\"?([\\w.]+)|\\bset_config\\s*\\(\\s*'([\\w.]+)'");

    protected final SqlServer server;
    protected final LoadContext context;
    private final List<Probe> probes;
    private final Set<Evidence> clientCpus = new LinkedHashSet<>();
    private final WaitSampler waits;
    private final RandomPlacement placement;
    private final Set<String> setByScripts;
    private final Set<String> words;

    @SuppressWarnings("this-escape") // the sampler calls back only when it is used
    protected ServerLoad(List<String> scripts, SqlServer server, LoadContext context, List<Probe> probes) {

        this.server = server;
        this.context = context;
        this.probes = probes;
        setByScripts = scripts.stream()
                .flatMap(script -> SET.matcher(SqlText.withoutComments(script)).results())
                .map(set -> requireNonNullElse(set.group(1), set.group(2)).toLowerCase(Locale.ROOT))
                .collect(Collectors.toCollection(HashSet::new));
        words = scripts.stream()
                .flatMap(script -> Stream.of(
                        SqlText.withoutComments(script).toLowerCase(Locale.ROOT).split("(?U)\\W+")))
                .collect(Collectors.toSet());
        placement = new RandomPlacement(context.host().cpus(), new SplittableRandom(context.seed()));
        waits = new WaitSampler(
                server::servingThreads,
                this::drivingThreads,
                this::activeClients,
                context.host().cpus().size());
    }

    /** The number of active clients; 0 while the load starts. */
    protected abstract int activeClients();

    /** The /proc directories of the threads that generate the load, if freezing stops them. */
    protected List<String> drivingThreads() {
        return List.of();
    }

    /** The evidence that the load's sessions have the settings that were asked for. */
    protected abstract List<Evidence> sessionEvidence(Moment moment);

    /** Takes the names of the settings that a session of the load is found to have set. */
    protected final void sessionHasSet(List<String> names) {
        setByScripts.addAll(names);
    }

    protected final List<Integer> clientCpus() {
        return server.plan().clientCpus();
    }

    /**
     * Records CPU affinity evidence from the text of the /proc status file of a thread or process that generates the
     * load.
     */
    protected final void verifyClientCpus(String status) {
        if (!clientCpus().isEmpty()) {
            clientCpus.add(PlanEvidence.cpus("client's CPUs", clientCpus(), status));
        }
    }

    @Override
    public Optional<String> againstFreezing() {
        return server.againstFreezing(setByScripts);
    }

    @Override
    public final Duration maintenanceInterval() {
        return server.maintenanceInterval();
    }

    @Override
    public final List<Probe> probes() {
        return probes;
    }

    @Override
    public final Optional<Duration> sampleWait() throws InterruptedException {
        return waits.sample();
    }

    @Override
    public final void beforeResume() {
        if (!context.anyPinned() && activeClients() > 0) {
            placement.pin(drivingThreads());
            placement.pin(server.servingThreads());
        }
    }

    @Override
    public void resume() {
        placement.unpin();
    }

    @Override
    public final List<Evidence> evidence(Moment moment) {
        List<Evidence> evidence = new ArrayList<>(clientCpus);
        evidence.addAll(sessionEvidence(moment));
        // Querying a session misses a setting that a script changes only temporarily, so search the scripts too.
        Map<String, String> everywhere =
                requireNonNull(context.definition().system()).settings();
        if (moment == Moment.BEFORE && !everywhere.equals(server.askedSettings())) {
            Sql.rows(server.connection(), Sql.text("function-settings")).stream()
                    .filter(row -> words.contains(row.getLast()))
                    .forEach(row -> setByScripts.add(row.getFirst()));
        }
        server.askedSettings().forEach((name, value) -> {
            if (setByScripts.contains(name) && !value.equals(everywhere.get(name))) {
                evidence.add(Evidence.of(name, value, "that the script sets it", false));
            }
        });
        return evidence;
    }
}

package dev.benchbook.system.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.SessionSettings;
import dev.benchbook.postgres.Sql;
import dev.benchbook.source.SourceBuild;
import dev.benchbook.system.ClientAccess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Internal. A program finds the server in libpq's variables. */
public final class LibpqAccess implements ClientAccess {
    /** Sessions that last so long stand for those of a long run. Shorter ones are new in that too. */
    private static final double LASTING_SESSION_SECONDS = 0.5;

    private final SqlServer server;

    LibpqAccess(SqlServer server) {
        this.server = server;
    }

    /** The connection, and a path on which PostgreSQL's client programs in this directory come first. */
    public static Map<String, String> environment(Cluster cluster, Path programs) {
        Map<String, String> variables =
                new TreeMap<>(cluster.endpoint(Transport.UNIX).environment());
        variables.put("PATH", programs + ":" + requireNonNullElse(System.getenv("PATH"), "/usr/bin:/bin"));
        return variables;
    }

    @Override
    public Map<String, String> environment() {
        return environment(server.cluster(), server.build().clientProgram(""));
    }

    @Override
    public Optional<SourceBuild> source() {
        return Optional.ofNullable(server.plan().source());
    }

    @Override
    public boolean startsEmpty() {
        return false;
    }

    @Override
    public Supplier<Map<String, String>> learnFrom(Runnable firstRun) {
        Sessions before = sessions();
        firstRun.run();
        return () -> sessions().lastedSince(before) ? server.premapping().variables() : Map.of();
    }

    /** Two counters: of the server's sessions, and of the time that they have lasted. Benchbook's own adds to neither. */
    private record Sessions(double count, double seconds) {
        boolean lastedSince(Sessions before) {
            return seconds - before.seconds > LASTING_SESSION_SECONDS * (count - before.count);
        }
    }

    private Sessions sessions() {
        server.awaitDisconnects();
        // The first query has our own session add its time up to now, so that the clock can be taken off the sum.
        double clock = sessionTimes()[2];
        double[] sums = sessionTimes();
        return new Sessions(sums[0], sums[1] - clock);
    }

    private double[] sessionTimes() {
        return Sql.rows(server.connection(), Sql.text("session-times")).getFirst().stream()
                .limit(3)
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    @Override
    public List<Evidence> evidence(double clientSeconds) {
        return SettingEvidence.of(
                server.askedSettings(), SessionSettings.ofNewSession(server.cluster(), Transport.UNIX));
    }
}

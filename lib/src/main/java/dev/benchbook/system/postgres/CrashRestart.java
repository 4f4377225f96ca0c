package dev.benchbook.system.postgres;

import static java.util.Objects.requireNonNull;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.ClusterCopies;
import dev.benchbook.postgres.Sql;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Internal. Starts a trial's server again, on the data of one that has crashed. */
public final class CrashRestart {
    /** The process stops itself before it becomes the server, so that probes can attach to it. */
    private static final List<String> HELD = List.of("sh", "-c", "kill -STOP $$; exec \"$@\"", "sh");

    private final PostgresInstance instance;
    private CompletableFuture<Void> starting = CompletableFuture.completedFuture(null);

    CrashRestart(PostgresInstance instance) {
        this.instance = instance;
    }

    /** Ends the server, and gives it this copy of {@code origin}'s data. */
    public void replaceData(Path image, Cluster origin) {
        Sql.abort(instance.connection());
        instance.cluster().kill();
        ClusterCopies.replaceData(instance.cluster(), image, origin);
    }

    /** Makes the new server's process, which waits for {@link #release}. */
    public void hold() throws InterruptedException {
        Pid old = instance.cluster().postmaster();
        starting = CompletableFuture.runAsync(
                () -> instance.launch(HELD), Thread.ofPlatform().daemon()::start);
        while (!starting.isDone()
                && (instance.cluster().postmaster().equals(old)
                        || !isStopped(instance.cluster().postmaster()))) {
            Thread.sleep(1);
        }
    }

    private static boolean isStopped(Pid process) {
        return Pid.stat(process.number())
                .filter(stat -> stat.get(3).equals("T"))
                .isPresent();
    }

    public void release() {
        instance.cluster().postmaster().signal(Libc.SIGCONT);
    }

    /** Returns whether it has recovered within so many nanoseconds. It is then the instance's server. */
    public boolean await(long nanos) throws InterruptedException {
        try {
            starting.get(nanos, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            return false;
        } catch (ExecutionException e) {
            throw new BenchbookException(
                    String.valueOf(requireNonNull(e.getCause()).getMessage()), e);
        }
        instance.connect();
        return true;
    }
}

package dev.benchbook.postgres;

import dev.benchbook.host.Host;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.process.ProcessOwner;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Internal. Stops and continues a server's own processes, so that its background work keeps out of another's slice. */
public final class Pause implements AutoCloseable {
    private final Cluster cluster;
    private final Set<Long> clients = new HashSet<>();
    private final Map<Pid, ProcessOwner.Lease> known = new LinkedHashMap<>();
    private List<Pid> background = List.of();
    private String lastPid = "";
    private boolean paused;

    public Pause(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Leaves a client's backend alone: it does nothing unless its client asks. */
    public void except(long backend) {
        clients.add(backend);
    }

    public void begin() {
        Pid postmaster = cluster.postmaster();
        postmaster.signal(Libc.SIGSTOP);
        // Listing processes is costly, and needless while the machine has started none.
        String newest = Host.LOCAL
                .read("/proc/loadavg")
                .map(line -> line.substring(line.lastIndexOf(' ')))
                .orElse("");
        if (newest.isEmpty() || !newest.equals(lastPid)) {
            lastPid = newest;
            background = postmaster.descendants().stream()
                    .filter(child -> !clients.contains(child.number()))
                    .toList();
            // A stopped process does not notice its postmaster's death, so the journal must know it.
            background.forEach(child ->
                    known.computeIfAbsent(child, _ -> cluster.journal().adopt(child, Libc.SIGKILL)));
        }
        signalBackground(Libc.SIGSTOP);
        paused = true;
    }

    public void end() {
        if (paused) {
            if (cluster.postmaster().alive()) {
                signalBackground(Libc.SIGCONT);
            }
            cluster.postmaster().signal(Libc.SIGCONT);
            paused = false;
        }
    }

    /** No number can have passed to another process: none has started since the listing, or a stopped parent holds it. */
    private void signalBackground(int signal) {
        background.forEach(child -> Libc.kill(child.number(), signal));
    }

    /** Lets go of the processes. Call it once the server has ended, as it ends any that are left. */
    @Override
    public void close() {
        known.values().forEach(ProcessOwner.Lease::close);
    }
}

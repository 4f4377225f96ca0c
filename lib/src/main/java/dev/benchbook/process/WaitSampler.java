package dev.benchbook.process;

import static java.time.Duration.ofNanos;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * Internal. Measures the remaining off-CPU wait of a load's clients. Each serving thread that is seen to be runnable,
 * or to have run, ends one client's wait. Unlike CPU time, this does not depend on hypervisor steal or on other
 * programs.
 *
 * @param serving the /proc directories of the threads that do the clients' work
 * @param driving those of the threads that generate the load, if they are separate. One that is runnable at first is at work for a client, such as to connect it
 * @param clients how many clients are active now
 * @param cpus how many CPUs the threads have
 */
public record WaitSampler(
        Supplier<List<String>> serving, Supplier<List<String>> driving, IntSupplier clients, int cpus) {
    private static final long FIRST_PAUSE_NANOS = 100_000;
    private static final long MAX_PAUSE_NANOS = 4_000_000;
    private static final long MAX_WAIT_NANOS = 100_000_000;

    /** The mean wait per client, capped at 100 ms. Empty if no client is active. */
    public Optional<Duration> sample() throws InterruptedException {
        int count = clients.getAsInt();
        if (count == 0) {
            return Optional.empty();
        }
        Set<String> active = new HashSet<>();
        List<String> threads = serving.get();
        for (String thread : threads) {
            if (isRunnable(thread) && active.add(thread) && (active.size() >= count || active.size() >= cpus)) {
                return Optional.of(Duration.ZERO);
            }
        }
        long runnable = active.size()
                + driving.get().stream().filter(WaitSampler::isRunnable).count();
        // While every CPU has work, a shorter wait would only lengthen the queue for them.
        if (runnable >= count || runnable >= cpus) {
            return Optional.of(Duration.ZERO);
        }
        Map<String, String> before = new HashMap<>();
        threads.forEach(thread -> before.put(thread, ProcFiles.read(thread + "/schedstat")));
        return Optional.of(pollUntilActive(active, before));
    }

    private Duration pollUntilActive(Set<String> active, Map<String, String> before) throws InterruptedException {
        long began = System.nanoTime();
        long last = began;
        double waited = 0;
        for (long pause = FIRST_PAUSE_NANOS;
                last - began < MAX_WAIT_NANOS;
                pause = Math.min(MAX_PAUSE_NANOS, pause * 3 / 2)) {
            Thread.sleep(ofNanos(pause));
            long now = System.nanoTime();
            for (String thread : serving.get()) {
                if (!active.contains(thread)
                        && (!ProcFiles.read(thread + "/schedstat").equals(before.get(thread)) || isRunnable(thread))) {
                    active.add(thread);
                }
            }
            int count = clients.getAsInt();
            if (active.size() >= count) {
                break;
            }
            waited += (now - last) * (1 - (double) active.size() / count);
            last = now;
        }
        return ofNanos((long) waited);
    }

    private static boolean isRunnable(String thread) {
        return ProcFiles.state(thread) == 'R';
    }
}

package dev.benchbook.probe;

import dev.benchbook.host.Host;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Warning;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** The CPU time of the JVM that started this worker: the notebook's kernel, or the user's program. */
final class KernelCpu {
    private static final double BUSY_CORES = 0.2;
    /** Drawing the progress bar takes less than this. */
    private static final double LEAST_SECONDS = 0.25;

    private final Host host;
    private final Optional<String> directory;
    private final long startTicks;
    private final long startNanos = System.nanoTime();

    /** Starts counting. */
    KernelCpu(Host host) {
        this.host = host;
        directory = ProcessHandle.current()
                .parent()
                .map(parent -> "/proc/" + parent.pid())
                .filter(parent -> host.read(parent + "/comm").orElse("").strip().equals("java"));
        startTicks = ticks();
    }

    /** The JIT compiler's threads are left out, as the user cannot stop them and they soon rest. */
    private long ticks() {
        return directory
                .map(process -> ticks(process)
                        - host.list(process + "/task", "\\d+").stream()
                                .map(task -> process + "/task/" + task)
                                .filter(task ->
                                        host.read(task + "/comm").orElse("").contains("CompilerThre"))
                                .mapToLong(this::ticks)
                                .sum())
                .orElse(0L);
    }

    private long ticks(String task) {
        return host.read(task + "/stat")
                .map(stat -> StringUtils.substringAfterLast(stat, ") ").split(" "))
                .map(fields -> Long.parseLong(fields[11]) + Long.parseLong(fields[12])) // utime and stime
                .orElse(0L);
    }

    void warnIfBusy(Readings.Builder readings) {
        double seconds = (ticks() - startTicks) / MachineProbe.TICKS;
        double cores = 1e9 * seconds / (System.nanoTime() - startNanos);
        if (seconds >= LEAST_SECONDS && cores >= BUSY_CORES) {
            readings.observe(Warning.BUSY_KERNEL, cores);
        }
    }
}

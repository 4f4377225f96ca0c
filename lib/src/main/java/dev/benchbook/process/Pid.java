package dev.benchbook.process;

import static java.time.Duration.ofMillis;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Internal. A PID with the process's start time, which guards against PID reuse.
 *
 * @param startTicks clock ticks after boot
 */
public record Pid(long number, long startTicks) {
    private static final int START_TIME = 22;

    public static Optional<Pid> of(long number) {
        return stat(number).map(fields -> new Pid(number, Long.parseLong(fields.get(START_TIME))));
    }

    public static Pid self() {
        return of(ProcessHandle.current().pid()).orElseThrow();
    }

    /** The fields of /proc/pid/stat, numbered as in proc(5). Empty if there is no such process. */
    public static Optional<List<String>> stat(long number) {
        try {
            String line =
                    new String(Files.readAllBytes(Path.of("/proc/" + number + "/stat")), StandardCharsets.ISO_8859_1);
            int nameEnd = line.lastIndexOf(')');
            List<String> fields =
                    new ArrayList<>(List.of("", Long.toString(number), line.substring(line.indexOf('(') + 1, nameEnd)));
            fields.addAll(List.of(line.substring(nameEnd + 2).strip().split(" ")));
            return Optional.of(fields);
        } catch (IOException | IndexOutOfBoundsException e) {
            return Optional.empty();
        }
    }

    /** False for a zombie, which has released its resources. */
    public boolean alive() {
        return stat(number)
                .filter(fields -> Long.parseLong(fields.get(START_TIME)) == startTicks
                        && !fields.get(3).matches("[ZX]"))
                .isPresent();
    }

    public void signal(int signal) {
        if (alive()) {
            Libc.kill(number, signal);
        }
    }

    public List<Pid> descendants() {
        return !alive()
                ? List.of()
                : ProcessHandle.of(number).stream()
                        .flatMap(ProcessHandle::descendants)
                        .flatMap(handle -> of(handle.pid()).stream())
                        .toList();
    }

    /**
     * Waits for all the processes to exit, and returns false on timeout. An interrupt does not end the wait, so that
     * cleanup completes; the interrupt flag is restored afterwards.
     */
    public static boolean awaitGone(Collection<Pid> pids, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        boolean interrupted = Thread.interrupted();
        while (pids.stream().anyMatch(Pid::alive) && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(ofMillis(3).toNanos());
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return pids.stream().noneMatch(Pid::alive);
    }
}

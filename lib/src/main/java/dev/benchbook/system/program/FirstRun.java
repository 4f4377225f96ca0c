package dev.benchbook.system.program;

import static java.time.Duration.ofNanos;

import dev.benchbook.host.Host;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.time.Duration;

/**
 * Internal. A trial's untimed first run of its program, which is inspected and warms the caches.
 *
 * @param usualNanos what a run takes when nothing interrupts it
 * @param changesFiles whether it wrote to a disk, or added or removed a file in its directory
 */
public record FirstRun(ProgramRun run, MemoryInspector memory, long usualNanos, Duration took, boolean changesFiles) {

    private static final int MORE_WATCHED_RUNS = 3;

    /** A shorter run is watched again if its peak fell between two looks. */
    private static final long CHEAP_NANOS = 2_000_000_000;

    /** A shorter run may end between two looks. It is also slowed much by cold caches and by being inspected, and is timed again. */
    private static final long SHORT_NANOS = 200_000_000;

    private static final long MOST_REPEATS = 50;
    /** Less is a log line or a JVM's counters. */
    private static final long FEW_BYTES = 64 * Units.KB;

    public static FirstRun of(Host host, ProgramRunner runner, ProgramSpec spec) {
        try (DirectoryWatch directory = DirectoryWatch.start(ProgramFiles.directory(spec))) {
            return of(host, runner, directory);
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot watch the program's directory (" + e
                            + "). Raise fs.inotify.max_user_instances, or make the directory readable.",
                    e);
        }
    }

    private static FirstRun of(Host host, ProgramRunner runner, DirectoryWatch directory) {
        long began = System.nanoTime();
        MemoryInspector memory = new MemoryInspector(host, runner.group, 0);
        ProgramRun run = runner.watch(memory::look);
        long once = System.nanoTime() - began;

        for (int again = 0; again < MORE_WATCHED_RUNS && run.nanos() < CHEAP_NANOS && memory.missed(run); again++) {
            runner.watch(memory::look);
        }
        // On a busy machine, even a longer run can end unseen.
        if (memory.snapshot().isEmpty() || (memory.isSmall() && run.nanos() < SHORT_NANOS)) {
            runner.run(ProgramRunner.Request.STOPPED, 1, memory::lookAtExit);
        }
        long usual = run.nanos() > SHORT_NANOS
                ? run.nanos()
                : ProgramRun.medianNanos(runner.run(
                        ProgramRunner.Request.TIMED, Math.clamp(SHORT_NANOS / once, 1, MOST_REPEATS), () -> {}));
        return new FirstRun(
                run,
                memory,
                usual,
                ofNanos(System.nanoTime() - began),
                run.writtenBytes() > FEW_BYTES || directory.sawChange());
    }

    /** That file of its largest process; empty if none was seen. */
    public String maps() {
        return memory.snapshot().map(seen -> seen.procFile("maps")).orElse("");
    }
}

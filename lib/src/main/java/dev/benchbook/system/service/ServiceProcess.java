package dev.benchbook.system.service;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;

import dev.benchbook.engine.slice.Window;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.system.program.ProgramFiles;
import dev.benchbook.system.program.ProgramRunner;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A service's processes, from its start until it is ready, and its end. */
final class ServiceProcess implements AutoCloseable {
    private static final Duration FIRST_PAUSE = ofMillis(5);
    private static final Duration LONGEST_PAUSE = ofMillis(250);
    private static final Duration LONGEST_SHUTDOWN = ofSeconds(2);
    private static final int NOT_FOUND = 127;

    final ProgramRunner runner;
    private final Journal journal;
    private volatile @Nullable String ending;

    private ServiceProcess(ProgramRunner runner, Journal journal) {
        this.runner = runner;
        this.journal = journal;
    }

    static ServiceProcess start(ProgramRunner runner, Journal journal) {
        runner.launch();
        return new ServiceProcess(runner, journal);
    }

    /** Throws, with the end of the log, if it exits or the check has not succeeded in time. */
    void awaitReady(ProgramSpec check, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        for (Duration pause = FIRST_PAUSE; ; pause = ObjectUtils.min(LONGEST_PAUSE, pause.multipliedBy(2))) {
            Command.Finished checked = Command.of(check.argv())
                    .withOwnEnvironment()
                    .environment(check.parameters())
                    .in(ProgramFiles.directory(check))
                    .within(ObjectUtils.max(ofSeconds(1), ofNanos(deadline - System.nanoTime())))
                    .run(journal);
            Optional<String> exited = ending(checked.status() == 0 ? Duration.ZERO : pause);
            if (exited.isPresent()) {
                throw new BenchbookException(exited.get());
            }
            if (checked.status() == 0) {
                return;
            }
            if (checked.status() == NOT_FOUND || System.nanoTime() - deadline > 0) {
                throw notReady(checked, limit);
            }
        }
    }

    private BenchbookException notReady(Command.Finished checked, Duration limit) {
        runner.killProgram();
        runner.exitStatus(Window.SECOND);
        String said = checked.lastLines().isEmpty()
                ? "."
                : ": " + StringUtils.abbreviate(checked.lastLines(), 300).replaceFirst("\\.?$", ".");
        return new BenchbookException((checked.status() == NOT_FOUND
                        ? "The command of readyWhen(...) was not found. Install it, or give its path"
                        : "The service was not ready within " + Units.time(limit)
                                + ". Correct readyWhen(...), or give it longer with timeout(...). The check ended with exit status "
                                + checked.status())
                + said
                + log());
    }

    /** A sentence with the end of its log, if it has exited or does so within this time. */
    Optional<String> ending(Duration patience) {
        if (ending == null) {
            runner.exitStatus(patience.toNanos())
                    .ifPresent(status -> ending = "The service exited with status " + status
                            + (status == 0
                                    ? ". Keep it in the foreground, with an option such as --daemonize no."
                                    : ".")
                            + log());
        }
        return Optional.ofNullable(ending);
    }

    /** Any thread may ask. */
    boolean hasExited() {
        return ending != null || runner.hasEnded();
    }

    private String log() {
        return " The service starts in an empty directory, so write a folder of the notebook's as ./name."
                + runner.endOf("stdout") + runner.endOf("stderr");
    }

    /** The PIDs of its processes, oldest first. */
    List<Long> processes() {
        return runner.group.processes().stream()
                .filter(pid -> pid != runner.group.leader())
                .toList();
    }

    /** It is asked to end first, so that it can remove what it has put outside its directory. */
    @Override
    public void close() {
        try (runner) {
            runner.group.thaw();
            List<Pid> all =
                    processes().stream().flatMap(pid -> Pid.of(pid).stream()).toList();
            all.forEach(pid -> pid.signal(Libc.SIGTERM));
            Pid.awaitGone(all, LONGEST_SHUTDOWN);
        }
    }
}

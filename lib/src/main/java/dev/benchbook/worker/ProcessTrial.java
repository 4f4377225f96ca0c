package dev.benchbook.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;

import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.host.Mapping;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Evidence;
import dev.benchbook.model.Json;
import dev.benchbook.model.LoadTotals;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Require;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Trial;
import dev.benchbook.model.TrialMethod;
import dev.benchbook.model.Unavailable;
import dev.benchbook.model.Units;
import dev.benchbook.probe.Probe;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.process.Watchdog;
import dev.benchbook.treatment.ProcessEvidence;
import dev.benchbook.workload.memory.MicrobenchmarkMain;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One trial with no server: a fresh process that runs a microbenchmark. */
final class ProcessTrial {
    private final ResolvedVariant subject;
    private final TrialGroup step;
    private final Definition definition;
    private final Journal journal;
    private final List<Evidence> evidence = new ArrayList<>();
    private Readings readings = Readings.NONE;

    private ProcessTrial(TrialGroup step, Definition definition, Journal journal) {
        subject = step.subjects().getFirst();
        this.step = step;
        this.definition = definition;
        this.journal = journal;
    }

    static Trial run(TrialGroup step, Definition definition, Journal journal, boolean isFirst)
            throws TrialLifecycle.Refused {
        Instant started = Instant.now();
        ProcessTrial solo = new ProcessTrial(step, definition, journal);
        Deque<ProcessOwner.Lease> changes = new ArrayDeque<>();
        String failure;
        try {
            solo.subject.setup.apply(journal, solo.subject.sharedBytes, changes::push);
            solo.measure();
            failure = ProcessEvidence.refutation(solo.evidence).orElse(null);
        } catch (BenchbookException e) {
            if (isFirst && e instanceof Unavailable refusal) {
                throw new TrialLifecycle.Refused(refusal);
            }
            failure = e.getMessage();
        } finally {
            changes.forEach(ProcessOwner.Lease::close);
        }
        journal.requireOpen();
        return new Trial(
                step.round(),
                solo.subject.name(),
                started,
                TrialMethod.whole(null),
                failure,
                new Trial.Conditions(Map.of(), Map.of(), solo.evidence),
                solo.readings);
    }

    private void measure() {
        Schedule schedule = definition.schedule();
        // The measured loops wait for the compiler, so that none is timed before it is compiled.
        Command command = Command.of(
                        subject.setup.launcher(),
                        Command.java(
                                MicrobenchmarkMain.class,
                                "-Xmx64m",
                                "-XX:CompileCommand=quiet",
                                "-XX:CompileCommand=BackgroundCompilation,dev.benchbook.workload.memory.*::*,false"))
                .environment("LC_ALL", "C.UTF-8")
                .withAffinity(subject.setup.affinity())
                .reading(Json.write(new MicrobenchmarkMain.Job(
                        subject.variant.workload(),
                        subject.setup.pages(),
                        schedule.warmup(),
                        schedule.measure(),
                        step.seed())));
        Duration limit = schedule.warmup().plus(schedule.measure()).plus(schedule.transactionLimit());
        try (ChildProcess child = command.start(journal);
                Watchdog watchdog = Watchdog.after(limit, child::close)) {
            List<Probe> probes = Probe.forProcess(child.pid(), journal, definition.probes());
            try {
                prove(child, next(child), "before");
                probes.forEach(Probe::begin);
                probes.forEach(Probe::enter);
                child.pid().signal(Libc.SIGCONT);
                MicrobenchmarkMain.Report report = next(child);
                probes.forEach(probe -> probe.leave(0));
                prove(child, report, "after");
                readings = report.readings();
                probes.forEach(probe ->
                        readings = readings.and(probe.end(readings, LoadTotals.withoutClient(report.operations()))));
            } catch (BenchbookException e) {
                Require.that(
                        !watchdog.fired(),
                        "The microbenchmark did not end within " + Units.time(limit)
                                + ". If it needs longer, say so with timeout(...).");
                throw e;
            } finally {
                probes.forEach(Probe::close);
            }
        }
    }

    /** Waits until the process has made its next report and stopped. */
    private static MicrobenchmarkMain.Report next(ChildProcess child) {
        StringBuilder printed = new StringBuilder();
        try {
            for (String line;
                    (line = child.process().inputReader(UTF_8).readLine()) != null;
                    printed.append(line).append('\n')) {
                if (line.startsWith("{")) {
                    MicrobenchmarkMain.Report report = Json.MAPPER.readValue(line, MicrobenchmarkMain.Report.class);
                    if (report.refusal() != null) {
                        throw new Unavailable(report.refusal());
                    }
                    while (Pid.stat(child.pid().number())
                            .filter(stat -> !stat.get(3).matches("[TZX]"))
                            .isPresent()) {
                        LockSupport.parkNanos(ofMillis(1).toNanos());
                    }
                    return report;
                }
            }
        } catch (IOException e) {
            printed.append(e.getMessage());
        }
        throw new BenchbookException("The microbenchmark's process ended early, perhaps for lack of memory. "
                + new Command.Finished(1, printed.toString()).lastLines());
    }

    private void prove(ChildProcess child, MicrobenchmarkMain.Report report, String when) {
        UnaryOperator<String> own = name ->
                Host.LOCAL.read("/proc/" + child.pid().number() + "/" + name).orElse("");
        Stream.concat(
                        ProcessEvidence.ofProcess(
                                subject.setup, Mapping.around(report.address(), own.apply("smaps")), own)
                                .stream(),
                        report.evidence().stream())
                .forEach(found -> evidence.add(found.at(when)));
    }
}

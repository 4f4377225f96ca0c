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
import dev.benchbook.model.Unavailable;
import dev.benchbook.model.Units;
import dev.benchbook.probe.Probe;
import dev.benchbook.process.Child;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Owner;
import dev.benchbook.process.Pid;
import dev.benchbook.process.Watchdog;
import dev.benchbook.treatment.Proof;
import dev.benchbook.workload.Microbenchmark;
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
final class Solo {
    private final Subject subject;
    private final Step step;
    private final Definition definition;
    private final Journal journal;
    private final List<Evidence> evidence = new ArrayList<>();
    private Readings readings = Readings.NONE;

    private Solo(Step step, Definition definition, Journal journal) {
        subject = step.subjects().getFirst();
        this.step = step;
        this.definition = definition;
        this.journal = journal;
    }

    static Trial run(Step step, Definition definition, Journal journal, boolean isFirst) throws Bench.Refused {
        Instant started = Instant.now();
        Solo solo = new Solo(step, definition, journal);
        Deque<Owner.Lease> changes = new ArrayDeque<>();
        String failure;
        try {
            solo.subject.setup.apply(journal, solo.subject.sharedBytes, changes::push);
            solo.measure();
            failure = Proof.refutation(solo.evidence).orElse(null);
        } catch (BenchbookException e) {
            if (isFirst && e instanceof Unavailable refusal) {
                throw new Bench.Refused(refusal);
            }
            failure = e.getMessage();
        } finally {
            changes.forEach(Owner.Lease::close);
        }
        journal.requireOpen();
        return new Trial(
                step.round(),
                solo.subject.name(),
                started,
                null,
                failure,
                Map.of(),
                Map.of(),
                solo.evidence,
                solo.readings);
    }

    private void measure() {
        Schedule schedule = definition.schedule();
        // The measured loops wait for the compiler, so that none is timed before it is compiled.
        Command command = Command.of(
                        subject.setup.launcher(),
                        Command.java(
                                Microbenchmark.class,
                                "-Xmx64m",
                                "-XX:CompileCommand=quiet",
                                "-XX:CompileCommand=BackgroundCompilation,dev.benchbook.workload.*::*,false"))
                .environment("LC_ALL", "C.UTF-8")
                .placed(subject.setup.placing())
                .reading(Json.write(new Microbenchmark.Job(
                        subject.variant.workload(),
                        subject.setup.pages(),
                        schedule.warmup(),
                        schedule.measure(),
                        step.seed())));
        Duration limit = schedule.warmup().plus(schedule.measure()).plus(schedule.transactionLimit());
        try (Child child = command.start(journal);
                Watchdog watchdog = Watchdog.after(limit, child::close)) {
            List<Probe> probes = Probe.forProcess(child.pid(), journal, definition.probes());
            try {
                prove(child, next(child), "before");
                probes.forEach(Probe::begin);
                probes.forEach(Probe::enter);
                child.pid().signal(Libc.SIGCONT);
                Microbenchmark.Report report = next(child);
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
    private static Microbenchmark.Report next(Child child) {
        StringBuilder printed = new StringBuilder();
        try {
            for (String line;
                    (line = child.process().inputReader(UTF_8).readLine()) != null;
                    printed.append(line).append('\n')) {
                if (line.startsWith("{")) {
                    Microbenchmark.Report report = Json.MAPPER.readValue(line, Microbenchmark.Report.class);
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

    private void prove(Child child, Microbenchmark.Report report, String when) {
        UnaryOperator<String> own = name ->
                Host.LOCAL.read("/proc/" + child.pid().number() + "/" + name).orElse("");
        Stream.concat(
                        Proof.ofProcess(subject.setup, Mapping.around(report.address(), own.apply("smaps")), own)
                                .stream(),
                        report.evidence().stream())
                .forEach(found -> evidence.add(found.at(when)));
    }
}

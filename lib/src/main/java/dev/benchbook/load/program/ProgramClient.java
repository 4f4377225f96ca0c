package dev.benchbook.load.program;

import static java.time.Duration.ofMillis;
import static java.util.stream.Collectors.joining;

import dev.benchbook.host.Journal;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.process.Affinity;
import dev.benchbook.process.Watchdog;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.ClientAccess;
import dev.benchbook.system.RunningServer;
import dev.benchbook.system.program.ProgramRunner;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A program that has been told where its server is. */
record ProgramClient(ProgramSpec spec, RunningServer server, ClientAccess access, Duration timeout, Journal journal) {
    private static final Duration EXIT_CHECK = ofMillis(250);

    static ProgramClient of(ProgramSpec program, Capabilities instance, Schedule schedule, Journal journal) {
        ClientAccess access = instance.get(ClientAccess.class);
        return new ProgramClient(
                program.withParameters(access.parameters()),
                instance.get(RunningServer.class),
                access,
                schedule.transactionLimit(),
                journal);
    }

    /** Runs the program's preparation, unless the server's data has had it. */
    void prepare() {
        if (access.startsEmpty() && !spec.steps().prepare().isEmpty()) {
            ProgramRunner.prepare(spec, access.environment(), journal);
        }
    }

    /** The same for a single run, whose preparation ends with what comes before each run. */
    ProgramClient withBeforeAsPreparation() {
        ProgramSpec.Steps steps = spec.steps();
        String both = Stream.of(steps.prepare(), steps.before())
                .filter(script -> !script.isBlank())
                .map(script -> "(" + script + "\n)")
                .collect(joining(" && "));
        return new ProgramClient(
                new ProgramSpec(
                        spec.command(),
                        spec.shell(),
                        spec.parameters(),
                        spec.input(),
                        new ProgramSpec.Steps(both, "", steps.data(), 0),
                        spec.output()),
                server,
                access,
                timeout,
                journal);
    }

    /** Starts a runner with these variables added. */
    ProgramRunner runner(Map<String, String> added) {
        Map<String, String> variables = new TreeMap<>(added);
        access.source().ifPresent(source -> variables.putAll(source.environment(access.environment())));
        return ProgramRunner.start(
                spec,
                new ProgramRunner.Launch(
                        Affinity.ANYWHERE.withCpus(server.plan().clientCpus()),
                        variables,
                        access.environment(),
                        timeout),
                journal);
    }

    /** Kills the program once the server has exited, as it may wait for that for ever. */
    void endWithServer(Watchdog watchdog, Supplier<ProgramRunner> runner) {
        watchdog.watch(EXIT_CHECK, () -> server.hasExited() && runner.get().killProgram(), () -> {});
    }
}

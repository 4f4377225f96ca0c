package dev.benchbook.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.engine.Event;
import dev.benchbook.engine.Worker;
import dev.benchbook.host.InputFiles;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.process.Command;
import dev.benchbook.system.memory.MicrobenchmarkKind;
import dev.benchbook.text.Json;
import dev.benchbook.text.Privacy;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.workload.Memory;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.StringUtils;

/**
 * Internal. The worker's entry point. With the argument "attached" it cleans up and exits as soon as its standard input
 * closes; with "remote", also when heartbeats stop arriving there. With "detached" and a directory, it reads its
 * command from that directory.
 */
public final class WorkerMain {
    /** Needed because a connection can drop without either end being notified. */
    private static final Duration HEARTBEAT_TIMEOUT = Launcher.HEARTBEAT.multipliedBy(6);

    private static volatile long lastHeartbeat = System.nanoTime();

    private WorkerMain() {}

    static List<String> command() {
        return Command.java(WorkerMain.class, options().toArray(String[]::new));
    }

    static List<String> options() {
        String more = requireNonNullElse(System.getenv("BENCHBOOK_WORKER_OPTIONS"), "");
        return List.of(StringUtils.split("-Xms48m -Xmx1g -Xmn16m " + more));
    }

    /** Loads the classes that every worker needs, for the installation's class data sharing archive. */
    private static void train() throws IOException {
        for (Class<?> type : List.of(WorkerCommand.class, Event.class, Run.class)) {
            Json.MAPPER.readerFor(type);
            Json.MAPPER.writerFor(type);
        }
        MicrobenchmarkKind.train();
        Variant variant = new Variant(
                "",
                null,
                List.of(),
                List.of(HugePages.off().spec()),
                Memory.pointerChase("1MB").spec());
        Definition definition = new Definition(
                "", null, List.of(variant), Schedule.of(HEARTBEAT_TIMEOUT, HEARTBEAT_TIMEOUT, 1), 0, List.of());
        Worker.check(Json.MAPPER.treeToValue(Json.MAPPER.readTree(Json.write(definition)), Definition.class));
    }

    public static void main(String[] arguments) throws IOException {
        if (arguments[0].equals("train")) {
            train();
            return;
        }
        try {
            WorkerCommand command = arguments[0].equals("detached")
                    ? DetachedWorker.begin(Path.of(arguments[1]))
                    : readCommandAndWatchStdin(arguments[0].equals("remote"));
            Privacy.workFor(command.homes());
            if (command.files() != null) {
                InputFiles.use(command.files());
            }
            Event last = execute(command);
            if (last instanceof Event.Done done && command.request() != null) {
                Worker.follow(
                        command.request().store(),
                        command.request().definition().name(),
                        done.id());
            }
            Worker.send(last);
        } catch (BenchbookException e) {
            Worker.send(Event.Failed.of(e));
        } catch (InterruptedException | RuntimeException | Error e) {
            e.printStackTrace(System.out); // the launcher reports what a worker printed if it ends without an answer
        }
        System.exit(0);
    }

    private static Event execute(WorkerCommand command) throws IOException, InterruptedException {
        return switch (command.kind()) {
            case PERFORM ->
                command.queue() == null ? Worker.perform(requireNonNull(command.request())) : SlurmRun.perform(command);
            case SUBMIT -> DetachedWorker.of(command.jobs().getFirst()).submit(command);
            case WATCH -> DetachedWorker.of(command.jobs().getFirst()).watch();
            case CANCEL -> DetachedWorker.of(command.jobs().getFirst()).cancel();
            case FORGET -> DetachedWorker.of(command.jobs().getFirst()).forget();
            case STATUS ->
                new Event.States(command.jobs().stream()
                        .map(job -> DetachedWorker.of(job).status())
                        .toList());
        };
    }

    private static WorkerCommand readCommandAndWatchStdin(boolean remote) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        String line = in.readLine();
        Thread.ofPlatform().daemon().start(() -> {
            try {
                while (in.read() >= 0) {
                    lastHeartbeat = System.nanoTime();
                }
            } catch (IOException e) {
                // Treated as end of input.
            }
            System.exit(1);
        });
        if (remote) {
            Worker.mirrorResults();
            Thread.ofPlatform().daemon().start(() -> {
                while (System.nanoTime() - lastHeartbeat < HEARTBEAT_TIMEOUT.toNanos()) {
                    LockSupport.parkNanos(Launcher.HEARTBEAT.toNanos());
                }
                System.exit(1);
            });
        }
        return Json.MAPPER.readValue(requireNonNullElse(line, ""), WorkerCommand.class);
    }
}

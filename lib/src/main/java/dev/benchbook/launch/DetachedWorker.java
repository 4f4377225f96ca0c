package dev.benchbook.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.engine.Event;
import dev.benchbook.engine.Request;
import dev.benchbook.engine.Worker;
import dev.benchbook.failure.Require;
import dev.benchbook.host.Directories;
import dev.benchbook.host.JournalReplay;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.store.StoredFile;
import dev.benchbook.text.Json;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Resources;
import dev.benchbook.text.Secrets;
import dev.benchbook.text.WholeFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A worker that runs independently of any kernel, accessed on its own machine through a directory that holds its
 * command, its PID and its event log.
 */
record DetachedWorker(Path folder) {
    private static final Duration TIMEOUT = ofSeconds(60);

    private static final String SEALED = "order.sealed";

    private record Identity(String boot, Pid pid) {}

    static DetachedWorker of(String job) {
        return new DetachedWorker(Directories.own("jobs").resolve(job));
    }

    /** Called by the detached worker at startup: records its PID and returns its command. */
    static WorkerCommand begin(Path folder) throws IOException {
        StoredFile.write(folder.resolve("process.json"), new Identity(JournalReplay.boot(), Pid.self()));
        byte[] sealed = Files.readAllBytes(folder.resolve(SEALED));
        Files.delete(folder.resolve(SEALED));
        return Json.MAPPER.readValue(OrderKey.inherited().open(sealed), WorkerCommand.class);
    }

    /** Its command, with marks in place of any secrets. */
    WorkerCommand readCommand() throws IOException {
        return StoredFile.read(folder.resolve("order.json"), WorkerCommand.class);
    }

    /** The worker must be started with the key's environment. */
    void prepare(WorkerCommand command, OrderKey key) throws IOException {
        Files.createDirectories(folder);
        WholeFile.write(folder.resolve(SEALED), key.seal(Json.write(command).getBytes(UTF_8)));
        StoredFile.write(folder.resolve("order.json"), Secrets.hiddenIn(command));
    }

    /** The shell script that runs a detached worker. Its arguments are the directory and the worker's argv. */
    static String script() {
        return Resources.text(DetachedWorker.class, "detached.sh");
    }

    Event submit(WorkerCommand command) throws IOException, InterruptedException {
        Worker.check(requireNonNull(command.request()).definition());
        OrderKey key = OrderKey.fresh();
        prepare(
                new WorkerCommand(
                        WorkerCommand.Kind.PERFORM, command.request(), command.queue(), List.of(), command.files()),
                key);
        List<String> argv = Stream.concat(
                        Stream.of("setsid", "--fork", "sh", "-c", script(), "sh", folder.toString()),
                        WorkerMain.command().stream())
                .toList();
        ProcessBuilder starter = new ProcessBuilder(argv)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectErrorStream(true);
        starter.environment().putAll(key.environment());
        starter.start().waitFor();
        for (long began = System.nanoTime(); !Files.exists(folder.resolve("process.json")); Thread.sleep(20)) {
            Require.that(
                    System.nanoTime() - began < TIMEOUT.toNanos(), "The detached worker did not start. " + printed());
        }
        return new Event.States(List.of(status()));
    }

    private Optional<Pid> running() {
        try {
            return Optional.of(StoredFile.read(folder.resolve("process.json"), Identity.class))
                    .filter(process -> process.boot().equals(JournalReplay.boot()))
                    .map(Identity::pid)
                    .filter(Pid::alive);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private List<String> lines() {
        return QuietFiles.read(folder.resolve("events")).orElse("").lines().toList();
    }

    /** The last lines of the worker's output, excluding events. */
    String printed() {
        return new Command.Finished(
                        0,
                        lines().stream()
                                .filter(line -> Event.parse(line).isEmpty())
                                .collect(joining("\n")))
                .lastLines();
    }

    Optional<Event> lastEvent() {
        return lines().reversed().stream()
                .flatMap(line -> Event.parse(line).stream())
                .findFirst();
    }

    String status() {
        boolean running = running().isPresent();
        return switch (lastEvent().orElse(null)) {
            case Event.Done _ -> "finished";
            case Event.Progress progress when running -> "running: " + progress.text();
            case null, default ->
                running
                        ? "running"
                        : !Files.exists(folder)
                                ? "gone"
                                : Files.exists(folder.resolve("cancelled"))
                                        ? "cancelled"
                                        : lastEvent().orElse(null) instanceof Event.Failed failed
                                                ? "failed: " + failed.message()
                                                : "cut short";
        };
    }

    Event watch() throws IOException, InterruptedException {
        for (Event shown = null; running().isPresent(); Thread.sleep(1000)) {
            if (lastEvent().orElse(null) instanceof Event.Progress progress && !progress.equals(shown)) {
                shown = progress;
                Worker.send(progress);
            }
        }
        if (lastEvent().orElse(null) instanceof Event.Done done) {
            Request request = requireNonNull(readCommand().request());
            Worker.mirrorResults(); // the caller's working directory may differ from the submitter's
            Worker.follow(request.store(), request.definition().name(), done.id());
            return done;
        }
        throw new BenchbookException(("The job did not finish; it is " + status().replaceFirst("\\.?$", ".")
                        + " Finished rounds are kept; run() or submit() on the same definition finishes the run. "
                        + printed())
                .strip());
    }

    Event cancel() throws IOException {
        Optional<Pid> pid = running();
        if (pid.isPresent()) {
            Files.writeString(folder.resolve("cancelled"), "");
            pid.get().signal(Libc.SIGTERM);
            if (!Pid.awaitGone(List.of(pid.get()), TIMEOUT)) {
                pid.get().signal(Libc.SIGKILL);
            } // its RecoveryWatcher cleans up
        }
        return new Event.States(List.of(status()));
    }

    Event forget() throws IOException {
        Event last = cancel();
        Command.of("rm", "-rf", "--", folder).attempt().orFail("remove the job's files");
        return last;
    }
}

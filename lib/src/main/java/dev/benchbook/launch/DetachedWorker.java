package dev.benchbook.launch;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.host.Directories;
import dev.benchbook.host.Host;
import dev.benchbook.host.Recovery;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Require;
import dev.benchbook.model.Resources;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.store.StoredFile;
import dev.benchbook.worker.Event;
import dev.benchbook.worker.Request;
import dev.benchbook.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A worker that belongs to no kernel, as seen from its own machine: a folder with its order, its process number and its events. */
record DetachedWorker(Path folder) {
    private static final Duration PATIENCE = ofSeconds(60);

    private record Identity(String boot, Pid pid) {}

    static DetachedWorker of(String job) {
        return new DetachedWorker(Directories.own("jobs").resolve(job));
    }

    /** What the detached worker itself starts with. */
    static WorkerCommand begin(Path folder) throws IOException {
        StoredFile.write(folder.resolve("process.json"), new Identity(Recovery.boot(), Pid.self()));
        return new DetachedWorker(folder).order();
    }

    WorkerCommand order() throws IOException {
        return StoredFile.read(folder.resolve("order.json"), WorkerCommand.class);
    }

    void prepare(WorkerCommand order) throws IOException {
        Files.createDirectories(folder);
        StoredFile.write(folder.resolve("order.json"), order);
    }

    /** A shell script that runs it, given the folder and the command that starts a worker. */
    static String script() {
        return Resources.text(DetachedWorker.class, "detached.sh");
    }

    Event submit(WorkerCommand order) throws IOException, InterruptedException {
        Worker.check(requireNonNull(order.request()).definition());
        prepare(new WorkerCommand(WorkerCommand.Kind.PERFORM, order.request(), order.queue(), List.of()));
        List<String> command = Stream.concat(
                        Stream.of("setsid", "--fork", "sh", "-c", script(), "sh", folder.toString()),
                        WorkerMain.command().stream())
                .toList();
        new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectErrorStream(true)
                .start()
                .waitFor();
        for (long began = System.nanoTime(); !Files.exists(folder.resolve("process.json")); Thread.sleep(20)) {
            Require.that(
                    System.nanoTime() - began < PATIENCE.toNanos(), "The detached worker did not start. " + printed());
        }
        return new Event.States(List.of(status()));
    }

    private Optional<Pid> running() {
        try {
            return Optional.of(StoredFile.read(folder.resolve("process.json"), Identity.class))
                    .filter(process -> process.boot().equals(Recovery.boot()))
                    .map(Identity::pid)
                    .filter(Pid::alive);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private List<String> lines() {
        return Host.LOCAL
                .read(folder.resolve("events").toString())
                .orElse("")
                .lines()
                .toList();
    }

    /** The end of what it printed that is no event. */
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
                                        : lastEvent().orElse(null) instanceof Event.Failed(String message)
                                                ? "failed: " + message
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
            Request request = requireNonNull(order().request());
            Worker.mirrorResults(); // the watcher may work in another folder than the submitter did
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
            if (!Pid.awaitGone(List.of(pid.get()), PATIENCE)) {
                pid.get().signal(Libc.SIGKILL);
            } // its watcher takes over
        }
        return new Event.States(List.of(status()));
    }

    Event forget() throws IOException {
        Event last = cancel();
        Command.of("rm", "-rf", "--", folder).attempt().orFail("remove the job's files");
        return last;
    }
}

package dev.benchbook.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.benchbook.engine.Event;
import dev.benchbook.engine.Request;
import dev.benchbook.engine.Worker;
import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Libc;
import dev.benchbook.store.Store;
import dev.benchbook.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Internal. Starts a worker process, locally or over SSH, sends it a command, and shows its progress. */
public final class Launcher {
    /** The heartbeat interval. Also the redraw interval, because a browser takes CPU time from the measurement. */
    static final Duration HEARTBEAT = ofSeconds(5);

    private static final Duration CLEAN_UP_TIMEOUT = ofSeconds(30);
    private static final int MAX_LINES_KEPT = 30;
    private static final String KEPT = " Finished rounds are kept; run() finishes this run.";

    /** With this property true, a local request is performed in the calling JVM. That spares tests a JVM's start, and is no way to measure. */
    static final String SHARED_WORKER = "benchbook.sharedWorker";

    private Launcher() {}

    /**
     * Returns the worker's final event. If the calling thread is interrupted, waits for the worker's cleanup and
     * throws.
     */
    public static Event run(Request request, Route route) {
        return run(request, route, new ProgressBar());
    }

    public static Event run(Request request, Route route, ProgressBar bar) {
        if (Boolean.getBoolean(SHARED_WORKER) && route.equals(Route.HERE)) {
            return performHere(request, bar);
        }
        return exchange(
                route,
                new WorkerCommand(
                        WorkerCommand.Kind.PERFORM, withRemoteResults(request, route), route.queue(), List.of(), null),
                request.definition().name(),
                bar);
    }

    private static Event performHere(Request request, ProgressBar bar) {
        Thread caller = Thread.currentThread();
        Event last = null;
        try {
            last = Worker.perform(
                    Json.MAPPER.readValue(Json.write(request), Request.class),
                    event -> bar.show((Event.Progress) event),
                    _ -> caller.interrupt());
            return last;
        } catch (InterruptedException | IOException e) {
            throw new IllegalStateException("A run that is interrupted or aborted needs a worker of its own.", e);
        } finally {
            bar.end(last instanceof Event.Done done ? done.note() : "");
        }
    }

    /** For an SSH route, replaces the local results path with its hash, which names the remote results directory. */
    static Request withRemoteResults(Request request, Route route) {
        return route.login() == null
                ? request
                : new Request(
                        request.mode(),
                        request.moreRounds(),
                        request.definition(),
                        request.seed(),
                        Json.fingerprint(request.results()),
                        request.share(),
                        request.rebuild(),
                        request.began());
    }

    static Event exchange(Route route, WorkerCommand command, String experiment) {
        return exchange(route, command, experiment, new ProgressBar());
    }

    private static Event exchange(Route route, WorkerCommand command, String experiment, ProgressBar bar) {
        Process worker = null;
        try {
            TravellingFiles files = command.request() == null || route.equals(Route.HERE)
                    ? TravellingFiles.NONE
                    : TravellingFiles.of(command.request().definition());
            if (route.queue() != null) {
                files.copyToHome();
            }
            worker = route.login() == null
                    ? startLocal()
                    : RemoteWorker.start(
                            route.login(),
                            libraries(command),
                            files.byHash(),
                            text -> bar.show(new Event.Progress(text, null)));
            writeLine(worker, Json.write(files.byHash().isEmpty() ? command : command.with(files.copies())));
            Event last = follow(worker, bar, route, experiment);
            bar.end(last instanceof Event.Done done ? done.note() : "");
            return last;
        } catch (InterruptedException e) {
            String outcome = command.kind() == WorkerCommand.Kind.PERFORM
                    ? "The experiment was interrupted." + KEPT
                    : "Interrupted. A job that was submitted runs on.";
            bar.end(outcome);
            Thread.currentThread().interrupt();
            throw new BenchbookException(outcome, e);
        } catch (IOException e) {
            throw new BenchbookException("Cannot start the worker " + route.describe() + ": " + e.getMessage(), e);
        } catch (BenchbookException e) {
            bar.end("");
            throw e;
        } finally {
            if (worker != null) {
                shutDown(worker);
            }
        }
    }

    private static List<String> libraries(WorkerCommand command) {
        return Stream.ofNullable(command.request())
                .flatMap(request -> request.definition().variants().stream())
                .flatMap(variant -> variant.workload().libraries().stream())
                .distinct()
                .toList();
    }

    private static Process startLocal() throws IOException {
        Libc.requireLinux();
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(WorkerMain.command().stream(), Stream.of("attached"))
                        .toList())
                .redirectErrorStream(true);
        builder.environment()
                .keySet()
                .removeIf(name -> name.startsWith("PG") || name.matches("JAVA_TOOL_OPTIONS|(JDK)?_JAVA_OPTIONS"));
        builder.environment().put("LC_ALL", "C.UTF-8");
        return builder.start();
    }

    private static void writeLine(Process worker, String line) {
        try {
            worker.getOutputStream().write((line + "\n").getBytes(UTF_8));
            worker.getOutputStream().flush();
        } catch (IOException e) {
            // The worker has exited; its output gives the reason.
        }
    }

    private static BlockingQueue<Optional<String>> linesOf(Process worker) {
        BlockingQueue<Optional<String>> lines = new LinkedBlockingQueue<>();
        Thread.ofPlatform().daemon().start(() -> {
            try {
                worker.inputReader(UTF_8).lines().forEach(line -> lines.add(Optional.of(line)));
            } catch (UncheckedIOException e) {
                // This process killed the worker, which closed the stream.
            } finally {
                lines.add(Optional.empty());
            }
        });
        return lines;
    }

    private static Event follow(Process worker, ProgressBar bar, Route route, String experiment)
            throws InterruptedException {
        BlockingQueue<Optional<String>> lines = linesOf(worker);
        List<String> printed = new ArrayList<>();
        while (true) {
            Optional<String> line = lines.poll(HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
            writeLine(worker, "");
            if (line == null) {
                bar.redraw();
                continue;
            }
            Require.that(
                    line.isPresent(),
                    (route.login() == null
                                    ? "The worker ended without an answer: it was killed or it crashed."
                                    : "The connection to the other machine ended without an answer.")
                            + " What it changed is being taken back." + KEPT
                            + printed.stream().map(text -> "\n" + text).collect(joining()));
            switch (Event.parse(line.orElseThrow()).orElse(null)) {
                case null -> printed.addAll(printed.size() < MAX_LINES_KEPT ? List.of(line.orElseThrow()) : List.of());
                case Event.Progress progress -> bar.show(progress);
                case Event.Stored(String id, String file, String content) ->
                    Store.current().run(experiment, id).copy(file, content);
                case Event.Failed failed ->
                    throw failed.exception(route.login() == null ? "" : "On the other machine: ");
                case Event last -> {
                    return last;
                }
            }
        }
    }

    /**
     * Closes the worker's stdin and waits for it to clean up, killing it after a timeout. The wait is uninterruptible,
     * and preserves the thread's interrupt status.
     */
    private static void shutDown(Process worker) {
        try {
            worker.getOutputStream().close();
        } catch (IOException e) {
            // The worker has already exited.
        }
        if (worker.onExit()
                .completeOnTimeout(worker, CLEAN_UP_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .join()
                .isAlive()) {
            worker.destroyForcibly();
        } // its RecoveryWatcher cleans up
    }
}

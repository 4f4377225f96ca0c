package dev.benchbook.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Json;
import dev.benchbook.model.Require;
import dev.benchbook.process.Libc;
import dev.benchbook.store.Store;
import dev.benchbook.worker.Event;
import dev.benchbook.worker.Request;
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

/** Internal. Starts a worker process, here or over SSH, gives it an order, and shows its progress. */
public final class Launcher {
    /** Also the time between redrawings, as a browser takes CPU time from what is being measured. */
    static final Duration HEARTBEAT = ofSeconds(5);

    private static final Duration CLEAN_UP = ofSeconds(30);
    private static final int MOST_LINES_KEPT = 30;
    private static final String KEPT = " Finished rounds are kept; run() finishes this run.";

    private Launcher() {}

    /** Returns the worker's last word. If the calling thread is interrupted, the worker has cleaned up before this throws. */
    public static Event run(Request request, Route route) {
        return exchange(
                route,
                new WorkerCommand(WorkerCommand.Kind.PERFORM, routed(request, route), route.queue(), List.of()),
                request.definition().name());
    }

    /** On another machine, each results folder of this one has a counterpart. */
    static Request routed(Request request, Route route) {
        return route.login() == null
                ? request
                : new Request(
                        request.mode(),
                        request.definition(),
                        request.seed(),
                        Json.fingerprint(request.results()),
                        request.share(),
                        request.rebuild(),
                        request.began());
    }

    static Event exchange(Route route, WorkerCommand order, String experiment) {
        ProgressBar bar = new ProgressBar();
        Process worker = null;
        try {
            worker = route.login() == null ? startHere() : RemoteWorker.start(route.login());
            say(worker, Json.write(order));
            Event last = follow(worker, bar, route, experiment);
            bar.end(last instanceof Event.Done done ? done.note() : "");
            return last;
        } catch (InterruptedException e) {
            String outcome = order.kind() == WorkerCommand.Kind.PERFORM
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
                dismiss(worker);
            }
        }
    }

    private static Process startHere() throws IOException {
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

    private static void say(Process worker, String line) {
        try {
            worker.getOutputStream().write((line + "\n").getBytes(UTF_8));
            worker.getOutputStream().flush();
        } catch (IOException e) {
            // It has ended, and its output tells the rest.
        }
    }

    private static BlockingQueue<Optional<String>> linesOf(Process worker) {
        BlockingQueue<Optional<String>> lines = new LinkedBlockingQueue<>();
        Thread.ofPlatform().daemon().start(() -> {
            try {
                worker.inputReader(UTF_8).lines().forEach(line -> lines.add(Optional.of(line)));
            } catch (UncheckedIOException e) {
                // The worker was ended from here.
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
            say(worker, "");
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
                case null -> printed.addAll(printed.size() < MOST_LINES_KEPT ? List.of(line.orElseThrow()) : List.of());
                case Event.Progress progress -> bar.show(progress);
                case Event.Stored(String id, String file, String content) ->
                    Store.current().run(experiment, id).copy(file, content);
                case Event.Failed(String message) ->
                    throw new BenchbookException((route.login() == null ? "" : "On the other machine: ") + message);
                case Event last -> {
                    return last;
                }
            }
        }
    }

    /** Waits for it to clean up. That must not be cut short, so an interrupt is kept for later. */
    private static void dismiss(Process worker) {
        try {
            worker.getOutputStream().close();
        } catch (IOException e) {
            // It has ended already.
        }
        if (worker.onExit()
                .completeOnTimeout(worker, CLEAN_UP.toSeconds(), TimeUnit.SECONDS)
                .join()
                .isAlive()) {
            worker.destroyForcibly();
        } // its watcher takes over
    }
}

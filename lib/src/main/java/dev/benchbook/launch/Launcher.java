package dev.benchbook.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Json;
import dev.benchbook.model.Require;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.worker.Event;
import dev.benchbook.worker.Request;
import dev.benchbook.worker.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Internal. Runs a request in a worker process on this machine, and shows its progress. */
public final class Launcher {
    /** Redrawing a browser takes CPU time from what is being measured. */
    private static final Duration REDRAW = ofSeconds(5);

    private static final Duration CLEAN_UP = ofSeconds(30);
    private static final int MOST_LINES_KEPT = 30;

    private Launcher() {}

    /** Returns the worker's last word. If the calling thread is interrupted, the worker has cleaned up before this throws. */
    public static Event run(Request request) {
        Libc.requireLinux();
        Process worker = start(request);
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
        ProgressBar bar = new ProgressBar();
        try {
            Event last = follow(lines, bar);
            bar.end(last instanceof Event.Done done ? done.note() : "");
            return last;
        } catch (InterruptedException e) {
            bar.end("Interrupted. Finished rounds are kept; run() finishes this run.");
            Thread.currentThread().interrupt();
            throw new BenchbookException(
                    "The experiment was interrupted. Finished rounds are kept; run() finishes this run.", e);
        } catch (BenchbookException e) {
            bar.end("");
            throw e;
        } finally {
            dismiss(worker);
        }
    }

    private static Process start(Request request) {
        List<String> command = Command.java(Worker.class, "-Xms48m", "-Xmx1g", "-Xmn16m");
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment()
                .keySet()
                .removeIf(name -> name.startsWith("PG") || name.matches("JAVA_TOOL_OPTIONS|(JDK)?_JAVA_OPTIONS"));
        builder.environment().put("LC_ALL", "C.UTF-8");
        try {
            Process worker = builder.start();
            worker.getOutputStream().write((Json.write(request) + "\n").getBytes(UTF_8));
            worker.getOutputStream().flush();
            return worker;
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot start the worker with " + command.getFirst() + ": " + e.getMessage(), e);
        }
    }

    private static Event follow(BlockingQueue<Optional<String>> lines, ProgressBar bar) throws InterruptedException {
        List<String> printed = new ArrayList<>();
        while (true) {
            Optional<String> line = lines.poll(REDRAW.toMillis(), TimeUnit.MILLISECONDS);
            if (line == null) {
                bar.redraw();
                continue;
            }
            Require.that(
                    line.isPresent(),
                    "The worker ended without an answer: it was killed or it crashed. What it changed is being taken back."
                            + " Finished rounds are kept; run() finishes this run."
                            + printed.stream().map(text -> "\n" + text).collect(joining()));
            try {
                switch (Json.MAPPER.readValue(line.orElseThrow(), Event.class)) {
                    case Event.Progress progress -> bar.show(progress);
                    case Event.Failed(String message) -> throw new BenchbookException(message);
                    case Event last -> {
                        return last;
                    }
                }
            } catch (JsonProcessingException e) {
                if (printed.size() < MOST_LINES_KEPT) {
                    printed.add(line.orElseThrow());
                }
            }
        }
    }

    private static void dismiss(Process worker) {
        try {
            worker.getOutputStream().close();
        } catch (IOException e) {
            // It has ended already.
        }
        if (!Pid.awaitGone(
                Pid.of(worker.pid()).filter(_ -> worker.isAlive()).stream().toList(), CLEAN_UP)) {
            worker.destroyForcibly(); // its watcher takes over
        }
    }
}

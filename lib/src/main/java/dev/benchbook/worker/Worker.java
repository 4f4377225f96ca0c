package dev.benchbook.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Json;
import dev.benchbook.store.Store;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Optional;

/** Internal. The worker's entry point. It stops, and cleans up, as soon as its standard input closes. */
public final class Worker {
    private Worker() {}

    public static void main(String[] arguments) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        String line = in.readLine();
        Thread.ofPlatform().daemon().start(() -> {
            try {
                in.transferTo(Writer.nullWriter());
            } catch (IOException e) {
                // The same as its end.
            }
            System.exit(1);
        });
        try {
            Request request = Json.MAPPER.readValue(requireNonNullElse(line, ""), Request.class);
            Survey survey = new Survey(request.definition());
            send(request.mode() == Request.Mode.PLAN ? Planner.plan(survey, request.seed()) : run(request, survey));
        } catch (BenchbookException e) {
            send(new Event.Failed(String.valueOf(e.getMessage())));
        } catch (InterruptedException | RuntimeException | Error e) {
            e.printStackTrace(System.out); // the launcher reports what a worker printed if it ends without an answer
        }
        System.exit(0);
    }

    private static Event run(Request request, Survey survey) throws InterruptedException {
        Archive archive = new Archive(new Store(Path.of(request.results())), survey);
        Optional<String> finished = request.mode() == Request.Mode.RUN_OR_LOAD ? archive.finished() : Optional.empty();
        if (finished.isPresent()) {
            return new Event.Done(
                    finished.get(), "Loaded the finished run " + finished.get() + "; nothing was measured now.");
        }
        try (Journal journal = Journal.openAlone(
                request.definition().name(),
                holder -> send(new Event.Progress(
                        "Waiting for " + holder + " to finish: a machine runs one at a time", null)))) {
            Runtime.getRuntime().addShutdownHook(new Thread(journal::close));
            return new Runner(survey, archive, journal, request.seed()).run();
        }
    }

    static void send(Event event) {
        System.out.writeBytes((Json.write(event) + "\n").getBytes(UTF_8));
        System.out.flush();
    }

    /** Ends the run from any thread. What is stored stays, and the shutdown hook cleans up. */
    static void abort(String message) {
        send(new Event.Failed(message));
        System.exit(1);
    }
}

package dev.benchbook.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchbook.host.Journal;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Json;
import dev.benchbook.model.ServerBuild;
import dev.benchbook.store.Store;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. Does what a request asks, in this process, and reports on standard output. */
public final class Worker {
    private static volatile @Nullable Mirror mirror;

    private Worker() {}

    /** From now on, what is stored is also sent. */
    public static void mirrorResults() {
        mirror = new Mirror();
    }

    /** Finds the mistakes in a definition that take no work to find, and gives the builds that it would run. */
    public static Map<String, ServerBuild> check(Definition definition) {
        return new Survey(definition).builds();
    }

    /** Returns the last word, and leaves it to the caller to send. */
    public static Event perform(Request request) throws InterruptedException {
        Survey survey = new Survey(request.definition());
        if (request.mode() == Request.Mode.PLAN) {
            return Planner.plan(survey, request.seed());
        }
        Archive archive = new Archive(request.store(), survey);
        Optional<String> finished = request.mode() == Request.Mode.RUN_OR_LOAD ? archive.finished() : Optional.empty();
        if (finished.isPresent()) {
            return Event.Done.loaded(finished.get());
        }
        try (Journal journal = Journal.openAlone(
                request.definition().name(),
                holder -> send(new Event.Progress(
                        "Waiting for " + holder + " to finish: a machine runs one at a time", null)))) {
            Runtime.getRuntime().addShutdownHook(new Thread(journal::close));
            return new Runner(survey, archive, journal, request).run();
        }
    }

    /** Names the run whose files go with the events, if they are mirrored. */
    public static void follow(Store store, String name, String id) {
        Mirror own = mirror;
        if (own != null) {
            own.follow(store.run(name, id), id);
        }
    }

    public static synchronized void send(Event event) {
        Mirror own = mirror;
        Stream.concat(own == null ? Stream.empty() : own.news().stream(), Stream.of(event))
                .forEach(line -> System.out.writeBytes((Json.write(line) + "\n").getBytes(UTF_8)));
        System.out.flush();
    }

    /** Ends the run from any thread. What is stored stays, and the shutdown hook cleans up. */
    static void abort(String message) {
        send(new Event.Failed(message));
        System.exit(1);
    }
}

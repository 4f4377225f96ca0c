package dev.benchbook.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import dev.benchbook.engine.slice.Clock;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.host.MachineQueue;
import dev.benchbook.model.Definition;
import dev.benchbook.store.Store;
import dev.benchbook.system.registry.Systems;
import dev.benchbook.text.Json;
import dev.benchbook.workload.Drivers;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. Does what a request asks, in this process, and reports on standard output. */
public final class Worker {
    private static final WorkerContext LOCAL = context(Worker::send, Worker::abort, true);

    private static volatile @Nullable ResultMirror mirror;

    private Worker() {}

    private static WorkerContext context(Consumer<Event> events, Consumer<String> abort, boolean measures) {
        return new WorkerContext(Host.LOCAL, Clock.SYSTEM, Systems::new, new Drivers()::of, events, abort, measures);
    }

    /** From now on, what is stored is also sent. */
    public static void mirrorResults() {
        mirror = new ResultMirror();
    }

    /** Finds the mistakes in a definition that are cheap to find, and gives a hash of all but the machine that its results depend on. */
    public static String check(Definition definition) {
        return ResolvedExperiment.of(definition, LOCAL).inputs;
    }

    /** Returns the final event, which the caller sends. */
    public static Event perform(Request request) throws InterruptedException {
        return perform(request, LOCAL);
    }

    /** The same for a test in this JVM. {@code abort} must end the run with its message, from any thread. */
    public static Event perform(Request request, Consumer<Event> events, Consumer<String> abort)
            throws InterruptedException {
        return perform(request, context(events, abort, false));
    }

    private static Event perform(Request request, WorkerContext context) throws InterruptedException {
        Definition definition = request.definition();
        if (request.mode() == Request.Mode.PLAN) {
            return plan(request, ResolvedExperiment.of(definition, context));
        }
        Optional<Event> loaded =
                request.mayLoad() ? load(request, ResolvedExperiment.of(definition, context)) : Optional.empty();
        if (loaded.isPresent()) {
            return loaded.get();
        }
        AtomicBoolean checked = new AtomicBoolean(request.mayLoad());
        try (MachineQueue place = MachineQueue.join(requireNonNullElseGet(request.began(), Instant::now));
                Journal journal = Journal.openAlone(definition.name(), place, line -> {
                    if (!checked.getAndSet(true)) { // a mistake should not have to wait
                        check(definition);
                    }
                    context.progress(line);
                })) {
            Runtime.getRuntime().addShutdownHook(new Thread(journal::close));
            // Only now is the machine free of another run's changes. That run may also have been this very experiment.
            ResolvedExperiment experiment = ResolvedExperiment.of(definition, context);
            loaded = request.mayLoad() ? load(request, experiment) : Optional.empty();
            return loaded.isPresent()
                    ? loaded.get()
                    : RoundRunner.prepare(
                                    StoredRuns.of(request, experiment.withSourcesBuilt(journal)), journal, request)
                            .run();
        }
    }

    static Event.Planned plan(Request request, ResolvedExperiment experiment) {
        return new Planner(
                        experiment,
                        experiment.obstacles(),
                        request.rebuild() ? Optional.empty() : new StoredRuns(request.store(), experiment).cutShort())
                .plan(request.seed());
    }

    private static Optional<Event> load(Request request, ResolvedExperiment experiment) {
        return new StoredRuns(request.store(), experiment).finished().map(Event.Done::loaded);
    }

    /** Names the run whose files go with the events, if they are mirrored. */
    public static void follow(Store store, String name, String id) {
        ResultMirror own = mirror;
        if (own != null) {
            own.follow(store.run(name, id), id);
        }
    }

    public static synchronized void send(Event event) {
        ResultMirror own = mirror;
        Stream.concat(own == null ? Stream.empty() : own.news().stream(), Stream.of(event))
                .forEach(line -> System.out.writeBytes((Json.write(line) + "\n").getBytes(UTF_8)));
        System.out.flush();
    }

    /** Ends the run from any thread. What is stored stays, and the shutdown hook cleans up. */
    private static void abort(String message) {
        send(new Event.Failed(message, null));
        System.exit(1);
    }
}

package dev.benchbook.engine;

import dev.benchbook.engine.slice.Clock;
import dev.benchbook.host.Host;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.system.registry.Systems;
import dev.benchbook.text.Secrets;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What the worker gets from outside. Tests pass a made-up machine, clock, system and load.
 *
 * @param abort ends the run with a message, from any thread
 * @param measures false in a test that shares the machine with others, where a load's speed says nothing about the load
 */
record WorkerContext(
        Host host,
        Clock clock,
        Supplier<Systems> systems,
        Function<WorkloadSpec, WorkloadDriver> drivers,
        Consumer<Event> events,
        Consumer<String> abort,
        boolean measures) {
    void progress(String text) {
        events.accept(new Event.Progress(Secrets.hidden(text), null));
    }
}

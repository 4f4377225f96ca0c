package dev.benchbook.launch;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.analysis.Conclusion;
import dev.benchbook.analysis.Results;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.engine.Event;
import dev.benchbook.engine.Request;
import dev.benchbook.failure.Require;
import dev.benchbook.host.Directories;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.store.Store;
import dev.benchbook.store.StoredFile;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tech.tablesaw.api.Table;

/** A submitted experiment, which keeps running after the kernel exits. */
public final class Job {
    private final Ticket ticket;

    /**
     * The data needed to find the job again. It may contain a host name, so it is stored in Benchbook's home directory
     * and not with the results.
     */
    private record Ticket(String id, String name, Route route) {}

    private Job(Ticket ticket) {
        this.ticket = ticket;
    }

    /** Internal: notebooks call {@code submit()} on an experiment. */
    public static Job submit(Request request, Route route) {
        Ticket ticket =
                new Ticket(Store.idAt(Instant.now()), request.definition().name(), route);
        Launcher.exchange(
                route,
                new WorkerCommand(
                        WorkerCommand.Kind.SUBMIT,
                        Launcher.withRemoteResults(request, route),
                        route.queue(),
                        List.of(ticket.id()),
                        null),
                ticket.name());
        try {
            StoredFile.write(Directories.own("tickets").resolve(ticket.id() + ".json"), ticket);
        } catch (IOException e) {
            new Job(ticket).cancel();
            throw new BenchbookException(
                    "Cannot note the job in " + Directories.home() + " (" + e.getMessage()
                            + "), so it was cancelled. Make room there.",
                    e);
        }
        return new Job(ticket);
    }

    private static List<Ticket> tickets() {
        List<Ticket> tickets = new ArrayList<>();
        for (File file : requireNonNullElse(
                Directories.own("tickets").toFile().listFiles((_, name) -> name.endsWith(".json")), new File[0])) {
            try {
                tickets.add(StoredFile.read(file.toPath(), Ticket.class));
            } catch (IOException e) {
                throw new BenchbookException(
                        file + " is damaged. Delete it; its job runs on, and stores its results as usual.", e);
            }
        }
        return tickets.stream().sorted(Comparator.comparing(Ticket::id)).toList();
    }

    /** The jobs that you have submitted from this machine, oldest first: id, name, where and status. */
    public static Table list() {
        List<Ticket> tickets = tickets();
        Map<String, String> states = new HashMap<>();
        tickets.stream()
                .collect(Collectors.groupingBy(
                        ticket -> new Route(ticket.route().login(), null),
                        Collectors.mapping(Ticket::id, Collectors.toList())))
                .forEach((route, ids) -> {
                    try {
                        List<String> statuses = send(route, WorkerCommand.Kind.STATUS, ids);
                        IntStream.range(0, ids.size()).forEach(i -> states.put(ids.get(i), statuses.get(i)));
                    } catch (BenchbookException e) {
                        ids.forEach(id -> states.put(id, "unknown: " + e.getMessage()));
                    }
                });
        return TableBuilder.of("Jobs", tickets)
                .text("id", Ticket::id)
                .text("name", Ticket::name)
                .text("where", ticket -> ticket.route().describe())
                .text("status", ticket -> states.getOrDefault(ticket.id(), ""))
                .table();
    }

    /** The job with this id, or the latest one of the experiment with this name. */
    public static Job of(String idOrName) {
        return tickets().reversed().stream()
                .filter(ticket -> ticket.id().equals(idOrName) || ticket.name().equals(idOrName))
                .findFirst()
                .map(Job::new)
                .orElseThrow(() -> new BenchbookException(
                        "There is no job \"" + idOrName + "\". Job.list() shows those that were submitted."));
    }

    private static List<String> send(Route route, WorkerCommand.Kind kind, List<String> ids) {
        return ((Event.States) Launcher.exchange(route, WorkerCommand.about(kind, ids), "")).states();
    }

    /** The id to pass to {@link #of}. */
    public String id() {
        return ticket.id();
    }

    /** "running" with what it is doing, "finished", "cancelled", "cut short", or "failed" with the reason. */
    public String status() {
        return send(ticket.route(), WorkerCommand.Kind.STATUS, List.of(id())).getFirst();
    }

    /** Shows the job's progress until it ends, and returns its results. An interrupt stops watching, not the job. */
    public Results watch() {
        Event.Done done = (Event.Done) Launcher.exchange(
                ticket.route(), WorkerCommand.about(WorkerCommand.Kind.WATCH, List.of(id())), ticket.name());
        return Conclusion.overtaking(Results.load(ticket.name(), done.id()));
    }

    /** The results of a finished job. They are copied to the local {@code results/} if they are missing from it. */
    public Results load() {
        String status = status();
        Require.that(!status.startsWith("running"), "The job is still " + status + ". watch() waits for it.");
        return watch();
    }

    /** Stops it, and returns when it has cleaned up. Finished rounds are kept. */
    public void cancel() {
        send(ticket.route(), WorkerCommand.Kind.CANCEL, List.of(id()));
    }

    /** Cancels it if it still runs, and takes it off the list. Its results stay. */
    public void forget() {
        send(ticket.route(), WorkerCommand.Kind.FORGET, List.of(id()));
        Directories.own("tickets").resolve(id() + ".json").toFile().delete();
    }

    @Override
    public String toString() {
        return "Job " + id() + " runs \"" + ticket.name() + "\" "
                + ticket.route().describe() + ". From any kernel: Job.of(\"" + id() + "\").watch()";
    }
}

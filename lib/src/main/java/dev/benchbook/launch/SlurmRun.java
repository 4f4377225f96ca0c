package dev.benchbook.launch;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.benchbook.engine.Event;
import dev.benchbook.engine.Request;
import dev.benchbook.engine.Worker;
import dev.benchbook.failure.Require;
import dev.benchbook.host.Directories;
import dev.benchbook.host.InputFiles;
import dev.benchbook.host.Journal;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Run;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.store.Store;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Submits a run's rounds as a job array, divided among the nodes, and resubmits until all are done. Each task stores a
 * partial run in a shared directory, and these are merged at the end.
 */
final class SlurmRun {
    private static final int MAX_SUBMISSIONS_WITHOUT_PROGRESS = 3;

    private static final Duration POLL = ofSeconds(3);

    private final Request request;
    private final Route.Queue queue;
    private final Path directory;
    private final InputFiles.@Nullable Copies files;
    private final Instant began = Instant.now();

    private SlurmRun(WorkerCommand command, Path directory) {
        request = requireNonNull(command.request());
        queue = requireNonNull(command.queue());
        files = command.files();
        this.directory = directory;
    }

    static Event perform(WorkerCommand command) throws IOException, InterruptedException {
        Request request = requireNonNull(command.request());
        Route.Queue queue = requireNonNull(command.queue());
        Definition definition = request.definition();
        Schedule schedule = definition.schedule();
        Require.that(
                schedule.order().precision() == null
                        && schedule.order().gate() == null
                        && schedule.order().budget() == null
                        && !schedule.order().batched()
                        && schedule.data().resetEvery() == 1,
                "Slurm spreads independent rounds over nodes, so it cannot run within, untilPrecision, a batched order or a policy that keeps data. Give a number of rounds.");
        Require.that(
                request.mode() != Request.Mode.EXTEND,
                "A run on Slurm cannot be extended. Run it again with more rounds.");
        if (request.mode() == Request.Mode.PLAN) {
            return plan(
                    (Event.Planned) Worker.perform(request),
                    Math.min(queue.nodes(), schedule.order().rounds()),
                    schedule.order().rounds());
        }
        String fingerprint = Json.fingerprint(List.of(Worker.check(definition), queue));
        Optional<Run> finished = request.store()
                .runs(definition.name(), fingerprint)
                .filter(run -> request.mayLoad() && run.gaveFigures())
                .findFirst();
        if (finished.isPresent()) {
            return Event.Done.loaded(finished.get().header().id());
        }
        Path directory = Files.createDirectories(
                Directories.own("slurm").resolve(Json.fingerprint(List.of(fingerprint, request.results()))));
        try (FileChannel guard =
                FileChannel.open(Path.of(directory + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            Require.that(
                    guard.tryLock() != null,
                    "This experiment is on Slurm already. Job.list() shows it if it was submitted; otherwise another kernel is running it.");
            if (request.rebuild()) { // the rounds of an attempt that was cut short were measured on the old data
                Command.of("find", directory, "-mindepth", 1, "-delete")
                        .attempt()
                        .orFail("remove the tasks' files");
            }
            return new SlurmRun(command, directory).run(fingerprint);
        }
    }

    private static Event plan(Event.Planned here, int nodes, int rounds) {
        return new Event.Planned(
                here.order(),
                here.duration().dividedBy(rounds).multipliedBy(Math.ceilDiv(rounds, nodes)),
                here.memory(),
                here.disk(),
                here.hostChanges(),
                Stream.concat(
                                here.method().stream(),
                                Stream.of(
                                        "on " + nodes
                                                + " of Slurm's nodes, without time in the queue; judged by this machine, which may differ"))
                        .toList(),
                here.notRun());
    }

    private Event run(String fingerprint) throws IOException, InterruptedException {
        int withoutProgress = 0;
        for (List<Integer> missing = missing(); !missing.isEmpty(); ) {
            List<DetachedWorker> tasks = submit(missing);
            List<Integer> left = missing();
            for (DetachedWorker task : tasks) {
                if (task.lastEvent().orElse(null) instanceof Event.Failed failed
                        && part(task).isEmpty()) {
                    throw failed.exception("On a node: ");
                }
            }
            withoutProgress = left.size() < missing.size() ? 0 : withoutProgress + 1;
            Require.that(
                    withoutProgress < MAX_SUBMISSIONS_WITHOUT_PROGRESS,
                    "Slurm's tasks ended " + withoutProgress
                            + " times without finishing a round. Raise the time limit, and check that the nodes see "
                            + directory + " and this installation of Benchbook. "
                            + tasks.getFirst().printed());
            missing = left;
        }
        List<Run> parts = new ArrayList<>();
        for (DetachedWorker task : tasks()) {
            part(task).ifPresent(parts::add);
        }
        String id = RunMerger.store(parts, fingerprint, request.store());
        Command.of("rm", "-rf", "--", directory).attempt().orFail("remove the tasks' files");
        return new Event.Done(id, "Stored as run " + id + ".");
    }

    private List<DetachedWorker> tasks() throws IOException {
        try (Stream<Path> orders = Files.find(directory, 3, (file, _) -> file.endsWith("order.json"))) {
            return orders.sorted()
                    .map(file -> new DetachedWorker(requireNonNull(file.getParent())))
                    .toList();
        }
    }

    private Optional<Run> part(DetachedWorker task) {
        Store store = new Store(task.folder().resolve("results"));
        return store.ids(request.definition().name()).stream()
                .findFirst()
                .map(id -> RunMerger.wholeRounds(
                        store.run(request.definition().name(), id).read()));
    }

    private List<Integer> missing() throws IOException {
        Set<Integer> done = new HashSet<>();
        for (DetachedWorker task : tasks()) {
            Optional<Run> part = part(task);
            part.ifPresent(run -> run.trials().forEach(trial -> done.add(trial.round())));
            if (part.isPresent() && part.get().status().ending() != null) {
                done.addAll(requireNonNull(task.readCommand().request()).share());
            }
        }
        return IntStream.rangeClosed(1, request.definition().schedule().order().rounds())
                .filter(round -> !done.contains(round))
                .boxed()
                .toList();
    }

    /** Submits the array and blocks until it has left the queue. It is cancelled if this process exits or is killed. */
    @SuppressWarnings("try") // the lease is held, not used
    private List<DetachedWorker> submit(List<Integer> rounds) throws IOException, InterruptedException {
        List<DetachedWorker> earlier = tasks();
        long seed = earlier.isEmpty()
                ? request.seed()
                : requireNonNull(earlier.getFirst().readCommand().request()).seed();
        String name = "benchbook-" + System.currentTimeMillis() + "-"
                + UUID.randomUUID().toString().substring(0, 8);
        int nodes = Math.min(queue.nodes(), rounds.size());
        List<DetachedWorker> tasks = IntStream.range(0, nodes)
                .mapToObj(task -> new DetachedWorker(directory.resolve(name).resolve(Integer.toString(task))))
                .toList();
        OrderKey key = OrderKey.fresh();
        for (int task = 0; task < nodes; task++) {
            int taskIndex = task;
            tasks.get(task)
                    .prepare(
                            new WorkerCommand(
                                    WorkerCommand.Kind.PERFORM,
                                    new Request(
                                            Request.Mode.RUN,
                                            0,
                                            request.definition(),
                                            seed,
                                            tasks.get(task)
                                                    .folder()
                                                    .resolve("results")
                                                    .toString(),
                                            IntStream.range(0, rounds.size())
                                                    .filter(i -> i % nodes == taskIndex)
                                                    .mapToObj(rounds::get)
                                                    .toList(),
                                            request.rebuild(),
                                            began),
                                    null,
                                    List.of(),
                                    files),
                            key);
        }
        Path script = Files.writeString(directory.resolve(name).resolve("task.sh"), DetachedWorker.script());
        try (Journal journal = Journal.open();
                ProcessOwner.Lease queued = journal.queued(name, SlurmQueue.clusters())) {
            Runtime.getRuntime().addShutdownHook(new Thread(journal::close));
            Command.of(
                            "sbatch",
                            "--job-name=" + name,
                            "--array=0-" + (nodes - 1),
                            "--nodes=1",
                            "--exclusive",
                            "--mem=0", // an exclusive job gets all of a node's CPUs, but not all of its memory
                            "--no-requeue",
                            "--output=/dev/null",
                            "--export=ALL",
                            queue.options().entrySet().stream()
                                    .map(option -> "--" + option.getKey() + "=" + option.getValue())
                                    .toList(),
                            script,
                            directory.resolve(name),
                            WorkerMain.command())
                    .withOwnEnvironment()
                    .environment(key.environment())
                    // A submission that is under way is given time to end, since it could outrun the cancelling.
                    .endedBy(Libc.SIGCONT)
                    .run(journal)
                    .orFail(
                            "submit to Slurm. Run this on a login node, and check the partition, the account and the constraint");
            await(name);
        }
        return tasks;
    }

    private void await(String name) throws IOException, InterruptedException {
        SlurmQueue queued = new SlurmQueue(name);
        for (Optional<String> states = queued.poll(); states.isPresent(); states = queued.poll()) {
            int rounds = request.definition().schedule().order().rounds();
            Worker.send(new Event.Progress(
                    "Slurm: " + states.get() + "; " + (rounds - missing().size()) + " of "
                            + Units.count(rounds, "round") + " done",
                    null));
            Thread.sleep(POLL);
        }
    }
}

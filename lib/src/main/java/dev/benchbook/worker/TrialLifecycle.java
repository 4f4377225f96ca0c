package dev.benchbook.worker;

import static java.util.Objects.requireNonNull;

import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Transactions;
import dev.benchbook.model.Trial;
import dev.benchbook.model.Unavailable;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.workload.jdbc.JdbcDriver;
import dev.benchbook.workload.jdbc.UnfitForSlices;
import dev.benchbook.workload.pgbench.PgbenchDriver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Runs steps. Each thing that is done to several servers is done in an order of its own, drawn by chance. */
final class TrialLifecycle {

    private final ResolvedExperiment experiment;
    private final Schedule schedule;
    private final Journal journal;

    /** Under a policy that does not reset before every trial, the data that a variant's next trial goes on with. */
    private final Map<String, Cluster> kept = new HashMap<>();

    private Duration timeSpent = Duration.ZERO;

    /** The machine turned out to be unable to provide what a variant's first trial needs. */
    static final class Refused extends Exception {
        private static final long serialVersionUID = 1;

        Refused(Unavailable cause) {
            super(cause.getMessage(), cause);
        }
    }

    TrialLifecycle(ResolvedExperiment experiment, Journal journal) {
        this.experiment = experiment;
        this.journal = journal;
        schedule = experiment.definition.schedule();
    }

    Duration timeSpent() {
        return timeSpent;
    }

    /** Runs a step and leaves nothing of it. A first step gives up where a later one has a failed trial or a warning. */
    List<Trial> run(TrialGroup step, boolean isFirst) throws InterruptedException, UnfitForSlices, Refused {
        long began = System.nanoTime();
        try {
            return step.subjects().getFirst().hasServer()
                    ? onServers(step, isFirst)
                    : List.of(ProcessTrial.run(step, experiment.definition, journal, isFirst));
        } finally {
            timeSpent = timeSpent.plusNanos(System.nanoTime() - began);
        }
    }

    private List<Trial> onServers(TrialGroup step, boolean isFirst)
            throws InterruptedException, UnfitForSlices, Refused {
        RandomGenerator random = new SplittableRandom(step.seed());
        List<ServerTrial> stands = new ArrayList<>();
        boolean keep = false;
        try {
            for (ResolvedVariant subject : TrialGroup.shuffled(step.subjects(), random)) {
                stands.add(new ServerTrial(subject, step, data(subject), experiment));
                stands.getLast().note("restore order", stands.size());
            }
            stands.forEach(stand -> stand.cluster().settle());
            start(TrialGroup.shuffled(stands, random), stands, isFirst);
            prewarm(stands, random);
            stands.forEach(stand -> stand.prove("before"));
            drive(stands.stream().filter(ServerTrial::working).toList(), step, isFirst, random);
            stands.forEach(stand -> stand.prove("after"));
            stands.stream()
                    .filter(stand -> !stand.working())
                    .forEach(stand -> stand.cluster().requireRoom(""));
            keep = schedule.data().resetEvery() == 0
                    || step.round() % schedule.data().resetEvery() != 0;
        } finally {
            for (ServerTrial stand : stands.reversed()) {
                if (stand.stop(keep)) {
                    kept.put(stand.subject.name(), stand.cluster());
                }
            }
        }
        journal.requireOpen(); // what is cut off by the end of the worker is no failed trial
        return stands.stream().map(ServerTrial::trial).toList();
    }

    private Cluster data(ResolvedVariant subject) {
        Cluster cluster = kept.remove(subject.name());
        if (cluster == null) {
            cluster = new Cluster(
                    journal,
                    subject.installation(),
                    subject.setup.dataInMemory() ? Directories.ramDrive() : Directories.scratch());
            cluster.whenKilled(
                    () -> Worker.abort(
                            "The server of \"" + subject.name() + "\" was killed, perhaps for lack of memory."
                                    + " Everything has been cleaned up and finished rounds are kept; run() finishes this run."));
            cluster.restore(requireNonNull(subject.snapshot));
            if (subject.setup.walInMemory() && !subject.setup.dataInMemory()) {
                cluster.moveWal(Directories.ramDrive());
            }
        }
        return cluster;
    }

    /** Leaves {@code stands} in the order of their starts, as host changes must be taken back in the reverse of it. */
    private static void start(List<ServerTrial> order, List<ServerTrial> stands, boolean isFirst) throws Refused {
        Collections.copy(stands, order);
        for (ServerTrial stand : stands) {
            stand.note("start order", stands.indexOf(stand) + 1);
            try {
                stand.start();
            } catch (Unavailable e) {
                if (isFirst) {
                    throw new Refused(e);
                }
                stand.failed(String.valueOf(e.getMessage()));
            }
        }
    }

    /** A little of each server in turn, so that none gets a better stretch of physical memory than another. */
    private void prewarm(List<ServerTrial> stands, RandomGenerator random) {
        Optional<String> obstacle = experiment.againstPrewarming();
        obstacle.ifPresent(reason -> stands.forEach(stand -> stand.warn("not-prewarmed", reason)));
        for (boolean more = schedule.data().prewarm() && obstacle.isEmpty(); more; ) {
            more = false;
            for (ServerTrial stand : TrialGroup.shuffled(stands, random)) {
                more |= stand.prewarmSome();
            }
        }
    }

    private void drive(List<ServerTrial> stands, TrialGroup step, boolean isFirst, RandomGenerator random)
            throws InterruptedException, UnfitForSlices {
        if (stands.isEmpty()) {
            return;
        }
        if (stands.getFirst().workload().driver() == Transactions.Driver.PGBENCH) {
            PgbenchDriver.run(
                    stands.getFirst(),
                    experiment.subjects.getFirst().installation().program("pgbench"),
                    schedule,
                    random);
        } else {
            JdbcDriver.run(stands, schedule, step.slice(), step.sliced() && isFirst, random);
        }
    }
}

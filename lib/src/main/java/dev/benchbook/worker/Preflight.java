package dev.benchbook.worker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.Unavailable;
import dev.benchbook.model.Units;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Snapshots;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Has the servers check their settings, and only then does the long work of building datasets. */
final class Preflight {
    private Preflight() {}

    /** Returns the variants that cannot run, each with the reason and the remedy. */
    static Map<String, String> prepare(ResolvedExperiment experiment, Journal journal, Request request) {
        if (experiment.definition.server() == null) {
            return experiment.obstacles();
        }
        Worker.send(new Event.Progress("Checking the settings", null));
        Snapshots snapshots =
                new Snapshots(journal).forRun(requireNonNullElse(request.began(), Instant.now()), request.rebuild());
        List<String> options = requireNonNull(experiment.definition.server()).initdb();
        experiment.subjects.stream()
                .collect(Collectors.groupingBy(ResolvedVariant::installation))
                .forEach((installation, subjects) -> {
                    try (Cluster cluster = new Cluster(journal, installation, Directories.scratch())) {
                        cluster.restore(snapshots.base(installation, options));
                        Map<Map<String, String>, Long> asked = new HashMap<>();
                        for (ResolvedVariant subject : subjects) {
                            try {
                                subject.sharedBytes = asked.computeIfAbsent(subject.settings, cluster::sharedMemory);
                            } catch (Unavailable e) {
                                subject.refusal = e.getMessage();
                            }
                        }
                    }
                });
        Map<String, String> notRun = experiment.obstacles();
        for (ResolvedVariant subject : experiment.subjects) {
            if (!notRun.containsKey(subject.name())) {
                Path snapshot = snapshots.of(
                        subject.installation(),
                        options,
                        subject.settings,
                        subject.dataset,
                        () -> Worker.send(new Event.Progress(
                                "Building the dataset, about " + Units.size(subject.dataBytes)
                                        + (subject.dataset.repeatable()
                                                ? "; it is kept for later runs"
                                                : "; its set-up runs a program, so every run builds it"),
                                null)));
                subject.snapshot = snapshot;
                subject.dataBytes = Snapshots.bytes(snapshot);
                subject.obstacle().ifPresent(reason -> notRun.put(subject.name(), reason));
            }
        }
        return notRun;
    }
}

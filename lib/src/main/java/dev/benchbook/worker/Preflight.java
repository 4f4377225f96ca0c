package dev.benchbook.worker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.Folders;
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
    static Map<String, String> prepare(Survey survey, Journal journal, Request request) {
        if (survey.definition.server() == null) {
            return survey.obstacles();
        }
        Worker.send(new Event.Progress("Checking the settings", null));
        Snapshots snapshots =
                new Snapshots(journal).forRun(requireNonNullElse(request.began(), Instant.now()), request.rebuild());
        List<String> options = requireNonNull(survey.definition.server()).initdb();
        survey.subjects.stream()
                .collect(Collectors.groupingBy(Subject::installation))
                .forEach((installation, subjects) -> {
                    try (Cluster cluster = new Cluster(journal, installation, Folders.scratch())) {
                        cluster.restore(snapshots.base(installation, options));
                        Map<Map<String, String>, Long> asked = new HashMap<>();
                        for (Subject subject : subjects) {
                            try {
                                subject.sharedBytes = asked.computeIfAbsent(subject.settings, cluster::sharedMemory);
                            } catch (Unavailable e) {
                                subject.refusal = e.getMessage();
                            }
                        }
                    }
                });
        Map<String, String> notRun = survey.obstacles();
        for (Subject subject : survey.subjects) {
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

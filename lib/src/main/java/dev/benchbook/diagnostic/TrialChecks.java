package dev.benchbook.diagnostic;

import dev.benchbook.model.Variant;
import dev.benchbook.model.run.MetricNames;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.Warning;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.model.workload.WorkloadSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What single trials show: from their metrics where those tell, and otherwise from what the trial itself observed. */
record TrialChecks(Variant variant, List<Trial> trials) {
    private static final int FEWEST_BEYOND = 10;
    private static final double NOTABLE_STEAL = 2;
    private static final double NOTABLE_STARTUP = 0.1;
    private static final Pattern UPDATES_BRANCH = Pattern.compile("(?i)\\bupdate\\s+pgbench_branches\\b");

    /** Formats 1 and 2 stored these kinds as sentences. They are worked out from the figures instead. */
    private static final Set<String> WORKED_OUT = Set.of(
            "steal",
            "failed-transactions",
            "scale-below-clients",
            "rate-not-reached",
            "startup-cost",
            "re-implementation");

    /** Each kind once, with its figures as ranges. What dilutes does so only if it was seen in most trials. */
    List<Diagnostic> all() {
        List<Diagnostic> found = new ArrayList<>(ofWorkload());
        trials.stream()
                .flatMap(trial -> Stream.concat(fromMetrics(trial).stream(), observed(trial)))
                .collect(Collectors.groupingBy(
                        one -> List.of(
                                one.concern(),
                                one.figures().size(),
                                one.concern() == Concern.REMARK ? one.detail() : ""),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(same -> {
                    Diagnostic all = same.stream().reduce(Diagnostic::spanning).orElseThrow();
                    boolean rare = all.severity() == Diagnostic.Severity.DILUTING && 2 * same.size() <= trials.size();
                    found.add((rare ? all.as(Diagnostic.Severity.NOTE) : all)
                            .in(new Diagnostic.Share(same.size(), trials.size())));
                });
        List<String> failures = trials.stream()
                .flatMap(trial -> Stream.ofNullable(trial.failure()))
                .toList();
        if (!failures.isEmpty()) {
            found.addFirst(Diagnostic.of(Concern.FAILED_TRIALS, failures.size(), trials.size())
                    .with(failures.getFirst()));
        }
        return found;
    }

    /** Present if the metric is a percentile that rests on too few transactions. */
    Optional<Diagnostic> thinTail(String metric) {
        double beyond = trials.stream()
                        .mapToDouble(trial -> trial.value("transactions"))
                        .filter(Double::isFinite)
                        .average()
                        .orElse(Double.NaN)
                * (1 - MetricNames.PERCENTILES.getOrDefault(metric, Double.NaN) / 100);
        return Optional.of(beyond)
                .filter(count -> count < FEWEST_BEYOND)
                .map(count -> Diagnostic.of(Concern.THIN_TAIL, Math.floor(count)));
    }

    private List<Diagnostic> ofWorkload() {
        return switch (variant.workload()) {
            case WorkloadSpec.FreeSpace map
            when map.old() && !trials.isEmpty() -> List.of(Diagnostic.of(Concern.RE_IMPLEMENTATION));
            case Transactions load
            when sharesRows(load) && load.data().scale() < load.client().count() ->
                List.of(Diagnostic.of(
                                Concern.HOT_ROWS,
                                load.data().scale(),
                                load.client().count())
                        .as(Diagnostic.Severity.DILUTING));
            default -> List.of();
        };
    }

    private static boolean sharesRows(Transactions load) {
        return load.isTpcc()
                || load.scripts().stream()
                        .anyMatch(
                                script -> UPDATES_BRANCH.matcher(script.text()).find());
    }

    private List<Diagnostic> fromMetrics(Trial trial) {
        List<Diagnostic> found = new ArrayList<>();
        if (trial.value("cpu_steal") > NOTABLE_STEAL) {
            found.add(Diagnostic.of(Concern.STEAL, trial.value("cpu_steal")));
        }
        if (Double.isFinite(trial.value("catch_up"))) {
            found.add(Diagnostic.of(Concern.SHARED_WITH_STANDBY));
        }
        if (variant.workload() instanceof Transactions load) {
            double done = trial.value("transactions");
            if (trial.value("failed") > 0) {
                found.add(Diagnostic.of(
                        Concern.FAILED_TRANSACTIONS, trial.value("failed"), done + trial.value("failed")));
            }
            if (load.client().missesRate(trial.value("tps"), done)) {
                found.add(Diagnostic.of(
                        Concern.RATE_NOT_REACHED,
                        trial.value("tps"),
                        load.client().rate()));
            }
        }
        if (variant.workload() instanceof ProgramSpec program
                && program.output().metrics().isEmpty()
                && trial.value("startup") > NOTABLE_STARTUP * trial.value("time")) {
            found.add(Diagnostic.of(Concern.STARTUP_COST, 1e3 * trial.value("startup"), 1e3 * trial.value("time"))
                    .with(program.shell() ? "a shell" : "a program")
                    .as(Diagnostic.Severity.DILUTING));
        }
        return found;
    }

    private static Stream<Diagnostic> observed(Trial trial) {
        return trial.readings().warnings().stream()
                .filter(warning -> !WORKED_OUT.contains(warning.kind()))
                .map(TrialChecks::typed);
    }

    private static Diagnostic typed(Warning stored) {
        double[] figures =
                stored.figures().stream().mapToDouble(Double::doubleValue).toArray();
        Function<Concern, Diagnostic> as =
                concern -> Diagnostic.of(concern, figures).with(stored.message());
        return switch (stored.kind()) {
            case Warning.BACKGROUND -> Diagnostic.of(Concern.WORK_LEFT_RUNNING).invalid();
            case Warning.CLIENT_BOUND -> as.apply(Concern.CLIENT_BOUND).as(Diagnostic.Severity.DILUTING);
            case Warning.OTHER_LOAD -> as.apply(Concern.OTHER_LOAD);
            case Warning.BUSY_KERNEL -> as.apply(Concern.BUSY_KERNEL);
            case Warning.FIRST_TOUCH -> as.apply(Concern.FIRST_TOUCH);
            case Warning.NOT_PREWARMED -> as.apply(Concern.NOT_PREWARMED);
            case Warning.NOT_PREMAPPED -> as.apply(Concern.NOT_PREMAPPED);
            case "no-effect" -> as.apply(Concern.IDLE_SETTING);
            default -> as.apply(Concern.REMARK);
        };
    }
}

package dev.benchbook.worker;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.analysis.Comparison;
import dev.benchbook.analysis.Comparisons;
import dev.benchbook.analysis.Verdict;
import dev.benchbook.host.Journal;
import dev.benchbook.model.Run;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Trial;
import dev.benchbook.model.Units;
import dev.benchbook.workload.jdbc.UnfitForSlices;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes a run from its first step, or from where it was cut short, to its end. */
final class RoundRunner {

    private final ResolvedExperiment experiment;
    private final Schedule schedule;
    private final TrialLifecycle bench;
    private final RunRecorder recorder;
    private final boolean resumed;
    private final List<Integer> share;
    private final Map<String, Duration> slices = new HashMap<>();
    private final long began = System.nanoTime();
    private final int earlierTrials;
    private final String missingProbes;

    RoundRunner(ResolvedExperiment experiment, StoredRuns archive, Journal journal, Request request) {
        share = request.share();
        this.experiment = experiment;
        schedule = experiment.definition.schedule();
        Map<String, String> notRun = Preflight.prepare(experiment, journal, request);
        missingProbes = experiment.unavailableProbes().entrySet().stream()
                .map(probe -> " · without the " + probe.getKey() + " probe: " + probe.getValue())
                .collect(joining());
        Optional<Run> cutShort = request.rebuild() ? Optional.empty() : archive.cutShort();
        Run run = cutShort.orElseGet(() -> archive.begin(request.seed()));
        resumed = cutShort.isPresent();
        earlierTrials = run.trials().size();
        recorder = new RunRecorder(run, archive.folder(run.header()), journal);
        recorder.notRun.putAll(notRun);
        recorder.unsliced.putAll(SliceEligibility.reasons(blocks(), schedule));
        run.trials()
                .forEach(trial -> Optional.ofNullable(trial.method().slice())
                        .ifPresent(slice -> slices.put(
                                experiment.definition.variant(trial.variant()).block(), slice)));
        if (resumed) {
            recorder.notes.add("The run was cut short after " + earlierTrials + " trials, and resumed.");
        }
        recorder.saveStatus();
        bench = new TrialLifecycle(experiment, journal);
    }

    Event.Done run() throws InterruptedException {
        String ending = Run.Status.ALL_ROUNDS;
        if (schedule.order().batched()) {
            for (TrialGroup step : TrialGroup.batched(schedule.order().rounds(), recorder.header.seed(), blocks())) {
                if (!recorder.has(step.round(), step.subjects().getFirst())) {
                    take(step);
                }
            }
        } else {
            ending = interleaved();
        }
        recorder.end(ending);
        return new Event.Done(
                recorder.header.id(),
                (resumed
                                ? "Resumed and finished the run " + recorder.header.id()
                                        + ", which had been cut short, in "
                                : "Stored as run " + recorder.header.id() + ". It took ")
                        + Units.time(elapsed()) + ".");
    }

    private String interleaved() throws InterruptedException {
        for (int number = 1; number <= schedule.order().rounds() && !blocks().isEmpty(); number++) {
            int round = number;
            if (!share.isEmpty() && !share.contains(round)) {
                continue;
            }
            while (!blocks().stream().flatMap(List::stream).allMatch(subject -> recorder.has(round, subject))) {
                recorder.discard(round);
                for (TrialGroup step :
                        TrialGroup.ofRound(round, recorder.header.seed(), blocks(), schedule, this::slice)) {
                    if (!take(step)) {
                        break;
                    }
                }
            }
            Optional<String> ending = earlyEnding(round);
            if (ending.isPresent()) {
                return ending.get();
            }
        }
        return blocks().isEmpty() ? "No variant could run." : Run.Status.ALL_ROUNDS;
    }

    private Optional<Duration> slice(List<ResolvedVariant> block) {
        String name = block.getFirst().variant.block();
        return recorder.unsliced.containsKey(name)
                ? Optional.empty()
                : Optional.of(slices.computeIfAbsent(name, _ -> SliceEligibility.length(block, schedule)));
    }

    /** Runs a step and stores its trials. Returns false if it showed that the round must be arranged anew. */
    private boolean take(TrialGroup step) throws InterruptedException {
        ResolvedVariant first = step.subjects().getFirst();
        if (recorder.notRun.containsKey(first.name())) {
            return true;
        }
        Worker.send(new Event.Progress(
                "Round " + step.round()
                        + (schedule.order().precision() == null
                                ? " of " + schedule.order().rounds()
                                : "") + ": " + step.describe() + soFar() + missingProbes,
                left()));
        boolean isFirst = recorder.run().trialsOf(first.name()).isEmpty();
        try {
            bench.run(step, isFirst).forEach(recorder::add);
            return true;
        } catch (UnfitForSlices.Writes e) {
            recorder.unsliced.putAll(SliceEligibility.reasons(List.of(step.subjects()), schedule));
            slices.remove(first.variant.block());
        } catch (UnfitForSlices e) {
            SliceEligibility.longer(requireNonNull(step.slice()), ((UnfitForSlices.TooSlow) e).transaction(), schedule)
                    .ifPresentOrElse(
                            longer -> slices.put(first.variant.block(), longer),
                            () -> recorder.unsliced.put(first.variant.block(), SliceEligibility.LONG_TRANSACTIONS));
        } catch (TrialLifecycle.Refused e) {
            if (step.sliced()) { // it may yet fit alone
                recorder.unsliced.put(
                        first.variant.block(), "the machine could not provide for all the variants at once");
            } else {
                recorder.notRun.put(first.name(), String.valueOf(e.getMessage()));
            }
        }
        recorder.saveStatus();
        return !step.sliced();
    }

    private Optional<String> earlyEnding(int round) {
        if (recorder.run().trials().stream().map(Trial::round).distinct().count() >= 2
                && recorder.run().trials().stream().allMatch(trial -> trial.failure() != null)) {
            return Optional.of("It stopped because every trial of two rounds failed.");
        }
        Schedule.Precision precision = schedule.order().precision();
        if (precision == null
                || blocks().isEmpty()
                || recorder.has(round + 1, blocks().getFirst().getFirst())) {
            return Optional.empty();
        }
        String aim = "±" + Units.figure(100 * precision.halfWidth()) + "%";
        List<Comparison> comparisons = comparisons();
        if (comparisons.isEmpty()
                && (round > 1 || recorder.run().trials().stream().allMatch(trial -> trial.failure() == null))) {
            return Optional.of("It stopped because no variant could be compared with its baseline.");
        }
        if (!comparisons.isEmpty()
                && comparisons.stream()
                        .allMatch(comparison -> comparison.high() / comparison.ratio() - 1 <= precision.halfWidth())) {
            return Optional.of("It stopped at a precision of " + aim
                    + (comparisons.size()
                                    < new Comparisons(recorder.run()).all().size()
                            ? " for the variants that have figures."
                            : "."));
        }
        boolean spent = budgetLeft(precision).compareTo(trialTime().multipliedBy(variants())) < 0;
        return spent || round == schedule.order().rounds()
                ? Optional.of("It ran out of " + (spent ? "time" : "rounds") + " before a precision of " + aim
                        + " was reached.")
                : Optional.empty();
    }

    private List<Comparison> comparisons() {
        return new Comparisons(recorder.run())
                .all().stream()
                        .filter(comparison -> comparison.verdict() != Verdict.NOT_RUN)
                        .toList();
    }

    /** Only intervals that allow for being looked at are shown on the way. */
    private String soFar() {
        return schedule.order().precision() == null
                ? ""
                : new Comparisons(recorder.run())
                        .soFar().stream()
                                .map(comparison -> " · so far " + comparison)
                                .collect(joining());
    }

    private List<List<ResolvedVariant>> blocks() {
        return experiment.blocks(recorder.notRun.keySet());
    }

    private long variants() {
        return blocks().stream().mapToInt(List::size).sum();
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - began);
    }

    private Duration trialTime() {
        int timed = recorder.run().trials().size() - earlierTrials;
        return timed <= 0 ? TrialGroup.trialTime(schedule) : bench.timeSpent().dividedBy(timed);
    }

    private Duration budgetLeft(Schedule.Precision precision) {
        return precision.budget().minus(bench.timeSpent()).minus(trialTime().multipliedBy(earlierTrials));
    }

    private Duration left() {
        Duration all = trialTime()
                .multipliedBy(Math.max(
                        0,
                        schedule.order().rounds() * variants()
                                - recorder.run().trials().size()));
        return schedule.order().precision() == null
                ? all
                : Collections.min(List.of(all, budgetLeft(schedule.order().precision())));
    }
}

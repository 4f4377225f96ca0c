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
import dev.benchbook.workload.UnfitForSlices;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes a run from its first step, or from where it was cut short, to its end. */
final class Runner {

    private final Survey survey;
    private final Schedule schedule;
    private final Bench bench;
    private final Ledger ledger;
    private final boolean resumed;
    private final List<Integer> share;
    private final Map<String, Duration> slices = new HashMap<>();
    private final long began = System.nanoTime();
    private final int earlierTrials;
    private final String missingProbes;

    Runner(Survey survey, Archive archive, Journal journal, Request request) {
        share = request.share();
        this.survey = survey;
        schedule = survey.definition.schedule();
        Map<String, String> notRun = Preflight.prepare(survey, journal, request);
        missingProbes = survey.unavailableProbes().entrySet().stream()
                .map(probe -> " · without the " + probe.getKey() + " probe: " + probe.getValue())
                .collect(joining());
        Optional<Run> cutShort = request.rebuild() ? Optional.empty() : archive.cutShort();
        Run run = cutShort.orElseGet(() -> archive.begin(request.seed()));
        resumed = cutShort.isPresent();
        earlierTrials = run.trials().size();
        ledger = new Ledger(run, archive.folder(run.header()), journal);
        ledger.notRun.putAll(notRun);
        ledger.unsliced.putAll(Slicing.reasons(blocks(), schedule));
        run.trials()
                .forEach(trial -> Optional.ofNullable(trial.slice())
                        .ifPresent(slice -> slices.put(
                                survey.definition.variant(trial.variant()).block(), slice)));
        if (resumed) {
            ledger.notes.add("The run was cut short after " + earlierTrials + " trials, and resumed.");
        }
        ledger.saveCourse();
        bench = new Bench(survey, journal);
    }

    Event.Done run() throws InterruptedException {
        String ending = Run.Course.ALL_ROUNDS;
        if (schedule.batched()) {
            for (Step step : Step.batched(schedule.rounds(), ledger.header.seed(), blocks())) {
                if (!ledger.has(step.round(), step.subjects().getFirst())) {
                    take(step);
                }
            }
        } else {
            ending = interleaved();
        }
        ledger.end(ending);
        return new Event.Done(
                ledger.header.id(),
                (resumed
                                ? "Resumed and finished the run " + ledger.header.id()
                                        + ", which had been cut short, in "
                                : "Stored as run " + ledger.header.id() + ". It took ")
                        + Units.time(elapsed()) + ".");
    }

    private String interleaved() throws InterruptedException {
        for (int number = 1; number <= schedule.rounds() && !blocks().isEmpty(); number++) {
            int round = number;
            if (!share.isEmpty() && !share.contains(round)) {
                continue;
            }
            while (!blocks().stream().flatMap(List::stream).allMatch(subject -> ledger.has(round, subject))) {
                ledger.discard(round);
                for (Step step : Step.ofRound(round, ledger.header.seed(), blocks(), schedule, this::slice)) {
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
        return blocks().isEmpty() ? "No variant could run." : Run.Course.ALL_ROUNDS;
    }

    private Optional<Duration> slice(List<Subject> block) {
        String name = block.getFirst().variant.block();
        return ledger.unsliced.containsKey(name)
                ? Optional.empty()
                : Optional.of(slices.computeIfAbsent(name, _ -> Slicing.length(block, schedule)));
    }

    /** Runs a step and stores its trials. Returns false if it showed that the round must be arranged anew. */
    private boolean take(Step step) throws InterruptedException {
        Subject first = step.subjects().getFirst();
        if (ledger.notRun.containsKey(first.name())) {
            return true;
        }
        Worker.send(new Event.Progress(
                "Round " + step.round() + (schedule.precision() == null ? " of " + schedule.rounds() : "") + ": "
                        + step.describe() + soFar() + missingProbes,
                left()));
        boolean isFirst = ledger.run().trialsOf(first.name()).isEmpty();
        try {
            bench.run(step, isFirst).forEach(ledger::add);
            return true;
        } catch (UnfitForSlices.Writes e) {
            ledger.unsliced.putAll(Slicing.reasons(List.of(step.subjects()), schedule));
            slices.remove(first.variant.block());
        } catch (UnfitForSlices e) {
            Slicing.longer(requireNonNull(step.slice()), ((UnfitForSlices.TooSlow) e).transaction(), schedule)
                    .ifPresentOrElse(
                            longer -> slices.put(first.variant.block(), longer),
                            () -> ledger.unsliced.put(first.variant.block(), Slicing.LONG_TRANSACTIONS));
        } catch (Bench.Refused e) {
            if (step.sliced()) { // it may yet fit alone
                ledger.unsliced.put(
                        first.variant.block(), "the machine could not provide for all the variants at once");
            } else {
                ledger.notRun.put(first.name(), String.valueOf(e.getMessage()));
            }
        }
        ledger.saveCourse();
        return !step.sliced();
    }

    private Optional<String> earlyEnding(int round) {
        if (ledger.run().trials().stream().map(Trial::round).distinct().count() >= 2
                && ledger.run().trials().stream().allMatch(trial -> trial.failure() != null)) {
            return Optional.of("It stopped because every trial of two rounds failed.");
        }
        Schedule.Precision precision = schedule.precision();
        if (precision == null
                || blocks().isEmpty()
                || ledger.has(round + 1, blocks().getFirst().getFirst())) {
            return Optional.empty();
        }
        String aim = "±" + Units.figure(100 * precision.halfWidth()) + "%";
        List<Comparison> comparisons = comparisons();
        if (comparisons.isEmpty()
                && (round > 1 || ledger.run().trials().stream().allMatch(trial -> trial.failure() == null))) {
            return Optional.of("It stopped because no variant could be compared with its baseline.");
        }
        if (!comparisons.isEmpty()
                && comparisons.stream()
                        .allMatch(comparison -> comparison.high() / comparison.ratio() - 1 <= precision.halfWidth())) {
            return Optional.of("It stopped at a precision of " + aim
                    + (comparisons.size() < new Comparisons(ledger.run()).all().size()
                            ? " for the variants that have figures."
                            : "."));
        }
        boolean spent = budgetLeft(precision).compareTo(trialTime().multipliedBy(variants())) < 0;
        return spent || round == schedule.rounds()
                ? Optional.of("It ran out of " + (spent ? "time" : "rounds") + " before a precision of " + aim
                        + " was reached.")
                : Optional.empty();
    }

    private List<Comparison> comparisons() {
        return new Comparisons(ledger.run())
                .all().stream()
                        .filter(comparison -> comparison.verdict() != Verdict.NOT_RUN)
                        .toList();
    }

    /** Only intervals that allow for being looked at are shown on the way. */
    private String soFar() {
        return schedule.precision() == null
                ? ""
                : new Comparisons(ledger.run())
                        .soFar().stream()
                                .map(comparison -> " · so far " + comparison)
                                .collect(joining());
    }

    private List<List<Subject>> blocks() {
        return survey.blocks(ledger.notRun.keySet());
    }

    private long variants() {
        return blocks().stream().mapToInt(List::size).sum();
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - began);
    }

    private Duration trialTime() {
        int timed = ledger.run().trials().size() - earlierTrials;
        return timed <= 0 ? Step.trialTime(schedule) : bench.timeSpent().dividedBy(timed);
    }

    private Duration budgetLeft(Schedule.Precision precision) {
        return precision.budget().minus(bench.timeSpent()).minus(trialTime().multipliedBy(earlierTrials));
    }

    private Duration left() {
        Duration all = trialTime()
                .multipliedBy(Math.max(
                        0,
                        schedule.rounds() * variants() - ledger.run().trials().size()));
        return schedule.precision() == null ? all : Collections.min(List.of(all, budgetLeft(schedule.precision())));
    }
}

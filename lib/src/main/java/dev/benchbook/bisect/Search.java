package dev.benchbook.bisect;

import dev.benchbook.failure.BuildFailure;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.report.ComparisonText;
import dev.benchbook.source.Repository;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Internal. The search for the commits that changed a figure. A step measures a commit together with the two ends of a stretch that is
 * known to change, and the search goes on in each half that changes too. The steps share an error rate of 5%, so with 95% confidence all their
 * intervals hold, and then no commit is blamed wrongly.
 */
public final class Search {
    private static final double ALPHA_FOR_ENDS = 0.01;
    private static final double ALPHA_FOR_STEPS = 0.04;
    private static final int MOST_ROUNDS = 48;

    /** A half is cleared once it can hold no more than this share of its stretch's change. */
    private static final double SHARE = 0.25;

    /** For so many rounds, a half must also be shown to hold no more than a few margins, so that a large culprit hides no small one. */
    private static final int STRICT_ROUNDS = 18;

    private static final int STRICT_MARGINS = 5;

    private final List<Repository.Commit> history;
    private final Steps steps;
    private final double margin;
    private final Findings found = new Findings();
    private int stepsTaken;

    /** The two halves of a stretch, or the whole history, as a run shows them. */
    private record Step(List<Stretch> parts, double tolerance, int rounds) {}

    private Search(List<Repository.Commit> history, Steps steps, double margin) {
        this.history = history;
        this.steps = steps;
        this.margin = Math.log1p(margin);
    }

    public static Bisection run(List<Repository.Commit> history, Steps steps, double margin) {
        Search search = new Search(history, steps, margin);
        Step ends = search.measure(List.of(0, history.size() - 1), 0, ALPHA_FOR_ENDS);
        search.found.addLevel(ends.parts().getFirst());
        search.follow(ends);
        return new Bisection(history, ends.parts().getFirst(), search.found);
    }

    private void follow(Step step) {
        for (Stretch part : step.parts()) {
            if (part.changes(margin)) {
                narrow(part);
            } else if (part.isWithin(step.tolerance())) {
                found.cleared.add(part);
            } else {
                found.undecided.put(part, whyUndecided(part, step));
            }
        }
    }

    private static String whyUndecided(Stretch part, Step step) {
        if (!part.isValid()) {
            return "That cannot be judged. " + String.join(" ", new ComparisonText(part.comparison()).problems());
        }
        return part.bound() <= step.tolerance()
                ? "A change is not ruled out. "
                        + new ComparisonText(part.comparison()).warnings().getFirst()
                : "After " + step.rounds() + " rounds that may still be noise.";
    }

    private void narrow(Stretch stretch) {
        if (stretch.to() == stretch.from() + 1) {
            found.culprits.add(stretch);
            return;
        }
        List<Integer> fromTheMiddle = IntStream.range(stretch.from() + 1, stretch.to())
                .boxed()
                .filter(commit -> !found.unusable.containsKey(commit))
                .sorted(Comparator.comparingInt(commit -> Math.abs(2 * commit - stretch.from() - stretch.to())))
                .toList();
        for (int middle : fromTheMiddle) {
            if (!steps.hasTime()) {
                found.undecided.put(stretch, "The time ran out; the same call goes on from here.");
                return;
            }
            Optional<Step> step = tryStep(middle, stretch);
            if (step.isPresent()) {
                found.addLevel(step.get().parts().getFirst());
                if (step.get().parts().stream().anyMatch(half -> half.changes(margin) || !half.isValid())) {
                    follow(step.get());
                } else {
                    found.undecided.put(
                            stretch,
                            "After " + step.get().rounds()
                                    + " rounds neither half shows it; it may be spread over many commits.");
                }
                return;
            }
        }
        found.undecided.put(stretch, "The commits before the last cannot be measured.");
    }

    /** Empty if the middle commit cannot be measured. */
    private Optional<Step> tryStep(int middle, Stretch stretch) {
        // The shares add up to 1 however many steps there are, and most of that goes to as many as one or two culprits
        // take.
        double depth = 1 + Math.log(history.size()) / Math.log(2);
        double share = depth / (depth + stepsTaken) / (depth + stepsTaken + 1);
        try {
            Step step =
                    measure(List.of(middle, stretch.from(), stretch.to()), stretch.change(), ALPHA_FOR_STEPS * share);
            stepsTaken++;
            return Optional.of(step);
        } catch (BuildFailure e) {
            if (!e.commit().equals(history.get(middle).id())) {
                throw e;
            }
            found.unusable.put(middle, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** Adds rounds until every part is decided. The first look has a plain interval and the later ones one that always holds, with half of alpha each. */
    private Step measure(List<Integer> positions, double change, double alpha) {
        List<Repository.Commit> commits = positions.stream().map(history::get).toList();
        Run run = steps.measure(commits);
        requireFigures(run, commits);
        int most = Math.max(MOST_ROUNDS, 2 * run.definition().schedule().order().rounds());
        while (true) {
            Comparisons comparisons = new Comparisons(run);
            List<Stretch> parts = positions.stream()
                    .skip(1)
                    .map(end -> Stretch.of(
                            Math.min(end, positions.getFirst()),
                            Math.max(end, positions.getFirst()),
                            comparisons.of(history.get(end).shortId(), null),
                            end < positions.getFirst(),
                            alpha / 2))
                    .toList();
            double loose = Math.max(margin, SHARE * Math.abs(change));
            double tolerance = run.rounds() < STRICT_ROUNDS ? Math.min(loose, STRICT_MARGINS * margin) : loose;
            boolean decided = parts.stream()
                            .allMatch(part -> !part.isValid() || part.changes(margin) || part.bound() <= tolerance)
                    && (parts.size() == 1
                            || parts.stream()
                                    .anyMatch(
                                            part -> !part.isValid() || part.changes(margin) || part.bound() <= margin));
            Optional<Run> longer = decided || run.rounds() >= most || !steps.hasTime()
                    ? Optional.empty()
                    : steps.extend(commits, Math.min(most - run.rounds(), Math.max(4, run.rounds() / 2)));
            if (longer.isEmpty()) {
                found.runs.add(run);
                return new Step(parts, loose, run.rounds());
            }
            run = longer.get();
        }
    }

    /** A commit that builds but cannot run is as unusable as one that does not build. */
    private static void requireFigures(Run run, List<Repository.Commit> commits) {
        for (Repository.Commit commit : commits) {
            Optional<String> reason = run.definition().variants().stream()
                    .filter(variant -> variant.suite().equals(commit.shortId())
                            && run.trialsOf(variant.name()).stream().allMatch(trial -> trial.failure() != null))
                    .map(variant -> run.trialsOf(variant.name()).stream()
                            .findFirst()
                            .map(Trial::failure)
                            .orElse(run.status().notRun().getOrDefault(variant.name(), "")))
                    .findFirst();
            if (reason.isPresent()) {
                throw new BuildFailure(commit.shortId() + " cannot be measured. " + reason.get(), commit.id());
            }
        }
    }
}

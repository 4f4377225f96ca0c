package dev.benchbook.bisect;

import static java.util.Objects.requireNonNull;

import dev.benchbook.model.run.Run;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a search has found so far. Commits are given by their positions in the history. */
final class Findings {
    /** Each is one commit long. */
    final List<Stretch> culprits = new ArrayList<>();

    final List<Stretch> cleared = new ArrayList<>();

    /** With a sentence on why. */
    final Map<Stretch, String> undecided = new LinkedHashMap<>();

    /** The commits that were passed over, with the reason. */
    final SortedMap<Integer, String> unusable = new TreeMap<>();

    /** Each measured commit against the first. */
    final SortedMap<Integer, Level> levels = new TreeMap<>(Map.of(0, new Level(0, 0)));

    final List<Run> runs = new ArrayList<>();

    /** A logarithm of a ratio, with the half-width of its 95% interval. */
    record Level(double change, double halfWidth) {}

    /** Each step is a run of its own, so their errors are independent. */
    void addLevel(Stretch stretch) {
        Level from = requireNonNull(levels.get(stretch.from()));
        levels.put(
                stretch.to(),
                new Level(from.change() + stretch.change(), Math.hypot(from.halfWidth(), stretch.halfWidth())));
    }
}

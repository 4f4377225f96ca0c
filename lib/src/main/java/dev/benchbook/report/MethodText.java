package dev.benchbook.report;

import static java.util.stream.Collectors.joining;

import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Internal. Says how a run was measured, and why. Where its trials differ in that, it says which had which method. */
public record MethodText(Run run) {
    private static final int MOST_NAMED = 3;

    public String sentences() {
        Map<String, List<Trial>> byMethod = run.trials().stream()
                .filter(trial -> trial.failure() == null || reason(trial).isPresent())
                .collect(Collectors.groupingBy(
                        trial -> trial.method().label()
                                + reason(trial).map(", because "::concat).orElse("")
                                + Optional.ofNullable(trial.method().warmup())
                                        .map(time ->
                                                ". The load settles late, so it was warmed up for " + Units.time(time))
                                        .orElse(""),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return byMethod.entrySet().stream()
                .map(method -> (byMethod.size() == 1 ? "Measured" : which(method.getValue()) + ": measured") + " in "
                        + method.getKey() + ".")
                .collect(joining(" "));
    }

    /** In a newcomer's words, if all trials had the same slices. */
    Optional<String> turns() {
        List<TrialMethod> methods = run.trials().stream()
                .filter(trial -> trial.failure() == null)
                .map(Trial::method)
                .toList();
        if (run.definition().variants().stream().allMatch(variant -> variant.reference() == null)
                || methods.stream().map(TrialMethod::label).distinct().count() != 1) {
            return Optional.empty();
        }
        TrialMethod method = methods.getFirst();
        return Optional.ofNullable(method.slice())
                .map(slice -> "The variants took turns "
                        + (method.alternating() ? "between runs" : "every " + Units.time(slice)) + ".");
    }

    /** Such as "slices of 20 ms"; several are joined. Only trials that count are looked at. */
    public String label(Collection<String> variants) {
        return String.join(run.methodsOf(variants).size() > 2 ? ", " : " and ", run.methodsOf(variants));
    }

    private String block(Trial trial) {
        return run.definition().variant(trial.variant()).block();
    }

    private Optional<String> reason(Trial trial) {
        return Optional.ofNullable(trial.method().reason())
                .or(() -> Optional.ofNullable(run.status().unsliced().get(block(trial)))
                        .filter(_ -> !trial.method().sliced()));
    }

    /** Names the blocks of these trials by their levels, each with its rounds unless it has them all. */
    private String which(List<Trial> trials) {
        List<String> names = run.definition().variants().stream()
                .filter(variant -> variant.reference() == null)
                .filter(baseline -> !rounds(trials, baseline).isEmpty())
                .map(baseline -> name(baseline, rounds(trials, baseline)))
                .toList();
        return StringUtils.capitalize(String.join("; ", names.subList(0, Math.min(MOST_NAMED, names.size())))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : ""));
    }

    private String name(Variant baseline, List<Integer> rounds) {
        List<String> parts = new ArrayList<>();
        if (!rounds.equals(rounds(run.trials(), baseline))) {
            boolean consecutive = rounds.size() > 2 && rounds.getLast() - rounds.getFirst() == rounds.size() - 1;
            parts.add((rounds.size() == 1 ? "round " : "rounds ")
                    + (consecutive
                            ? rounds.getFirst() + " to " + rounds.getLast()
                            : rounds.stream().map(String::valueOf).collect(joining(", "))));
        }
        if (baseline.levels().size() > 1) {
            parts.add("at "
                    + baseline.levels().stream()
                            .skip(1)
                            .map(Variant.Level::label)
                            .collect(joining(", ")));
        }
        return parts.isEmpty() ? "some trials" : String.join(" ", parts);
    }

    private List<Integer> rounds(List<Trial> trials, Variant baseline) {
        return trials.stream()
                .filter(trial -> block(trial).equals(baseline.name()))
                .map(Trial::round)
                .distinct()
                .sorted()
                .toList();
    }
}

package dev.benchbook.diagnostic;

import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Trial;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Server settings that were asked for, and that do nothing. */
final class IdleSettings {
    /** Settings that do nothing while another one is off. */
    private static final Map<String, String> PREREQUISITES = Map.of(
            "jit_.*", "jit",
            "autovacuum_.*", "autovacuum",
            "autovacuum", "track_counts",
            "wal_sync_method|commit_delay|commit_siblings", "fsync",
            "huge_page_size", "huge_pages",
            "archive_(command|library)", "archive_mode",
            "geqo_.*", "geqo");

    private IdleSettings() {}

    /** A note for each that the variant has. */
    static List<Diagnostic> of(List<Trial> trials) {
        return trials.stream()
                .filter(trial -> trial.failure() == null)
                .limit(1)
                .flatMap(trial -> trial.conditions().evidence().stream()
                        .map(Evidence::subject)
                        .distinct()
                        .filter(name -> name.equals("jit") || !isOff(name, trial))
                        .flatMap(name -> why(name, trial).stream()))
                .distinct()
                .map(Diagnostic.of(Concern.IDLE_SETTING)::with)
                .toList();
    }

    /** Invalid, if all that the two differ in does nothing in either. The comparison then says nothing of it. */
    static Optional<Diagnostic> between(VariantPair pair) {
        List<Optional<String>> reasons = pair.both()
                .flatMap(side -> side.treatments().stream())
                .map(TreatmentSpec::subject)
                .filter(pair::differIn)
                .map(name -> why(name, pair.trials(pair.other()).getFirst())
                        .flatMap(_ -> why(name, pair.trials(pair.variant()).getFirst())))
                .toList();
        return reasons.stream()
                .filter(_ -> reasons.stream().allMatch(Optional::isPresent)
                        && pair.variant().workload().equals(pair.other().workload()))
                .flatMap(Optional::stream)
                .findFirst()
                .map(sentence ->
                        Diagnostic.of(Concern.IDLE_SETTING).with(sentence).invalid());
    }

    private static Optional<String> why(String name, Trial trial) {
        if (name.matches("jit(_.*)?")
                && "missing".equals(trial.conditions().settings().get("jit compiler"))) {
            return Optional.of("This build has no JIT, so it runs the same whatever its jit settings are.");
        }
        return PREREQUISITES.entrySet().stream()
                .filter(rule -> name.matches(rule.getKey()) && isOff(rule.getValue(), trial))
                .map(rule -> name + " has no effect while " + rule.getValue() + " is off.")
                .findFirst();
    }

    /** A trial may list only the settings that are not at their defaults. */
    private static boolean isOff(String name, Trial trial) {
        return trial.conditions()
                .settings()
                .getOrDefault(name, name.equals("archive_mode") ? "off" : "")
                .equals("off");
    }
}

package dev.benchbook.diagnostic;

import dev.benchbook.model.SettingRules;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Trial;
import java.util.List;
import java.util.Optional;

/** Server settings that were asked for, and that do nothing. */
final class IdleSettings {

    private IdleSettings() {}

    /** A note for each that the variant has. */
    static List<Diagnostic> of(SettingRules rules, List<Trial> trials) {
        return trials.stream()
                .filter(trial -> trial.failure() == null)
                .limit(1)
                .flatMap(trial -> trial.conditions().evidence().stream()
                        .map(Evidence::subject)
                        .distinct()
                        .filter(name ->
                                rules.isMeantToAct(name, trial.conditions().settings()))
                        .flatMap(name -> rules.whyIdle(name, trial.conditions().settings()).stream()))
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
                .map(name -> why(name, pair, pair.other()).flatMap(_ -> why(name, pair, pair.variant())))
                .toList();
        return reasons.stream()
                .filter(_ -> reasons.stream().allMatch(Optional::isPresent)
                        && pair.variant().workload().equals(pair.other().workload()))
                .flatMap(Optional::stream)
                .findFirst()
                .map(sentence ->
                        Diagnostic.of(Concern.IDLE_SETTING).with(sentence).invalid());
    }

    private static Optional<String> why(String name, VariantPair pair, Variant side) {
        return pair.run()
                .definition()
                .settingRules()
                .whyIdle(name, pair.trials(side).getFirst().conditions().settings());
    }
}

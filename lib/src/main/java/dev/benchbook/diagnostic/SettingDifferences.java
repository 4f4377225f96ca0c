package dev.benchbook.diagnostic;

import dev.benchbook.model.SettingRules;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Internal. The settings in which a variant's server differs from its baseline's, although the experiment did not request it. */
public final class SettingDifferences {

    private static final int MAX_NAMED = 6;

    private SettingDifferences() {}

    /** A value is absent where the build has no such setting. */
    public record Difference(
            Variant variant,
            String setting,
            @Nullable String own,
            @Nullable String baseline) {}

    private static List<Difference> of(Run run, Variant variant, Variant other) {
        Optional<Trial> variantTrial = firstTrialWithSettings(run, variant.name());
        Optional<Trial> baselineTrial = firstTrialWithSettings(run, other.name());
        if (variantTrial.isEmpty() || baselineTrial.isEmpty()) {
            return List.of();
        }
        Map<String, String> own = variantTrial.get().conditions().settings();
        Map<String, String> baseline = baselineTrial.get().conditions().settings();
        String absent = Objects.equals(
                        run.header().builds().get(variant.name()),
                        run.header().builds().get(other.name()))
                ? "its default"
                : null;
        SettingRules rules = run.definition().settingRules();
        SortedSet<String> names = new TreeSet<>(own.keySet());
        names.addAll(baseline.keySet());
        names.removeAll(asked(rules, variant, variantTrial.get()));
        names.removeAll(asked(rules, other, baselineTrial.get()));
        return names.stream()
                .filter(name -> !rules.isDerived(name) && !Objects.equals(own.get(name), baseline.get(name)))
                .map(name -> new Difference(
                        variant,
                        name,
                        own.containsKey(name) ? own.get(name) : absent,
                        baseline.containsKey(name) ? baseline.get(name) : absent))
                .toList();
    }

    private static Optional<Trial> firstTrialWithSettings(Run run, String variant) {
        return run.trials().stream()
                .filter(trial -> trial.variant().equals(variant)
                        && !trial.conditions().settings().isEmpty())
                .findFirst();
    }

    /** The requested settings, found through their evidence. */
    private static Set<String> asked(SettingRules rules, Variant variant, Trial trial) {
        Set<String> asked = new HashSet<>();
        trial.conditions().evidence().stream()
                .filter(evidence -> !rules.isImplied(evidence.subject(), evidence.expected()))
                .map(Evidence::subject)
                .forEach(name -> asked.addAll(rules.decidedBy(name)));
        for (TreatmentSpec treatment : variant.treatments()) {
            asked.add(treatment.subject());
            asked.addAll(treatment.settings());
        }
        return asked;
    }

    static Optional<Diagnostic> between(VariantPair pair) {
        List<Difference> all = of(pair.run(), pair.variant(), pair.other());
        List<String> named = all.stream()
                .filter(one -> one.own() != null && one.baseline() != null)
                .sorted(Comparator.comparing(
                        one -> !pair.run().definition().settingRules().isWeighty(one.setting())))
                .limit(MAX_NAMED)
                .map(one -> one.setting() + " (" + one.own() + " against " + one.baseline() + ")")
                .toList();
        int more = all.size() - named.size();
        return all.isEmpty()
                ? Optional.empty()
                : Optional.of(Diagnostic.of(Concern.OTHER_SETTINGS)
                        .with(pair.otherName() + " in " + String.join(", ", named)
                                + (more == 0
                                        ? ""
                                        : (named.isEmpty() ? "" : ", and in ") + more
                                                + (more == 1 ? " setting" : " settings")
                                                + " that differences() lists")));
    }

    /** Those of every variant from its baseline. */
    public static List<Difference> all(Run run) {
        return run.definition().variants().stream()
                .flatMap(variant -> of(run, variant, run.definition().variant(variant.block())).stream())
                .toList();
    }
}

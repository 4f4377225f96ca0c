package dev.benchbook.report;

import static java.util.Objects.requireNonNull;

import dev.benchbook.display.TextTable;
import dev.benchbook.model.SettingRules;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A run's evidence in brief: what sets its variants apart, and whatever did not hold. The rest is in {@code evidence()}. */
final class EvidenceTable {
    private static final Set<String> ALWAYS_SHOWN =
            Set.of("pages", "buffer descriptors", "page cache", "shared buffers", "source");

    private final List<List<String>> held = new ArrayList<>();
    private final List<List<String>> failed = new ArrayList<>();
    private final Map<String, Set<String>> claimedBy = new HashMap<>();
    private final long variants;
    private final SettingRules rules;

    EvidenceTable(Run run) {
        rules = run.definition().settingRules();
        run.trials()
                .forEach(trial -> trial.conditions()
                        .evidence()
                        .forEach(evidence -> claimedBy
                                .computeIfAbsent(claim(evidence), _ -> new HashSet<>())
                                .add(trial.variant())));
        variants = run.trials().stream().map(Trial::variant).distinct().count();
        for (String name : run.definition().variants().stream()
                .map(Variant::suite)
                .distinct()
                .toList()) {
            run.definition().variants().stream()
                    .filter(variant -> variant.suite().equals(name))
                    .flatMap(variant -> run.trialsOf(variant.name()).stream())
                    .flatMap(trial -> trial.conditions().evidence().stream())
                    .collect(Collectors.groupingBy(EvidenceTable::claim, LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .forEach(checks -> add(name, checks));
        }
        addUntreated(run);
    }

    /** What a baseline had of the settings that only its variants ask for. */
    private void addUntreated(Run run) {
        List<String> asked = held.stream().map(row -> row.get(1)).distinct().toList();
        held.addAll(
                0,
                run.definition().variants().stream()
                        .filter(variant -> variant.reference() == null)
                        .flatMap(baseline -> run.trialsOf(baseline.name()).stream()
                                .limit(1)
                                .flatMap(trial -> asked.stream()
                                        .filter(trial.conditions().settings()::containsKey)
                                        .filter(name -> trial.conditions().evidence().stream()
                                                .noneMatch(
                                                        check -> check.subject().equals(name)))
                                        .map(name -> List.of(
                                                baseline.suite(),
                                                name,
                                                "left as it is",
                                                requireNonNull(trial.conditions()
                                                        .settings()
                                                        .get(name)),
                                                ""))))
                        .distinct()
                        .toList());
    }

    private static String claim(Evidence evidence) {
        return evidence.subject() + "=" + evidence.expected();
    }

    private void add(String variant, List<Evidence> checks) {
        Evidence shown =
                checks.stream().filter(check -> !check.holds()).findFirst().orElse(checks.getLast());
        boolean telling = requireNonNull(claimedBy.get(claim(shown))).size() < variants
                && !rules.isShownOtherwise(shown.subject())
                && !rules.isImplied(shown.subject(), shown.expected());
        if (!shown.holds() || telling || ALWAYS_SHOWN.contains(shown.subject())) {
            (shown.holds() ? held : failed)
                    .add(List.of(
                            variant,
                            shown.subject()
                                    .replaceFirst(
                                            "^/.*/(?!(shmem_)?enabled$)", ""), // a whole path would squeeze the table
                            shown.expected().replaceFirst("^(commit \\p{XDigit}{10})\\p{XDigit}+", "$1"),
                            shown.found(),
                            (shown.holds() ? "✓ " : "✗ ")
                                    + checks.stream().filter(Evidence::holds).count() + " of " + checks.size()));
        }
    }

    TextTable held() {
        return table(held);
    }

    TextTable failed() {
        return table(failed);
    }

    private static TextTable table(List<List<String>> rows) {
        return TextTable.of("", List.of("Variant", "what was checked", "should be", "was", "checks passed"), rows);
    }
}

package dev.benchbook.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Template;
import dev.benchbook.display.TextTable;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Evidence;
import dev.benchbook.model.Fact;
import dev.benchbook.model.QuerySpec;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Run;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.ServerBuild;
import dev.benchbook.model.ServerSpec;
import dev.benchbook.model.Trial;
import dev.benchbook.model.Units;
import dev.benchbook.model.Variant;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.stats.Estimate;
import dev.benchbook.store.EmbeddedRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run as a reader wants it: verdicts, chart, evidence, machine. */
final class RunSummary {
    private static final int MOST_OPEN_ROWS = 10;

    private RunSummary() {}

    static List<Bundle> of(Run run) {
        List<Bundle> bundles = new ArrayList<>(List.of(top(run)));
        queries(run).forEach(table -> bundles.addAll(table.render()));
        if (run.trials().stream().anyMatch(trial -> trial.failure() == null)) {
            bundles.addAll(new RunCharts(run).overview(null, false).render());
        }
        List<TextTable> tables = tables(run).stream().skip(queries(run).size()).toList();
        List<TextTable> open = tables.stream()
                .filter(table -> table.rows().size() <= MOST_OPEN_ROWS)
                .toList();
        TextTable machine = TextTable.of(Stream.concat(
                        run.header().machine().stream(),
                        Stream.of(new Fact(
                                "Benchbook",
                                run.header().benchbook() + ", run "
                                        + run.header().id() + ", seed "
                                        + run.header().seed(),
                                false)))
                .toList());
        String where = run.header().machine().stream()
                .filter(fact -> Set.of("Processor", "Memory", "System").contains(fact.name()))
                .map(Fact::value)
                .collect(joining(", "));
        List<Map<String, String>> folded = Stream.concat(
                        tables.stream()
                                .filter(table -> !open.contains(table))
                                .map(table -> Map.of(
                                        "summary",
                                        table.header().getFirst().equals("Variant")
                                                ? "Each variant's figures"
                                                : "Evidence: "
                                                        + (table.text().contains("✗")
                                                                ? "some checks failed"
                                                                : "every check held"),
                                        "html",
                                        table.html())),
                        Stream.concat(
                                Stream.of(new QueryPlans(run))
                                        .filter(plans -> !plans.isEmpty())
                                        .map(plans -> Map.of("summary", "Plans", "html", plans.html())),
                                Stream.of(Map.of("summary", "Machine: " + where, "html", machine.html()))))
                .toList();
        bundles.add(new Bundle(
                Map.of(
                        "text/html",
                        Template.fill(
                                "details",
                                Map.of(
                                        "open",
                                        open.stream().map(TextTable::html).toList(),
                                        "folded",
                                        folded)),
                        "text/plain",
                        Stream.concat(tables.stream(), Stream.of(machine))
                                .map(TextTable::text)
                                .collect(joining("\n\n")),
                        EmbeddedRun.MEDIA_TYPE,
                        EmbeddedRun.pack(run)),
                Map.of()));
        return bundles;
    }

    /** Empty unless the run compares queries. */
    static List<TextTable> queries(Run run) {
        return QueryTables.applyTo(run) ? new QueryTables(run).compact() : List.of();
    }

    static List<TextTable> tables(Run run) {
        List<TextTable> queries = queries(run);
        return Stream.concat(queries.isEmpty() ? Stream.of(figures(run)) : queries.stream(), Stream.of(evidence(run)))
                .filter(table -> !table.rows().isEmpty())
                .toList();
    }

    static Bundle top(Run run) {
        List<String> notes = new ArrayList<>(run.status().notes());
        Optional.ofNullable(run.definition().server())
                .flatMap(ServerSpec::describeLeftOut)
                .ifPresent(notes::add);
        run.status().notRun().forEach((name, reason) -> {
            if (run.definition().variants().stream()
                    .noneMatch(variant -> variant.reference() != null
                            && variant.block()
                                    .equals(run.definition().variant(name).block()))) {
                notes.add(name + " was not run. " + reason);
            }
        });
        return verdicts(
                QueryTables.applyTo(run) ? new QueryTables(run).headlines() : new Comparisons(run).all(),
                String.join(
                        " ",
                        Stream.concat(Stream.of(design(run)), notes.stream()).toList()),
                warnings(run));
    }

    static List<String> warnings(Run run) {
        return Stream.concat(
                        WarningText.merged(
                                Diagnostics.current(run, run.definition().variants()))
                                .stream(),
                        RunTables.unavailable(run).stream())
                .toList();
    }

    static Bundle verdicts(List<Comparison> comparisons, String context, List<String> warnings) {
        List<Map<String, String>> lines = comparisons.stream()
                .map(comparison -> Map.of(
                        "text",
                        comparison.sentence() + (comparison.verdict() == Verdict.NOT_RUN ? "" : "."),
                        "font",
                        comparison.verdict() == Verdict.NOT_RUN || comparisons.size() > 4
                                ? ""
                                : "font-size:1.25em;font-weight:bold;",
                        "colour",
                        switch (comparison.verdict()) {
                            case FASTER -> comparison.differsInWork() ? "#E69F00" : "#009E73";
                            case SLOWER -> "#D55E00";
                            case EQUIVALENT -> "#0072B2";
                            case INCONCLUSIVE, NOT_RUN -> "#999999";
                        }))
                .toList();
        return Bundle.html(
                Template.fill("verdicts", Map.of("verdicts", lines, "context", context, "warnings", warnings)),
                Stream.of(
                                lines.stream().map(line -> line.get("text")),
                                Stream.of(context),
                                warnings.stream().map(warning -> "Warning: " + warning))
                        .flatMap(part -> part)
                        .filter(line -> line != null && !line.isEmpty())
                        .collect(joining("\n")));
    }

    private static String design(Run run) {
        Definition definition = run.definition();
        Schedule schedule = definition.schedule();
        Variant first = definition.variants().getFirst();
        long compared = new Comparisons(run)
                .all().stream()
                        .filter(comparison -> comparison.verdict() != Verdict.NOT_RUN)
                        .count();
        List<Variant> suite = definition.suite(first.suite());
        boolean oneWorkload =
                definition.variants().stream().map(Variant::workload).distinct().count() == Math.max(1, suite.size());
        WorkloadSpec workload = first.workload() instanceof QuerySpec one
                ? one.withQueries(suite.stream()
                        .flatMap(variant -> ((QuerySpec) variant.workload()).queries().stream())
                        .toList())
                : first.workload();
        boolean oneBaseline =
                definition.variants().stream().map(Variant::block).distinct().count() == Math.max(1, suite.size());
        int rounds = run.rounds();

        return "Baseline: "
                + (oneBaseline ? first.suite() : first.levels().getFirst().label() + ", at the same levels")
                + ". Workload: "
                + workload.describe() + (oneWorkload ? "" : " (it varies)")
                + run.header().builds().values().stream()
                        .map(ServerBuild::version)
                        .distinct()
                        .sorted()
                        .map(version -> ", " + version)
                        .collect(joining())
                + ". " + rounds + (rounds == 1 ? " round" : " rounds")
                + (workload.fixedWork() || workload instanceof QuerySpec
                        ? ""
                        : " of " + Units.time(schedule.measure()) + " a variant")
                + ". "
                + new MethodText(run).sentences()
                + (definition.variants().stream().allMatch(variant -> LayoutWarning.wasDrawn(run, variant))
                        ? " Each round had a new code layout."
                        : "")
                + (compared > 1
                        ? " The intervals are widened to hold for all " + compared + " comparisons at once."
                        : "")
                + stopping(run);
    }

    /** How the number of rounds came about, unless it was given. */
    private static String stopping(Run run) {
        Run.Extension extension = run.status().extension();
        if (extension != null) {
            return " It was extended after round " + extension.from()
                    + ", and the intervals hold however often that is done.";
        }
        Duration budget = run.definition().schedule().order().budget();
        if (budget != null) {
            String ending = requireNonNullElse(run.status().ending(), Run.Status.ALL_ROUNDS);
            return " The time budget was " + Units.time(budget) + "."
                    + (Set.of(Run.Status.ALL_ROUNDS, Run.Status.TIME_USED).contains(ending) ? "" : " " + ending);
        }
        return run.sequential()
                ? " The intervals allow for stopping early. "
                        + requireNonNullElse(run.status().ending(), "")
                : "";
    }

    private static TextTable figures(Run run) {
        Comparisons comparisons = new Comparisons(run);
        Readings.Metric metric = comparisons.metric(null);
        List<List<String>> rows = new ArrayList<>();
        for (Variant variant : run.definition().variants()) {
            double[] values = Comparisons.array(comparisons.byRound(variant.name(), metric.name()));
            Estimate level = Estimate.of(Arrays.stream(values).map(Compare::log).toArray());
            if (values.length > 0) {
                rows.add(List.of(
                        variant.name(),
                        Integer.toString(values.length),
                        Units.figure(Math.exp(level.mean())),
                        !level.hasInterval()
                                ? "unknown"
                                : Units.figure(Math.exp(level.mean() - level.radius(0.05))) + " to "
                                        + Units.figure(Math.exp(level.mean() + level.radius(0.05)))));
            }
        }
        return new TextTable(
                "",
                List.of("Variant", "trials", metric.unit(), "95% interval of this variant alone"),
                List.of(false, true, true, true),
                rows,
                "");
    }

    /** What sets variants apart, and whatever did not hold. The rest is in {@code evidence()}. */
    private static TextTable evidence(Run run) {
        Function<Evidence, String> claim = evidence -> evidence.subject() + "=" + evidence.expected();
        Map<String, Set<String>> claimedBy = new HashMap<>();
        run.trials()
                .forEach(trial -> trial.conditions()
                        .evidence()
                        .forEach(evidence -> claimedBy
                                .computeIfAbsent(claim.apply(evidence), _ -> new HashSet<>())
                                .add(trial.variant())));
        long variants = run.trials().stream().map(Trial::variant).distinct().count();
        List<List<String>> rows = new ArrayList<>();
        for (String name : run.definition().variants().stream()
                .map(Variant::suite)
                .distinct()
                .toList()) {
            run.definition().variants().stream()
                    .filter(variant -> variant.suite().equals(name))
                    .flatMap(variant -> run.trialsOf(variant.name()).stream())
                    .flatMap(trial -> trial.conditions().evidence().stream())
                    .collect(Collectors.groupingBy(claim, LinkedHashMap::new, Collectors.toList()))
                    .forEach((key, checks) -> {
                        long held = checks.stream().filter(Evidence::holds).count();
                        Evidence shown = checks.stream()
                                .filter(check -> !check.holds())
                                .findFirst()
                                .orElse(checks.getLast());
                        boolean telling = requireNonNull(claimedBy.get(key)).size() < variants
                                && !shown.subject().matches("huge_pages|benchbook\\..*")
                                && !shown.expected().endsWith("benchbook.so");
                        if (held < checks.size()
                                || telling
                                || Set.of("pages", "buffer descriptors", "page cache", "shared buffers", "source")
                                        .contains(shown.subject())) {
                            rows.add(List.of(
                                    name,
                                    shown.subject()
                                            .replaceFirst(
                                                    "^/.*/(?!enabled$)", ""), // a whole path would squeeze the table
                                    shown.expected().replaceFirst("^(commit \\p{XDigit}{10})\\p{XDigit}+", "$1"),
                                    shown.found(),
                                    (held == checks.size() ? "✓ " : "✗ ") + held + " of " + checks.size()));
                        }
                    });
        }
        return TextTable.of("", List.of("Evidence for", "about", "asked for", "found", "checks that held"), rows);
    }
}

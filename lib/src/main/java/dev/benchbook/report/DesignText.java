package dev.benchbook.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.diagnostic.LayoutWarning;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.model.Definition;
import dev.benchbook.model.SystemSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.ServerBuild;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.model.workload.QuerySpec;
import dev.benchbook.model.workload.RecoverySpec;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Internal. The paragraph under a result's headlines: what was compared with what, and how. */
public final class DesignText {
    private DesignText() {}

    static String of(Run run) {
        Definition definition = run.definition();
        Variant first = definition.variants().getFirst();
        long compared = new Comparisons(run)
                .all().stream()
                        .filter(comparison -> comparison.verdict() != Verdict.NOT_RUN)
                        .count();
        boolean oneBaseline =
                definition.variants().stream().map(Variant::block).distinct().count()
                        == Math.max(1, definition.suite(first.suite()).size());
        return "Baseline: "
                + (oneBaseline ? first.suite() : first.levels().getFirst().label() + ", at the same levels")
                + ". Workload: " + workload(run)
                + run.header().builds().values().stream()
                        .map(ServerBuild::version)
                        .distinct()
                        .sorted()
                        .map(version -> ", " + version)
                        .collect(joining())
                + Optional.ofNullable(definition.system())
                        .flatMap(SystemSpec::describe)
                        .map(", on "::concat)
                        .orElse("")
                + ". " + rounds(run) + ". "
                + briefMethod(run).orElseGet(new MethodText(run)::sentences)
                + (definition.variants().stream().allMatch(variant -> LayoutWarning.wasDrawn(run, variant))
                        ? " Each round had a new code layout."
                        : "")
                + (compared > 1
                        ? " The intervals hold for " + (compared == 2 ? "both" : "all " + compared)
                                + " comparisons at once."
                        : "")
                + stopping(run);
    }

    /**
     * Present where the reasons are left to the details: few readers ask why slices have their length, and in a sweep or a suite, which
     * level had which method can fill a paragraph.
     */
    static Optional<String> briefMethod(Run run) {
        List<String> names =
                run.definition().variants().stream().map(Variant::name).toList();
        MethodText text = new MethodText(run);
        return (SweepSummary.appliesTo(run) || SuiteTables.applyTo(run))
                        && run.methodsOf(names).size() > 1
                ? Optional.of("Measured in " + text.label(names) + ", depending on the levels.")
                : text.turns();
    }

    public static String workload(Run run) {
        List<Variant> variants = run.definition().variants();
        List<Variant> suite = run.definition().suite(variants.getFirst().suite());
        if (suite.size() > 1 && variants.getFirst().workload() instanceof JmhSpec) {
            return suite.size() + " benchmarks by JMH";
        }
        WorkloadSpec workload = variants.getFirst().workload() instanceof QuerySpec one
                ? one.withQueries(suite.stream()
                        .flatMap(variant -> ((QuerySpec) variant.workload()).queries().stream())
                        .toList())
                : variants.getFirst().workload();
        boolean oneWorkload =
                variants.stream().map(Variant::workload).distinct().count() == Math.max(1, suite.size());
        return workload.describe() + (oneWorkload ? "" : " (in the first variant)");
    }

    /** Such as "8 rounds of 4 s a variant". */
    public static String rounds(Run run) {
        return Units.count(run.rounds(), "round")
                + switch (run.definition().variants().getFirst().workload()) {
                    case QuerySpec _, RecoverySpec _ -> "";
                    case Transactions load
                    when load.fixedWork() ->
                        " of " + Units.count(load.pgbench().transactions(), "transaction") + " a client";
                    default -> " of " + Units.time(run.definition().schedule().measure()) + " a variant";
                };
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
            int fewest = run.definition().schedule().order().guaranteed();
            return " The time budget was " + Units.time(budget)
                    + (fewest != run.rounds() ? "." : ", or " + Units.count(fewest, "round") + " if they take longer.")
                    + (run.status().ending() == null || run.status().ranItsCourse()
                            ? ""
                            : " " + run.status().ending());
        }
        return run.sequential()
                ? " The intervals allow for stopping early. "
                        + requireNonNullElse(run.status().ending(), "")
                : "";
    }
}

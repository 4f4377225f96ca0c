package dev.benchbook.diagnostic;

import static java.util.stream.Collectors.joining;

import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.Warning;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.stats.Estimate;
import dev.benchbook.stats.Trend;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What sets two variants apart besides their treatments. Every comparison of two variants goes through these checks.
 *
 * @param effect the size of their difference in this metric, as one of logarithms
 */
record PairChecks(VariantPair pair, String metric, double effect) {
    private static final double SMALLEST_STEAL_GAP = 0.05;

    /** Stolen time costs a server more than itself, as it also holds up those who wait for a lock or a reply. */
    private static final double STEAL_AMPLIFICATION = 4;

    /** The most by which the methods' absolute figures are allowed to differ. */
    private static final double METHOD_GAP = 0.1;

    private static final double FEWEST_FAULTS_A_SECOND = 1000;

    /** Metrics that do not depend on how fast the machine is. */
    private static final Set<String> UNTIMED = Set.of(
            "max_rss", "page_tables", "wal", "allocated", "rows", "mapped", "page_size", "buffer_hits", "minor_faults");

    List<Diagnostic> all() {
        if (pair.both().anyMatch(side -> pair.trials(side).isEmpty())) {
            return List.of();
        }
        Stream<Optional<Diagnostic>> ofTiming = UNTIMED.contains(metric)
                ? Stream.empty()
                : Stream.of(unequalNoise(), unequalTrends(), firstTouch(), unevenWrites());
        Stream<Diagnostic> ofVariant = Stream.concat(
                        Stream.of(
                                new OutputDifferences(pair).find(),
                                IdleSettings.between(pair),
                                SettingDifferences.between(pair),
                                LayoutWarning.between(pair)),
                        ofTiming)
                .flatMap(Optional::stream)
                .map(found -> found.about(pair.variant().name()));
        Stream<Diagnostic> ofEither = Stream.of(
                        failedAlone(pair),
                        failedAlone(pair.reversed()),
                        assertions(),
                        mixedMethods().filter(_ -> !UNTIMED.contains(metric)))
                .flatMap(Optional::stream);
        return Stream.concat(ofVariant, ofEither).toList();
    }

    /** A trial may fail because it is slow, so dropping it favours its side. */
    private static Optional<Diagnostic> failedAlone(VariantPair sides) {
        Set<Integer> counted =
                sides.trials(sides.other()).stream().map(Trial::round).collect(Collectors.toSet());
        List<Trial> own = sides.run().trialsOf(sides.variant().name());
        long alone = own.stream()
                .filter(trial -> trial.failure() != null && counted.contains(trial.round()))
                .count();
        return Optional.of(Diagnostic.of(Concern.FAILED_ON_ONE_SIDE, (double) alone, own.size())
                        .with(sides.otherName())
                        .about(sides.variant().name())
                        .invalid())
                .filter(_ -> alone > 0);
    }

    private Optional<Diagnostic> assertions() {
        List<Variant> with = pair.both()
                .filter(side -> Diagnostics.hasAssertions(pair.run(), side))
                .toList();
        return with.stream()
                .filter(_ -> with.size() == 1)
                .map(side ->
                        Diagnostic.of(Concern.ASSERTIONS).about(side.name()).invalid())
                .findFirst();
    }

    private boolean sliced() {
        return pair.both()
                .flatMap(side -> pair.trials(side).stream())
                .allMatch(trial -> trial.method().sliced());
    }

    /** Slices share the machine's noise, and their figure for it comes from a small sample. */
    private Optional<Diagnostic> unequalNoise() {
        double own = pair.mean(pair.variant(), "cpu_steal");
        double theirs = pair.mean(pair.other(), "cpu_steal");
        double gap = Math.abs(Math.log((100 - own) / (100 - theirs)));
        return Optional.of(Diagnostic.of(Concern.UNEQUAL_NOISE, own, theirs).invalid())
                .filter(_ -> !sliced() && gap >= SMALLEST_STEAL_GAP && effect < STEAL_AMPLIFICATION * gap);
    }

    private Map<Integer, Trend> trends(Variant side) {
        return new Trends(pair.run().definition().schedule(), pair.trials(side)).withinTrials();
    }

    /** A trend that both share cancels. One that they do not share matters if it is as large as the effect. */
    private Optional<Diagnostic> unequalTrends() {
        Map<Integer, Trend> own = trends(pair.variant());
        Map<Integer, Trend> theirs = trends(pair.other());
        own.keySet().retainAll(theirs.keySet());
        theirs.keySet().retainAll(own.keySet());
        double[] ownRises = own.values().stream().mapToDouble(Trend::size).toArray();
        double[] theirRises = theirs.values().stream().mapToDouble(Trend::size).toArray();
        Estimate gap = Estimate.of(IntStream.range(0, ownRises.length)
                .mapToDouble(i -> ownRises[i] - theirRises[i])
                .toArray());
        return Optional.of(Diagnostic.of(
                                Concern.UNEQUAL_TRENDS,
                                100 * Math.expm1(Estimate.of(ownRises).mean()),
                                100 * Math.expm1(Estimate.of(theirRises).mean()))
                        .with("that of " + pair.otherName())
                        .invalid())
                .filter(_ -> Math.abs(gap.mean()) > Math.max(Trends.SMALLEST, effect) && gap.pValue() < Trends.ALPHA);
    }

    /** Where backends were not premapped, their first faults are part of the gain from huge pages. */
    private Optional<Diagnostic> firstTouch() {
        double gap = Math.abs(pair.mean(pair.variant(), "minor_faults") - pair.mean(pair.other(), "minor_faults"));
        return Optional.of(Diagnostic.of(Concern.FIRST_TOUCH, gap).invalid())
                .filter(_ -> pair.differIn("huge pages")
                        && gap > FEWEST_FAULTS_A_SECOND
                        && pair.both().anyMatch(this::tookFirstFaults));
    }

    /** pgbench and other tools connect anew to measure, so no warm-up reaches their backends. */
    private boolean tookFirstFaults(Variant side) {
        boolean newBackends =
                switch (side.workload()) {
                    case Transactions load ->
                        load.driver() == Transactions.Driver.PGBENCH
                                && !load.pgbench().reconnect();
                    case ProgramSpec program -> !program.output().metrics().isEmpty();
                    default -> false;
                };
        boolean premappedInFormat2 = side.treatments().stream()
                .anyMatch(treatment -> treatment.subject().equals("benchbook.premap"));
        List<Trial> trials = pair.trials(side);
        long affected = trials.stream()
                .filter(trial -> newBackends
                        ? !premappedInFormat2 && !trial.conditions().drawn().containsKey(Trial.PREMAPPED)
                        : trial.readings().warnings().stream()
                                .anyMatch(warning -> warning.kind().equals(Warning.FIRST_TOUCH)))
                .count();
        return 2 * affected > trials.size();
    }

    /** The pilot keeps such a pair from being sliced, unless a length was asked for. */
    private Optional<Diagnostic> unevenWrites() {
        double own = pair.mean(pair.variant(), "wal");
        double theirs = pair.mean(pair.other(), "wal");
        return Optional.of(Diagnostic.of(Concern.UNEVEN_WRITES, own, theirs)
                        .with(pair.otherName())
                        .invalid())
                .filter(_ -> pair.run().definition().schedule().slicing().slice() != null
                        && Math.max(own, theirs) > 1.5 * Math.min(own, theirs)
                        && sliced()
                        && pair.both().anyMatch(side -> pair.mean(side, "disk_written") > 1));
    }

    /** Within a block all variants have one method, but a pair may span blocks. */
    private Optional<Diagnostic> mixedMethods() {
        List<String> methods =
                pair.run().methodsOf(pair.both().map(Variant::name).toList());
        return Optional.of(Diagnostic.of(Concern.MIXED_METHODS)
                        .with(methods.stream().sorted().collect(joining(" and ")))
                        .as(effect < METHOD_GAP ? Diagnostic.Severity.INVALID : Diagnostic.Severity.NOTE))
                .filter(_ -> methods.size() > 1
                        && !pair.variant().block().equals(pair.other().block()));
    }
}

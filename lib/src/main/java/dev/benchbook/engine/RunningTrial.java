package dev.benchbook.engine;

import static java.util.Objects.requireNonNull;

import dev.benchbook.engine.slice.Participant;
import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Journal;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.probe.Probe;
import dev.benchbook.probe.ProbeKind;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.source.SourceBuild;
import dev.benchbook.system.Companion;
import dev.benchbook.system.HostChanges;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.PageCounts;
import dev.benchbook.system.preload.NativeEvidence;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One trial from restore to stop: its instance, its load and probes, and what has been read so far. */
final class RunningTrial {
    final ResolvedVariant variant;
    final Instance instance;
    final VariantClock clock;
    final List<Probe> probes = new ArrayList<>();

    private final ResolvedExperiment experiment;
    private final TrialLifecycle.Group group;
    private final Journal journal;
    private final Instant started = Instant.now();

    private final Set<Evidence> evidence = new LinkedHashSet<>();
    private List<Companion> companions = List.of();
    private Optional<PageCounts> pageCounts = Optional.empty();
    private Readings readings = Readings.NONE;
    private @Nullable Load load;
    private @Nullable String failure;
    private boolean stopped;

    private RunningTrial(
            ResolvedExperiment experiment,
            ResolvedVariant variant,
            TrialLifecycle.Group group,
            Journal journal,
            Instance instance) {
        this.experiment = experiment;
        this.variant = variant;
        this.group = group;
        this.journal = journal;
        this.instance = instance;
        clock = new VariantClock(experiment.context.clock());
    }

    static RunningTrial restore(
            ResolvedExperiment experiment, ResolvedVariant variant, TrialLifecycle.Group group, Journal journal) {
        Instance instance = group.isPilot()
                ? variant.system().restoreForPilot(journal, group.seed())
                : variant.system().restore(journal, group.seed());
        return new RunningTrial(experiment, variant, group, journal, instance);
    }

    boolean working() {
        return failure == null;
    }

    /** Empty if the system did not start. */
    Optional<Load> load() {
        return Optional.ofNullable(load);
    }

    void fail(BenchbookException cause) {
        if (failure == null) {
            failure = String.valueOf(cause.getMessage());
            failure = instance.diagnose().orElse(failure);
            failure += NativeEvidence.suspicion(variant.system().plan(), failure);
        }
    }

    /** Runs the step unless the trial has failed. An exception fails the trial, and the answer is then empty. */
    <T> Optional<T> ask(Supplier<T> step) {
        try {
            return working() ? Optional.of(step.get()) : Optional.empty();
        } catch (BenchbookException e) {
            fail(e);
            return Optional.empty();
        }
    }

    void attempt(Runnable step) {
        ask(() -> {
            step.run();
            return true;
        });
    }

    void settle() {
        instance.settle();
    }

    /** Changes the host and starts the system. Returns the reason if the machine refused what that needs. */
    Optional<String> start(Schedule schedule, Consumer<ProcessOwner.Lease> hostChanges) {
        try {
            new HostChanges(
                            variant.system().plan(),
                            variant.system().footprint().mapped() + promisedToOthers())
                    .apply(journal, hostChanges);
            pageCounts = PageCounts.begin(variant.system().plan());
            instance.start();
            NativeEvidence.requireReach(variant.system().plan(), instance::procFile);
            companions = instance.startCompanions(group.seed());
            boolean anyPinned = group.variants().stream()
                    .anyMatch(other -> other.system().plan().pinned());
            load = variant.driver()
                    .attach(
                            instance.capabilities(),
                            new LoadContext(
                                    experiment.definition,
                                    experiment.context.host(),
                                    journal,
                                    schedule,
                                    clock,
                                    group.seed(),
                                    anyPinned,
                                    group.isPilot()));
            if (group.isPilot()) {
                load.probes().stream().filter(Probe::leads).forEach(probes::add);
            } else {
                probes.addAll(load.probes());
                experiment.definition.probes().forEach(name -> probes.add(requested(name)));
                companions.forEach(companion -> probes.add(new CompanionProbe(companion)));
            }
        } catch (BenchbookException e) {
            fail(e);
            return e instanceof Unavailable ? Optional.ofNullable(failure) : Optional.empty();
        }
        return Optional.empty();
    }

    /** The bytes of its pool that look free but are not, as the programs that were started before it map them only while they run. */
    private long promisedToOthers() {
        return variant.hostChanges().pool().stream()
                .flatMapToLong(pool -> group.variants().stream()
                        .takeWhile(other -> !other.equals(variant))
                        .filter(other -> other.system().plan().memory().kind() == LaunchPlan.MemoryKind.MALLOC
                                && other.hostChanges().pool().equals(Optional.of(pool)))
                        .mapToLong(other -> other.system().footprint().mapped()))
                .sum();
    }

    private Probe requested(String name) {
        Optional<String> obstacle = experiment.probeObstacle(name, variant);
        return obstacle.isEmpty()
                ? ProbeKind.named(name).attach(instance, experiment.context.host(), journal, clock)
                : (_, _) ->
                        new Readings.Builder(name).unavailable(obstacle.get()).build();
    }

    boolean prewarmNext() {
        return ask(instance::prewarmNext).orElse(false);
    }

    boolean connectNext() {
        return ask(() -> requireNonNull(load).connectNext()).orElse(false);
    }

    /** Fails the trial unless all evidence holds. */
    void verify(Moment moment) {
        attempt(() -> {
            Stream.of(
                            variant.treatments().verify(variant.system().plan(), instance, moment),
                            instance.evidence(moment),
                            pageCounts.filter(_ -> moment == Moment.AFTER).map(PageCounts::evidence).stream()
                                    .toList(),
                            companions.stream()
                                    .flatMap(companion -> companion.evidence(moment).stream())
                                    .toList(),
                            requireNonNull(load).evidence(moment))
                    .flatMap(List::stream)
                    .forEach(found -> evidence.add(found.at(moment)));
            evidence.stream().filter(found -> !found.holds()).findFirst().ifPresent(found -> {
                throw new BenchbookException(found.refutation());
            });
        });
    }

    Participant participant() {
        return TrialParticipant.join(this, group.variants().size() > 1);
    }

    private Readings read(Load.Outcome outcome) {
        Readings all = outcome.readings().and(instance.report().readings());
        for (Probe probe : probes) {
            Readings more = probe.end(all, outcome.totals());
            all = probe.leads() ? more.and(all) : all.and(more);
        }
        return all;
    }

    /** Of so many measured seconds. */
    Participant.Sample sample(double seconds) {
        Load.Outcome outcome = requireNonNull(load).outcome(seconds);
        double logCost = experiment
                .definition
                .headlineAmong(read(outcome).metrics(), Readings.Metric::name)
                .map(metric -> Math.log(metric.value()) * (metric.higherIsBetter() ? -1 : 1))
                .orElse(Double.NaN);
        return new Participant.Sample(logCost, outcome.totals().transactions() / seconds);
    }

    /** Takes the readings of so many measured seconds, verifies again, and stops the system. */
    void finish(double seconds) {
        attempt(() -> readings = read(requireNonNull(load).outcome(seconds)));
        verify(Moment.AFTER);
        stop(working() && experiment.schedule().data().keptAfter(group.round()));
    }

    /** Later calls do nothing. */
    void stop(boolean keepData) {
        if (!stopped) {
            stopped = true;
            probes.forEach(Probe::close);
            load().ifPresent(Load::close);
            try {
                instance.stop(keepData);
            } catch (BenchbookException e) {
                if (!keepData) {
                    throw e;
                }
                failure = e.getMessage();
            }
        }
    }

    Trial result(TrialMethod method) {
        Instance.Report report = instance.report();
        Map<String, String> drawn = new TreeMap<>(report.drawn());
        Optional.ofNullable(variant.system().plan().source())
                .map(SourceBuild::layout)
                .ifPresent(drawn::putAll);
        String position = Integer.toString(group.position() + group.variants().indexOf(variant));
        drawn.putAll(Map.of("restore order", position, Trial.START_ORDER, position));
        return new Trial(
                group.round(),
                variant.name(),
                started,
                method,
                failure,
                new Trial.Conditions(drawn, report.settings(), List.copyOf(evidence)),
                readings);
    }
}

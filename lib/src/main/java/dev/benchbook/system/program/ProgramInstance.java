package dev.benchbook.system.program;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Require;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.host.Mapping;
import dev.benchbook.host.PageSample;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.Instance;
import dev.benchbook.system.PageEvidence;
import dev.benchbook.system.PageKind;
import dev.benchbook.system.PlannedPages;
import dev.benchbook.system.preload.AllocatorKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One trial of a program without a server. Its evidence is a snapshot from the first run and, if a slice ends while a later run has about as much
 * memory, one from that.
 */
final class ProgramInstance implements Instance, StartedProgram {

    private final ProgramSystem system;
    private final Journal journal;
    private final long seed;
    private @Nullable ProgramRunner runner;
    private @Nullable FirstRun first;
    private @Nullable MemoryInspector later;
    private List<Evidence> source = List.of();

    ProgramInstance(ProgramSystem system, Journal journal, long seed) {
        this.seed = seed;
        this.system = system;
        this.journal = journal;
    }

    @Override
    public ProgramRunner runner() {
        return requireNonNull(runner);
    }

    @Override
    public FirstRun first() {
        return requireNonNull(first);
    }

    @Override
    public void start() {
        runner = system.runner(seed, journal);
        try (SourceUse use = SourceUse.watch(system.plan().source())) {
            first = FirstRun.of(system.plan().host(), runner, system.spec);
            source = use.evidence(first.maps(), () -> runner().run(ProgramRunner.Request.TIMED, 1, () -> {}));
        }
        Require.that(
                first.memory().snapshot().isPresent(),
                "The program cannot be looked at in /proc: it is setuid, or very short where ptrace is not allowed. Give it more work, or run another.");
        if (lacksHugePages()) {
            throw new Unavailable("The program does not take huge pages: it had "
                    + PageEvidence.of(system.plan(), this).found() + ". " + whyNot());
        }
    }

    /** A small heap gets a transparent page only when its address happens to be aligned, and so not in every run. */
    private boolean lacksHugePages() {
        PlannedPages pages = new PlannedPages(system.plan());
        PageKind.Mode mode = pages.expected().mode();
        return mode != PageKind.Mode.OFF
                && ((mode == PageKind.Mode.TRANSPARENT && first().memory().isSmall())
                        || !PageEvidence.of(system.plan(), this).holds());
    }

    private String whyNot() {
        if (first().memory().isSmall()) {
            return "That is too little to fill them. Give it a larger input.";
        }
        Optional<AllocatorKind> kind = AllocatorKind.inProcess(procFile("maps"));
        if (kind.isPresent()) {
            return "They are asked of " + kind.get().title
                    + ". See that none of its options rules them out, and that the program does not map its memory itself.";
        }
        if (procFile("maps").matches("(?s).*/libc-2\\.\\d+\\.so.*")
                || !procFile("maps").contains("/libc.so.6")) {
            return "They are asked for through glibc's malloc, and it does not load glibc 2.35 or newer. Link it with that.";
        }
        return "They are asked for through glibc's malloc, from version 2.35, which gives none to other threads' small blocks: for those, give every variant Env.of(\"MALLOC_ARENA_MAX\", 1). A program that maps its memory itself, as JVMs and Python do, needs its own option.";
    }

    @Override
    public void watch() {
        if (!first().memory().isSmall()) {
            later = new MemoryInspector(
                    system.plan().host(), runner().group, first().memory().snapshotBytes() * 9 / 10);
        }
    }

    private ProcessSnapshot snapshot() {
        return Optional.ofNullable(later)
                .flatMap(MemoryInspector::snapshot)
                .or(first().memory()::snapshot)
                .orElseThrow();
    }

    @Override
    public boolean isVisible(Moment moment) {
        return moment == Moment.BEFORE || (later != null && later.snapshot().isPresent());
    }

    @Override
    public String procFile(String name) {
        return snapshot().procFile(name);
    }

    @Override
    public String environ() {
        // A process that sets its title overwrites the start of its environ file, or all of it.
        String seen = snapshot().environ();
        return seen.matches("(?s)[^\\s=\\x00]+=.*") ? seen : runner().environGiven();
    }

    @Override
    public Mapping memory() {
        return snapshot().memory();
    }

    @Override
    public List<Mapping> mappings() {
        return snapshot().mappings();
    }

    @Override
    public Optional<PageSample> samplePages(Host host, List<Mapping> mappings) {
        return snapshot().pages();
    }

    @Override
    public Report report() {
        return new Report(ProgramStart.drawn(seed), Map.of(), Readings.NONE);
    }

    @Override
    public List<Evidence> evidence(Moment moment) {
        return moment == Moment.BEFORE ? source : List.of();
    }

    @Override
    public long pause(Set<Long> exempt) {
        long overrun = runner().group.freeze();
        if (later != null
                && later.snapshot().isEmpty()
                && system.spec.steps().before().isEmpty()) {
            later.look();
        }
        return overrun;
    }

    @Override
    public void resume(Runnable beforeWorkers) {
        runner().group.place();
        beforeWorkers.run();
        runner().group.thaw();
    }

    @Override
    public List<Long> processes() {
        return runner().group.processes();
    }

    @Override
    public void stop(boolean keepData) {
        if (runner != null) {
            runner.close();
        }
    }

    @Override
    public Capabilities capabilities() {
        return Capabilities.NONE.with(StartedProgram.class, this);
    }
}

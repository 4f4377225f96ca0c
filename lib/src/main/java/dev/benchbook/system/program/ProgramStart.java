package dev.benchbook.system.program;

import dev.benchbook.host.Journal;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.preload.Preload;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Internal. How a program or a service is started: its plan, and the libraries for that. */
public record ProgramStart(LaunchPlan plan, Preload preload) {
    /** As in runner.c. */
    private static final int STACK_POSITIONS = 4096;

    /** For a dry run, which has no pages reserved. */
    public static ProgramStart withoutPages(LaunchPlan plan) {
        return new ProgramStart(plan, Preload.forProgram(plan, false));
    }

    /** The variants of a round get the same one, whatever the length of their variables and arguments. */
    private static String stackOffset(long seed) {
        return Integer.toString(new SplittableRandom(seed).split().nextInt(STACK_POSITIONS));
    }

    /** What a trial stores of its start. */
    public static Map<String, String> drawn(long seed) {
        return Map.of("stack offset", stackOffset(seed));
    }

    public ProgramRunner runner(ProgramSpec spec, long seed, Duration timeout, Journal journal) {
        Map<String, String> variables = new TreeMap<>(preload.variables(journal));
        variables.put("BENCHBOOK_STACK_OFFSET", stackOffset(seed));
        return ProgramRunner.start(
                spec, new ProgramRunner.Launch(plan.process().affinity(), variables, Map.of(), timeout), journal);
    }
}

package dev.benchbook.kernel.compare;

import dev.benchbook.analysis.Results;
import dev.benchbook.display.Screen;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Libc;
import dev.benchbook.report.BriefReport;
import dev.benchbook.report.ExperimentCell;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Measures, tells the verdict, writes the exports, and gives the exit status. */
@Command(
        name = "compare",
        sortOptions = false,
        usageHelpWidth = 100,
        description = "Compare commands, commits, PostgreSQL builds or JMH jars with the first of them.",
        customSynopsis = {
            "benchbook compare [OPTION...] COMMAND COMMAND...",
            "       benchbook compare [OPTION...] --git REVISION... --build SCRIPT COMMAND",
            "       benchbook compare [OPTION...] --jmh JAR...",
            "       benchbook compare [OPTION...] (--pgbench ARGS | --queries FOLDER) [BIN_FOLDER...]"
        },
        footer = {
            "",
            "An option marked * holds for every side if it is given once. Otherwise give it once for each side.",
            "Exit status: 1 if there is no result, 2 on bad usage. Under --fail-if-slower, 0 if that slowdown",
            "is ruled out, 3 if it is shown, and 4 if the run cannot tell or is invalid."
        })
public final class CompareCommand implements Callable<Integer> {
    private static final int FAILED = 3;
    private static final int UNDECIDED = 4;
    private static final int CLEAN_UP_SECONDS = 40;

    @Mixin
    private SideOptions sides = new SideOptions();

    @Mixin
    private RunOptions run = new RunOptions();

    @Mixin
    private Exports exports = new Exports();

    private volatile boolean interrupted;

    @Override
    public Integer call() {
        ShellScreen screen = new ShellScreen(System.err, Libc.isLinux() && Libc.call("isatty", 2) == 1);
        Screen.install(() -> screen);
        CountDownLatch ended = new CountDownLatch(1);
        waitAtSignals(ended);
        try {
            return compare(screen);
        } catch (BenchbookException e) {
            screen.say(interrupted ? "Interrupted." : String.valueOf(e.getMessage()));
            return e instanceof BadUsage ? CommandLine.ExitCode.USAGE : CommandLine.ExitCode.SOFTWARE;
        } finally {
            ended.countDown();
        }
    }

    /** So that the prompt returns only once the machine is as it was. */
    private void waitAtSignals(CountDownLatch ended) {
        Thread caller = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (ended.getCount() > 0) {
                interrupted = true;
                caller.interrupt();
                try {
                    ended.await(CLEAN_UP_SECONDS, TimeUnit.SECONDS);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            }
        }));
    }

    private int compare(ShellScreen screen) {
        exports.check();
        run.check(sides.areCommands());
        Sides compared = new Sides(sides, run.warmupRuns(), screen::say);
        Map<String, String> origins = new HashMap<>();
        Experiment experiment = run.addTo(compared.experiment(origins), sides);
        Results results = measure(experiment, compared, screen);
        screen.clear(false);
        System.out.println(ShellWords.of(BriefReport.text(results.run())));
        exports.write(results, ExperimentCell.of(results.run(), origins));
        if (run.hasGate()) {
            return switch (results.gate()) {
                case PASSED -> CommandLine.ExitCode.OK;
                case FAILED -> FAILED;
                case UNDECIDED -> UNDECIDED;
            };
        }
        return BriefReport.isComplete(results.run()) ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
    }

    /** The run is stored in a folder of its own, so that none that was cut short is resumed, and nothing is left in the user's. */
    private static Results measure(Experiment experiment, Sides compared, ShellScreen screen) {
        try (Journal journal = Journal.open()) {
            System.setProperty(
                    "benchbook.results",
                    journal.scratch(Directories.scratch()).path().toString());
            try {
                return experiment.run();
            } finally {
                Thread.interrupted(); // what follows must not be cut short too
                compared.cleanUp(journal).forEach(screen::say);
            }
        }
    }
}

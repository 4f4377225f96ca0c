package dev.benchbook.kernel.compare;

import dev.benchbook.experiment.Experiment;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how long is measured, and what is asked of the result. */
final class RunOptions {
    private static final Pattern TIME = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?) ?(ms|s|m|min|h)");
    private static final Duration USUAL = Duration.ofMinutes(1);

    /** Fewer say too little, however slow the load is. */
    private static final int FEWEST_ROUNDS = 5;

    /** The shortest measurement, which is one run of all but the shortest commands. */
    private static final Duration ONE_RUN = Duration.ofMillis(10);

    @Option(
            names = "--fail-if-slower",
            paramLabel = "N%",
            description = "measure until a slowdown of more than this, such as 2%%, is shown or ruled out")
    private String gate = "";

    @Option(
            names = "--within",
            paramLabel = "TIME",
            description = "the time to measure for, such as 30s or 5m (default: 1m, but at least five rounds)")
    private String within = "";

    @Option(
            names = {"-r", "--runs"},
            paramLabel = "N",
            description = "exactly so many rounds; of commands, with one timed run each")
    private @Nullable Integer runs;

    @Option(
            names = {"-m", "--min-runs"},
            paramLabel = "N",
            description = "at least so many rounds")
    private @Nullable Integer fewest;

    @Option(
            names = {"-w", "--warmup"},
            paramLabel = "N|TIME",
            description = "untimed runs before the first round, or a time in each round")
    private String warmup = "";

    @Option(names = "--timeout", paramLabel = "TIME", description = "the longest that one run may take (default: 10m)")
    private String timeout = "";

    void check(boolean commands) {
        BadUsage.unless(
                gate.isEmpty() || gate.matches("(?=.*[1-9])\\d{0,6}\\.?\\d+ ?%"),
                "--fail-if-slower " + gate + " is not a percentage above 0. Write it like 2%.");
        BadUsage.unless(
                runs == null || (within.isEmpty() && fewest == null),
                "--runs fixes the number of rounds. Leave out that, or --within and --min-runs.");
        BadUsage.unless(
                commands || warmupRuns() == 0,
                "Only a command is warmed up by a number of runs. Give a time, such as --warmup 3s.");
        Stream.of(within, timeout, warmsUpByTime() ? warmup : "")
                .filter(given -> !given.isEmpty())
                .forEach(RunOptions::time);
    }

    boolean hasGate() {
        return !gate.isEmpty();
    }

    private boolean warmsUpByTime() {
        return !warmup.matches("\\d{0,9}");
    }

    int warmupRuns() {
        return warmsUpByTime() || warmup.isEmpty() ? 0 : Integer.parseInt(warmup);
    }

    private static Duration time(String text) {
        Matcher given = TIME.matcher(text);
        BadUsage.unless(
                given.matches(), "\"" + text + "\" is not a time. Write it with its unit, like 500ms, 30s, 5m or 1h.");
        long unit =
                switch (given.group(2)) {
                    case "ms" -> 1;
                    case "s" -> 1000;
                    case "h" -> 3_600_000;
                    default -> 60_000;
                };
        return Duration.ofMillis(Math.round(Double.parseDouble(given.group(1)) * unit));
    }

    Experiment addTo(Experiment defined, SideOptions sides) {
        Experiment experiment = defined;
        boolean singleRuns = runs != null && sides.areCommands();
        if (warmsUpByTime() || singleRuns || (warmup.matches("0+") && !sides.areCommands())) {
            experiment = experiment.warmup(warmsUpByTime() ? time(warmup) : Duration.ZERO);
        }
        List<Duration> measured = singleRuns
                ? List.of(ONE_RUN)
                : sides.pgbench.stream()
                        .flatMap(given -> Loads.parsed(given).time().stream())
                        .distinct()
                        .toList();
        BadUsage.unless(
                measured.size() <= 1,
                "The sides have different -T, and are measured for the same time. Give them one.");
        experiment = measured.isEmpty() ? experiment : experiment.measure(measured.getFirst());
        experiment = timeout.isEmpty() ? experiment : experiment.timeout(time(timeout));
        if (hasGate()) {
            experiment = experiment.gate(new BigDecimal(gate.replace("%", "").strip())
                    .movePointLeft(2)
                    .doubleValue());
        }
        if (runs != null) {
            return experiment.rounds(runs);
        }
        experiment = experiment.within(within.isEmpty() ? USUAL : time(within));
        return fewest != null || within.isEmpty()
                ? experiment.atLeast(Objects.requireNonNullElse(fewest, FEWEST_ROUNDS))
                : experiment;
    }
}

package dev.benchbook.engine.slice;

import static java.time.Duration.ofSeconds;

import java.time.Duration;

/**
 * Internal. Runs a load, on a trial that is then thrown away, until the worker's JVM has compiled its client. Beside a busy server
 * on two cores that takes over ten seconds, which the first trials would lose. A pilot does the same in passing.
 */
public final class ClientWarmUp {
    /** Long enough for one large compilation to end in it, since only then is that counted. */
    private static final Duration STEP = ofSeconds(2);

    private static final Duration QUIET = STEP.dividedBy(20);

    private ClientWarmUp() {}

    /** Whether so much time is enough to be of use. */
    public static boolean fitsIn(Duration time) {
        return time.compareTo(STEP.multipliedBy(2)) > 0;
    }

    /** Takes at most about {@code limit}. */
    public static void run(Participant trial, Duration limit) throws InterruptedException {
        VariantProgress variant = new VariantProgress(trial);
        // Code that is compiled for one phase alone is compiled again in the other.
        run(variant, Phase.WARM_UP, STEP.dividedBy(2));
        Duration compiled;
        do {
            compiled = trial.load().compileTime();
            run(variant, Phase.MEASUREMENT, STEP);
        } while (trial.working()
                && trial.load().compileTime().minus(compiled).compareTo(QUIET) > 0
                && variant.now() + STEP.toNanos() <= limit.toNanos());
    }

    private static void run(VariantProgress variant, Phase phase, Duration length) throws InterruptedException {
        variant.begin(phase, length);
        variant.runToEnd();
        variant.endPhase();
    }
}

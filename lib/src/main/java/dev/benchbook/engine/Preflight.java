package dev.benchbook.engine;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Journal;
import dev.benchbook.system.Preparation;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Has every system validate its options, and only then does the long work of preparing them. */
final class Preflight {
    private Preflight() {}

    /** Returns the variants that cannot run, each with the reason and the remedy. */
    static Map<String, String> prepare(ResolvedExperiment experiment, Journal journal, Request request) {
        Instant began = requireNonNullElse(request.began(), Instant.now());
        Function<ResolvedVariant, Preparation> preparation = variant -> new Preparation(
                journal,
                began,
                request.rebuild(),
                experiment.context::progress,
                what -> experiment
                        .context
                        .abort()
                        .accept(
                                "The server of \"" + variant.name() + "\" " + what
                                        + " Everything has been cleaned up and finished rounds are kept; run() finishes this run."));
        experiment.variants.forEach(variant -> variant.system().validate(preparation.apply(variant)));
        Map<String, String> notRun = experiment.obstacles();
        for (ResolvedVariant variant : experiment.variants) {
            if (!notRun.containsKey(variant.name())) {
                variant.system().prepare(preparation.apply(variant));
                variant.obstacle()
                        .or(() -> prepareLoad(variant, experiment, preparation.apply(variant)))
                        .ifPresent(reason -> notRun.put(variant.name(), reason)); // its sizes are now exact
            }
        }
        return notRun;
    }

    private static Optional<String> prepareLoad(
            ResolvedVariant variant, ResolvedExperiment experiment, Preparation preparation) {
        try {
            variant.driver().prepare(variant.system(), experiment.definition, preparation);
            return Optional.empty();
        } catch (Unavailable e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}

package dev.benchbook.model.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.text.Privacy;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Internal. All that is stored of one run of an experiment.
 *
 * @param damaged a line for each file that could not be read
 */
public record Run(Header header, @JsonProperty("course") Status status, List<Trial> trials, List<String> damaged) {
    /**
     * What is known before the first trial.
     *
     * @param fingerprint equal for the same definition on the same builds and machine
     * @param builds by variant
     * @param inputs the patches and set-up files that the definition names; none in format 1
     */
    public record Header(
            String id,
            Instant started,
            String benchbook,
            String fingerprint,
            Definition definition,
            long seed,
            List<Fact> machine,
            Map<String, ServerBuild> builds,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Input> inputs) {
        public Header {
            inputs = requireNonNullElse(inputs, List.of());
        }
    }

    /** A file that the definition names by this path. The text is absent if the file is large or binary, or has a secret. */
    public record Input(String path, String hash, @Nullable String text) {}

    /**
     * How the run went.
     *
     * @param notRun for each variant that could not run, the reason and the remedy
     * @param unsliced in format 1, why each block ran as whole trials, keyed by the name of its baseline
     * @param ending why it ended; absent while it runs, and if it was cut short
     * @param trials how many were stored; absent until the end, and in format 1
     * @param extension the latest, if rounds were added after it had finished
     */
    public record Status(
            Map<String, String> notRun,
            Map<String, String> unsliced,
            List<String> notes,
            @Nullable String ending,
            List<Warning> warnings,
            @Nullable Integer trials,
            @Nullable Extension extension) {
        public static final Status UNKNOWN = new Status(Map.of(), Map.of(), List.of(), null, List.of(), null, null);
        public static final String ALL_ROUNDS = "All rounds were run.";
        public static final String TIME_USED = "The time budget did not cover another round.";

        /** Whether it ended with its rounds or its time, and so regardless of its figures. */
        public boolean ranItsCourse() {
            return ALL_ROUNDS.equals(ending) || TIME_USED.equals(ending);
        }
    }

    /** A finished run of {@code from} rounds goes on until it has {@code to}. */
    public record Extension(int from, int to) {}

    /** The number of its last round that has a trial. */
    public int rounds() {
        return trials.stream().mapToInt(Trial::round).max().orElse(0);
    }

    public Definition definition() {
        return header.definition();
    }

    /** A text of its definition or its files with today's mark for the home folder. Releases before 0.3 had ~ for that. */
    public String withHomeMarks(String text) {
        return header.benchbook().matches("0\\.[12]\\..*") ? Privacy.withHomeMarkForTilde(text) : text;
    }

    /** Whether its number of rounds may depend on its results, so that its intervals must be anytime-valid. */
    public boolean sequential() {
        Schedule.Rounds order = definition().schedule().order();
        return order.precision() != null
                || status.extension() != null
                || (order.gate() != null && !status.ranItsCourse());
    }

    /** The number of kinds of look that share the error rate. A gate has those on the way, and the plain one at the end of its time. */
    public int looks() {
        return definition().schedule().order().gate() == null ? 1 : 2;
    }

    /** The same run with one more warning. */
    public Run with(Warning warning) {
        List<Warning> warnings =
                Stream.concat(status.warnings().stream(), Stream.of(warning)).toList();
        return new Run(
                header,
                new Status(
                        status.notRun(),
                        status.unsliced(),
                        status.notes(),
                        status.ending(),
                        warnings,
                        status.trials(),
                        status.extension()),
                trials,
                damaged);
    }

    /** Whether the run has ended and has at least one successful trial. */
    public boolean gaveFigures() {
        return status.ending() != null && trials.stream().anyMatch(trial -> trial.failure() == null);
    }

    public List<Trial> trialsOf(String variant) {
        return trials.stream().filter(trial -> trial.variant().equals(variant)).toList();
    }

    /** A sentence for each probe that could not run. */
    public List<String> unavailableProbes() {
        return trials.stream()
                .flatMap(trial -> trial.readings().unavailable().entrySet().stream())
                .map(probe -> "The " + probe.getKey() + " probe was unavailable. " + probe.getValue())
                .distinct()
                .toList();
    }

    /** How these variants' trials that count were measured, such as "slices of 20 ms". */
    public List<String> methodsOf(Collection<String> variants) {
        return trials.stream()
                .filter(trial -> trial.failure() == null && variants.contains(trial.variant()))
                .map(trial -> trial.method().label())
                .distinct()
                .toList();
    }
}

package dev.benchbook.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Internal. All that is stored of one run of an experiment.
 *
 * @param damaged a line for each file that could not be read
 */
public record Run(Header header, Course course, List<Trial> trials, List<String> damaged) {
    /**
     * What is known before the first trial.
     *
     * @param fingerprint equal for the same definition on the same builds and machine
     * @param builds by variant
     */
    public record Header(
            String id,
            Instant started,
            String benchbook,
            String fingerprint,
            Definition definition,
            long seed,
            List<Fact> machine,
            Map<String, ServerBuild> builds) {}

    /**
     * How the run went.
     *
     * @param notRun for each variant that could not run, the reason and the remedy
     * @param unsliced for each block that ran as whole trials, the reason, under the name of its baseline
     * @param ending why it ended; absent while it runs, and if it was cut short
     */
    public record Course(
            Map<String, String> notRun,
            Map<String, String> unsliced,
            List<String> notes,
            @Nullable String ending,
            List<Warning> warnings) {
        public static final Course UNKNOWN = new Course(Map.of(), Map.of(), List.of(), null, List.of());
    }

    public Definition definition() {
        return header.definition();
    }

    public List<Trial> trialsOf(String variant) {
        return trials.stream().filter(trial -> trial.variant().equals(variant)).toList();
    }
}

package dev.benchbook.model;

import dev.benchbook.model.workload.WorkloadSpec;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Internal. One cell of an experiment's design.
 *
 * @param reference the variant that this one is compared with; absent for a baseline
 * @param levels its level in each factor of the design
 */
public record Variant(
        String name,
        @Nullable String reference,
        List<Level> levels,
        List<TreatmentSpec> treatments,
        WorkloadSpec workload) {
    /** One level of one factor. */
    public record Level(String factor, String level) {
        /** The text for this level in a variant's name. */
        public String label() {
            return factor.equals("variant") ? level : factor + "=" + level;
        }
    }

    /** The baseline's name, which identifies the block: a baseline and the variants compared with it. */
    public String block() {
        return reference == null ? name : reference;
    }

    /** Its name for use in a sentence, such as "2 MB at clients=4". Its query or benchmark is left out unless asked for. */
    public String phrase(boolean withMember) {
        List<String> labels = levels.stream()
                .limit(levels.size() - (workload.member().isPresent() && !withMember ? 1 : 0))
                .map(Level::label)
                .toList();
        return labels.size() < 2
                ? suite()
                : labels.getFirst() + " at " + String.join(" and ", labels.subList(1, labels.size()));
    }

    /** Its name without its query or benchmark, which it has in common with the rest of its suite. */
    public String suite() {
        return workload.member().isPresent()
                ? StringUtils.substringBeforeLast(name, ", " + levels.getLast().label())
                : name;
    }

    public Variant with(List<TreatmentSpec> others) {
        return new Variant(name, reference, levels, others, workload);
    }
}

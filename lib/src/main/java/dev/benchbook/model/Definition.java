package dev.benchbook.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Internal. An experiment as a value.
 *
 * @param server absent if a trial is a process of its own
 * @param margin the relative difference within which variants count as equivalent
 * @param probes those asked for, beyond the ones that are always on
 */
public record Definition(
        String name,
        @Nullable ServerSpec server,
        List<Variant> variants,
        Schedule schedule,
        double margin,
        List<String> probes) {
    public Variant variant(String variantName) {
        List<String> names = variants.stream().map(Variant::name).toList();
        return variants.get(names.indexOf(Privacy.find(variantName, names)
                .orElseThrow(() -> new BenchbookException("There is no variant \"" + variantName + "\"."
                        + Spelling.suggestion(variantName, names) + " The variants are: " + String.join("; ", names)
                        + "."))));
    }
}

package dev.benchbook.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Internal. An experiment as a value.
 *
 * @param server absent for a microbenchmark, which needs no server
 * @param margin the relative difference within which variants count as equivalent
 * @param probes the requested probes, in addition to those that are always on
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

    public Definition with(Schedule other) {
        return new Definition(name, server, variants, other, margin, probes);
    }
}

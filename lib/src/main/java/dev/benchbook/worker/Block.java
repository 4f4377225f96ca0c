package dev.benchbook.worker;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A baseline and the variants that are compared with it, under the baseline's name. They share slices, or else a round. */
record Block(String name, List<ResolvedVariant> variants) {
    String describe(boolean together) {
        return variants.stream().map(ResolvedVariant::name).collect(joining(together ? " | " : ", then "))
                + (together ? " in slices" : "");
    }
}

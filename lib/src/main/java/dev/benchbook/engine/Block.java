package dev.benchbook.engine;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A baseline and the variants that are compared with it, under the baseline's name. They share slices, or else a round. */
record Block(String name, List<ResolvedVariant> variants) {
    Block without(ResolvedVariant variant) {
        return new Block(
                name,
                variants.stream()
                        .filter(other -> !other.name().equals(variant.name()))
                        .toList());
    }

    String describe(boolean together) {
        return variants.stream().map(ResolvedVariant::name).collect(joining(together ? " | " : ", then "))
                + (together ? " in turns" : "");
    }
}

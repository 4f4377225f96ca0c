package dev.benchbook.probe;

/** Any of the probes in {@link Probes}. Its {@code toString} is its name in results. */
public sealed interface NamedProbe permits Probes, AddedProbe {}

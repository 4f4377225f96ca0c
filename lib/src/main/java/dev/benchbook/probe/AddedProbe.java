package dev.benchbook.probe;

/** A probe that is a field of {@link Probes}. One more enum constant there would break a user's switch that covers them all. */
record AddedProbe(String name) implements NamedProbe {
    @Override
    public String toString() {
        return name;
    }
}

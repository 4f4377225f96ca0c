package dev.benchbook.model.run;

/** Internal. One entry in a machine's description. {@code lasting} facts are part of the machine's identity. */
public record Fact(String name, String value, boolean lasting) {}

package dev.benchbook.model;

/** Internal. One line of a machine's description. A lasting one is part of what makes it the same machine. */
public record Fact(String name, String value, boolean lasting) {}

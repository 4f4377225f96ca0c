package dev.benchbook.kernel.shell.evaluation;

import org.jspecify.annotations.Nullable;

/** A variable of the notebook. */
public record Variable(String name, String type, @Nullable Object value) {}

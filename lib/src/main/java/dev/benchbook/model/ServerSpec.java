package dev.benchbook.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Internal. The server that every variant starts from.
 *
 * @param binaries the bin directory; absent if the worker is to find one
 */
public record ServerSpec(@Nullable String binaries, Map<String, String> settings, List<String> initdb) {}

package dev.benchbook.model;

/** Internal. A PostgreSQL installation. The hash covers the server program and its libraries. */
public record ServerBuild(String version, String hash, boolean assertions) {}

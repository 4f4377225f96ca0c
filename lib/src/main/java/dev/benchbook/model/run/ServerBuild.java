package dev.benchbook.model.run;

/** Internal. A PostgreSQL installation. The hash covers its programs, libraries, catalog files and extensions. */
public record ServerBuild(String version, String hash, boolean assertions) {}

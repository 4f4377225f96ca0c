package dev.benchbook.system.postgres;

import dev.benchbook.host.Journal;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Installation;
import java.nio.file.Path;
import java.util.Map;

/** Internal. The programs of a variant's PostgreSQL, before any trial. */
public interface PostgresBuild {
    Installation installation();

    /** The variables that its servers start with, and so the libraries that they preload. */
    Map<String, String> variables(Journal journal);

    /** One of PostgreSQL's client programs. Every variant gets that of the first, so that only the servers differ. */
    Path clientProgram(String name);

    /** Starts a server on a copy of the prepared dataset, for a dry run. It has the variant's settings, with these changes, but needs no change to the host. */
    Cluster startPlain(Journal journal, Map<String, String> changes);

    /** Gives a cluster that is not running the empty log segments that a trial will need. */
    void addLogRoom(Cluster cluster);
}

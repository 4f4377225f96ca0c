package dev.benchbook.system.program;

import static java.time.Duration.ofMillis;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.concurrent.locks.LockSupport;

/** Tells whether files come or go in a program's directory, apart from the notebooks that Jupyter saves there. */
final class DirectoryWatch implements AutoCloseable {
    /** Events reach Java through a thread of its own. */
    private static final long DELIVERY_MILLIS = 50;

    private final File directory;
    private final long modified;
    private final WatchService events;

    private DirectoryWatch(File directory, long modified, WatchService events) {
        this.directory = directory;
        this.modified = modified;
        this.events = events;
    }

    static DirectoryWatch start(Path directory) throws IOException {
        long modified = directory.toFile().lastModified();
        WatchService events = directory.getFileSystem().newWatchService();
        directory.register(events, StandardWatchEventKinds.ENTRY_CREATE, StandardWatchEventKinds.ENTRY_DELETE);
        return new DirectoryWatch(directory.toFile(), modified, events);
    }

    boolean sawChange() {
        if (directory.lastModified() == modified) {
            return false;
        }
        LockSupport.parkNanos(ofMillis(DELIVERY_MILLIS).toNanos());
        WatchKey key = events.poll();
        return key == null
                || key.pollEvents().stream()
                        .anyMatch(event -> !String.valueOf(event.context()).contains(".ipynb"));
    }

    @Override
    public void close() throws IOException {
        events.close();
    }
}

package dev.benchbook.engine;

import dev.benchbook.store.RunDirectory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the files of a run that another machine has not been sent yet. */
final class ResultMirror {
    private final Map<String, Long> sent = new HashMap<>();
    private @Nullable RunDirectory folder;
    private String id = "";

    /** All files are sent afresh, in case the other side has lost some. */
    synchronized void follow(RunDirectory run, String runId) {
        sent.clear();
        folder = run;
        id = runId;
    }

    synchronized List<Event> news() {
        List<Event> news = new ArrayList<>();
        RunDirectory run = folder;
        if (run != null) {
            run.versions().forEach((file, version) -> {
                if (!version.equals(sent.put(file, version))) {
                    news.add(new Event.Stored(id, file, run.content(file)));
                }
            });
        }
        return news;
    }
}

package dev.benchbook.launch;

import static java.time.Duration.ofSeconds;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Shown;
import dev.benchbook.display.Template;
import dev.benchbook.engine.Event;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Internal. One line under the cell that says what the worker is doing and how long that will take. */
public final class ProgressBar {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss z", Locale.ROOT);

    private String heading = "";

    private @Nullable Shown shown;
    private Event.@Nullable Progress latest;
    private long receivedAt;
    private long firstReceivedAt;
    private long drawnAt;

    /** Makes it serve several runs, until it is finished. The heading goes before what each reports. */
    public void heading(String text) {
        heading = text;
    }

    public void finish(String note) {
        heading = "";
        end(note);
    }

    void show(Event.Progress progress) {
        receivedAt = System.nanoTime();
        if (latest == null || latest.left() == null) {
            firstReceivedAt = receivedAt;
        }
        boolean repeated = progress.equals(latest);
        latest = progress;
        if (!repeated || receivedAt - drawnAt >= Launcher.HEARTBEAT.toNanos()) {
            redraw();
        }
    }

    void redraw() {
        if (latest == null) {
            return;
        }
        Duration reportedLeft = latest.left();
        if (reportedLeft == null) {
            draw(latest.text(), true, 0);
            return;
        }
        long now = System.nanoTime();
        long left = Math.max(ofSeconds(1).toNanos(), reportedLeft.toNanos() - (now - receivedAt));
        draw(
                latest.text() + " · about " + Units.time(ofSeconds(Math.round(left / 1e9))) + " left",
                true,
                100 * (now - firstReceivedAt) / (now - firstReceivedAt + left));
    }

    void end(String note) {
        latest = null;
        if (heading.isEmpty() && (shown != null || !note.isEmpty())) {
            draw(note, false, 100);
        }
    }

    private void draw(String text, boolean running, long percent) {
        drawnAt = System.nanoTime();
        Bundle bundle = Bundle.html(
                Template.fill(
                        "progress",
                        Map.of(
                                "text",
                                heading + text,
                                "running",
                                running,
                                "percent",
                                percent,
                                "time",
                                ZonedDateTime.now(ZoneId.systemDefault()).format(TIME))),
                heading + text);
        if (shown == null) {
            shown = Shown.of(bundle);
        } else {
            shown.update(bundle);
        }
    }
}

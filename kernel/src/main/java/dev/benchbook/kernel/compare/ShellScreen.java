package dev.benchbook.kernel.compare;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Screen;
import java.io.PrintStream;
import java.time.Duration;

/** Shows progress on one line of a terminal, or as a plain line now and then in a log. */
final class ShellScreen extends Screen {
    private static final long LOG_INTERVAL = Duration.ofSeconds(15).toNanos();
    private static final String ERASE = "\r\u001b[K";

    /** A line that wraps could not be erased. */
    private static final String UNWRAPPED = "\u001b[?7l%s\u001b[?7h";

    private final PrintStream out;
    private final boolean terminal;
    private String step = "";
    private long loggedAt;

    ShellScreen(PrintStream out, boolean terminal) {
        this.out = out;
        this.terminal = terminal;
    }

    @Override
    public void show(String id, Bundle bundle) {
        String line = ShellWords.of(bundle.text()).replaceAll("\\p{Cc}", " ");
        if (terminal) {
            out.print(ERASE + UNWRAPPED.formatted(line));
            out.flush();
            return;
        }
        String now = line.replaceFirst("[:,·].*", "").replaceFirst("^Round .*", "Round");
        if (!line.isEmpty() && (!now.equals(step) || System.nanoTime() - loggedAt >= LOG_INTERVAL)) {
            step = now;
            loggedAt = System.nanoTime();
            out.println(line);
        }
    }

    @Override
    public void update(String id, Bundle bundle) {
        show(id, bundle);
    }

    @Override
    public void clear(boolean wait) {
        out.print(terminal ? ERASE : "");
        out.flush();
    }

    /** A message that stays. */
    void say(String text) {
        clear(false);
        out.println(ShellWords.of(text));
    }
}

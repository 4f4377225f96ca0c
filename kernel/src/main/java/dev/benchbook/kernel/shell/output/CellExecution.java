package dev.benchbook.kernel.shell.output;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Screen;
import dev.benchbook.text.Units;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One execution of a cell: its output, batched and in order, and whether it has been interrupted. */
public final class CellExecution extends Screen {
    /** The maximum number of characters that a cell may output. */
    public static final int OUTPUT_LIMIT = 16 << 20;

    private static final int BATCH_CHARACTERS = 1 << 18;
    private static final int BATCH_MILLIS = 50;
    private static final ScheduledExecutorService TIMER = Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform()
            .name("output")
            .daemon()
            .group(Thread.currentThread().getThreadGroup())
            .inheritInheritableThreadLocals(false)
            .factory());

    private final int number;
    private final Frontend frontend;
    private final Utf8Sink out = new Utf8Sink(text -> print("stdout", text));
    private final Utf8Sink err = new Utf8Sink(text -> print("stderr", text));
    private final StringBuilder batch = new StringBuilder();
    private final List<Map<String, Object>> payloads = new ArrayList<>();
    private final Semaphore wakeUps = new Semaphore(0);
    private String source;
    private String batchStream = "stdout";
    private boolean scheduled;
    private long written;
    private volatile boolean interrupted;

    /** {@code number} is the cell's execution count. */
    public CellExecution(int number, String source, Frontend frontend) {
        this.source = source;
        this.number = number;
        this.frontend = frontend;
    }

    /** Asks the client to put this code in place of a line of the cell, or into a new cell if there is no such line. */
    public void propose(Pattern line, String code) {
        Matcher found = line.matcher(source);
        boolean replace = found.find();
        if (replace) {
            source = found.replaceFirst(Matcher.quoteReplacement(code));
            payloads.removeIf(payload -> payload.containsKey("replace"));
        }
        payloads.add(Map.of("source", "set_next_input", "text", replace ? source : code, "replace", replace));
    }

    /** Asks the client to show this text in its pager. */
    public void page(String text) {
        payloads.add(Map.of("source", "page", "data", Map.of("text/plain", text), "start", 0));
    }

    public List<Map<String, Object>> payloads() {
        return List.copyOf(payloads);
    }

    public int number() {
        return number;
    }

    public OutputStream out() {
        return out;
    }

    public OutputStream err() {
        return err;
    }

    /** Stops the cell, or keeps it from starting. Any thread may call this. */
    public void interrupt() {
        interrupted = true;
        wake();
    }

    public void wake() {
        wakeUps.release();
    }

    /** Waits for an interrupt or a call of {@link #wake}. */
    public void awaitWake() {
        wakeUps.acquireUninterruptibly();
    }

    public boolean isInterrupted() {
        return interrupted;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a flush that fails is repeated at the end of the cell
    public synchronized void print(String stream, String text) {
        if (written > OUTPUT_LIMIT) {
            return;
        }
        if (!stream.equals(batchStream)) {
            flush();
            batchStream = stream;
        }
        batch.append(text, 0, (int) Math.min(text.length(), OUTPUT_LIMIT - written));
        if (countOutput(text.length()) && batch.length() >= BATCH_CHARACTERS) {
            flush();
        } else if (!scheduled) {
            scheduled = true;
            TIMER.schedule(this::flushOnTimer, BATCH_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private boolean countOutput(long characters) {
        boolean within = written <= OUTPUT_LIMIT;
        written += characters;
        if (within && written > OUTPUT_LIMIT) {
            flush();
            frontend.stream(
                    "stderr",
                    "\nOutput is cut here, at the limit of " + Units.size(OUTPUT_LIMIT)
                            + " a cell. The cell goes on: interrupt it, or write long output to a file.\n");
        }
        return written <= OUTPUT_LIMIT;
    }

    private synchronized void flushOnTimer() {
        scheduled = false;
        flush();
    }

    public synchronized void flush() {
        if (!batch.isEmpty()) {
            frontend.stream(batchStream, batch.toString());
            batch.setLength(0);
            batch.trimToSize();
        }
    }

    /** Shows a value's outputs, of which the first is the cell's result. */
    public synchronized void result(List<Bundle> bundles) {
        flush();
        bundles.stream().limit(1).map(CellExecution::limited).forEach(frontend::result);
        bundles.stream().skip(1).map(CellExecution::limited).forEach(bundle -> frontend.display("", bundle));
    }

    /** For results and updates, which are shown even after other output has been cut. */
    private static Bundle limited(Bundle bundle) {
        return characters(bundle) <= OUTPUT_LIMIT
                ? bundle
                : Bundle.text("This value takes " + Units.size(characters(bundle)) + " to show, and the limit is "
                        + Units.size(OUTPUT_LIMIT) + ". Show a part of it, or write it to a file.");
    }

    private static long characters(Bundle bundle) {
        return bundle.data().values().stream().mapToLong(String::length).sum();
    }

    @Override
    public synchronized void show(String id, Bundle bundle) {
        flush();
        // Count a fixed overhead for each message, since even a short one is work for the browser.
        if (countOutput(200 + characters(bundle))) {
            frontend.display(id, bundle);
        }
    }

    @Override
    public synchronized void update(String id, Bundle bundle) {
        flush();
        frontend.update(id, limited(bundle));
    }

    @Override
    public synchronized void clear(boolean wait) {
        flush();
        written = 0;
        frontend.clear(wait);
    }

    String readLine() throws InterruptedException {
        flush();
        return frontend.readLine();
    }
}

package dev.benchbook.formats;

import dev.benchbook.model.BenchbookException;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.function.Consumer;

/**
 * Parses lines of integers without allocating a string per line, since logs have tens of millions. The third field may
 * be a word.
 */
final class LogLines {
    private static final int MAX_FIELDS = 16;
    private static final int MAX_DIGITS = 18;

    private final long[] fields = new long[MAX_FIELDS];
    private final StringBuilder word = new StringBuilder();
    private final String name;
    private int count;
    private int length;
    private long lineNumber = 1;

    interface Opener {
        Reader open() throws IOException;
    }

    record Source(String name, Opener opener) {}

    private LogLines(String name) {
        this.name = name;
    }

    static void each(List<Source> sources, Consumer<LogLines> action) {
        for (Source source : sources) {
            try (Reader in = source.opener().open()) {
                LogLines line = new LogLines(source.name());
                char[] buffer = new char[1 << 16];
                for (int read; (read = in.read(buffer)) > 0; ) {
                    for (int i = 0; i < read; i++) {
                        line.accept(buffer[i], action);
                    }
                }
                line.accept('\n', action);
            } catch (IOException e) {
                throw Runs.unreadable(source.name(), e);
            }
        }
    }

    private void accept(char next, Consumer<LogLines> action) {
        if (next >= '0' && next <= '9' && count < MAX_FIELDS) {
            // Longer numbers saturate. Only sums of squares get that long, and they are unused.
            fields[count] =
                    length == 0 ? next - '0' : length < MAX_DIGITS ? fields[count] * 10 + next - '0' : Long.MAX_VALUE;
            length++;
        } else if (next >= 'a' && next <= 'z' && count == 2 && length < MAX_DIGITS) {
            word.append(next);
            length++;
        } else if (next == ' ' || next == '\n' || next == '\r' || next == '\t') {
            count += length > 0 ? 1 : 0;
            length = 0;
            if (next == '\n') {
                endLine(action);
            }
        } else {
            throw fault("is not a line of a pgbench log");
        }
    }

    private void endLine(Consumer<LogLines> action) {
        if (count > 0) {
            action.accept(this);
        }
        count = 0;
        word.setLength(0);
        lineNumber++;
    }

    int count() {
        return count;
    }

    long field(int position) {
        return position < count ? fields[position] : 0;
    }

    /** Why the transaction has no latency, such as skipped or deadlock; empty if it has one. */
    String word() {
        return word.isEmpty() ? "" : word.toString();
    }

    BenchbookException fault(String what) {
        return new BenchbookException("Line " + lineNumber + " of " + name + " " + what
                + ". Take it out; the last line of a run that was killed may be cut short.");
    }
}

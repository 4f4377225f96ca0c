package dev.benchbook.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.host.Journal;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.Command;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.process.Watchdog;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** A long command whose output goes to a log. It can be interrupted, and tells of its progress. */
record LoggedCommand(Command command, Path log) {
    private static final int TAIL_BYTES = 64 * 1024;
    private static final int LINES_QUOTED = 7;
    private static final Pattern ERROR =
            Pattern.compile("(?i)\\b(error|fatal)(\\[\\w+])?: |undefined reference|: not found$|: \\*\\*\\* ");

    /** Returns its exit status. {@code progress} gets its time so far and its latest line. */
    int run(Journal journal, Consumer<String> progress) throws InterruptedException {
        long began = System.nanoTime();
        try (ProcessOwner.Lease _ = journal.mark(command);
                ChildProcess child = command.logTo(log).start(journal)) {
            while (!child.process().waitFor(2, TimeUnit.SECONDS)) {
                Duration taken = ofNanos(System.nanoTime() - began);
                Require.that(
                        taken.compareTo(Watchdog.BULK) < 0,
                        "The command did not end within " + Units.time(Watchdog.BULK) + ". Its log is " + log + ".");
                progress.accept(Units.time(ofSeconds(taken.toSeconds()))
                        + tail().stream()
                                .reduce((_, last) -> last)
                                .map(last -> ": " + StringUtils.abbreviate(last, "…", 80))
                                .orElse(""));
            }
            return child.process().exitValue();
        }
    }

    private List<String> tail() {
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(Math.max(0, Files.size(log) - TAIL_BYTES));
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .map(line -> line.replaceAll("\u001b\\[[\\d;]*\\w|\\p{Cc}", " "))
                    .toList();
        } catch (IOException e) {
            return List.of();
        }
    }

    /** Git's error lines, without the hunk that a verbose {@code git apply} quotes between them. */
    String gitErrors() {
        String errors = tail().stream()
                .filter(line -> line.matches("(error|fatal): .*[^:]"))
                .limit(LINES_QUOTED)
                .collect(joining("\n"));
        return errors.isEmpty() ? cause() : errors;
    }

    /** The lines around its first error. After that, a parallel make prints much else. */
    String cause() {
        List<String> tail = tail();
        int first = IntStream.range(0, tail.size())
                .filter(i -> ERROR.matcher(tail.get(i)).find())
                .map(i -> i - 2)
                .findFirst()
                .orElse(tail.size() - LINES_QUOTED);
        return tail.stream()
                .skip(Math.max(0, first))
                .limit(LINES_QUOTED)
                .map(line -> StringUtils.abbreviate(line, "…", 300))
                .collect(joining("\n"));
    }
}

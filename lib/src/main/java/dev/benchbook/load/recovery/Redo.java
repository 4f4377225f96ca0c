package dev.benchbook.load.recovery;

import dev.benchbook.failure.Require;
import dev.benchbook.model.run.Usage;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a server's log says of its redo. {@code bytes} reach to the start of the last record. */
record Redo(double seconds, Usage usage, long bytes) {
    private static final String TIME = "(?m)^(?:(\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d\\.\\d{3}))?.*";
    private static final String POSITION = "(\\p{XDigit}+)/(\\p{XDigit}+)";
    private static final Pattern START = Pattern.compile(TIME + "redo starts at " + POSITION);
    private static final Pattern END = Pattern.compile(
            TIME + "redo done at " + POSITION + ".*user: ([\\d.]+) s, system: ([\\d.]+) s, elapsed: ([\\d.]+) s");

    /** The lines' times have milliseconds. Under another prefix, the server's own figure with its hundredths has to do. */
    static Redo in(String log) {
        Matcher start = START.matcher(log);
        Matcher end = END.matcher(log);
        Require.that(
                start.find() && end.find(),
                "The server's log does not tell when redo began and ended. Leave log_min_messages, log_destination, logging_collector and lc_messages as they are.");
        double seconds = start.group(1) == null
                ? Double.parseDouble(end.group(6))
                : Units.seconds(Duration.between(time(start), time(end)));
        Require.that(seconds > 0, "Redo took too little time to be measured. Give the load more transactions.");
        return new Redo(
                seconds,
                new Usage(Double.parseDouble(end.group(4)), Double.parseDouble(end.group(5)), Double.NaN, Double.NaN),
                position(end) - position(start));
    }

    private static LocalDateTime time(Matcher line) {
        return LocalDateTime.parse(line.group(1).replace(' ', 'T'));
    }

    private static long position(Matcher line) {
        return (Long.parseLong(line.group(2), 16) << 32) + Long.parseLong(line.group(3), 16);
    }
}

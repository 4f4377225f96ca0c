package dev.benchbook.load.pgbench;

import dev.benchbook.engine.slice.Timeline;
import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.failure.Require;
import dev.benchbook.process.Command;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one run of pgbench printed. Its counts are right, but its clock ran on while it was frozen, so its times are put on
 * the variant's clock. Times here are by {@code System.nanoTime}.
 *
 * @param ended when its summary arrived
 */
record PgbenchOutput(Command.Finished finished, List<Progress> progress, long ended) {
    private static final double ROUNDING_MILLIS = 0.001;

    /** A line of --progress, for the interval that ends at {@code time}. */
    record Progress(long time, double tps, double latency) {}

    private double figure(String label) {
        Matcher figure = Pattern.compile("(?m)^" + label + " ([\\d.]+)").matcher(finished.output());
        return figure.find() ? Double.parseDouble(figure.group(1)) : Double.NaN;
    }

    /** Throws if pgbench was aborted. It then still prints figures, for the part that ran. */
    PgbenchFigures figures(Window window, VariantClock clock) {
        List<String> errors = finished.output()
                .lines()
                .filter(line -> line.matches("pgbench: (error|fatal).*"))
                .limit(3)
                .toList();
        Require.that(
                finished.status() == 0 && errors.isEmpty(),
                "pgbench was aborted, with exit status " + finished.status() + ": "
                        + (errors.isEmpty() ? finished.lastLines() : String.join(" ", errors)));
        double done = figure("number of transactions actually processed:");
        // pgbench's throughput is its count over its time without connecting, which gives that time.
        long wall = done > 0 ? Math.round(1e9 * done / figure("tps =")) : 0;
        long began = ended - wall;
        long own = Math.max(1, clock.at(ended) - clock.at(began));
        // A client is as likely to be in a transaction when it is frozen as at any other moment.
        double latency = figure("latency average =") * own / wall;
        int seconds = window.length() == Window.UNLIMITED.toNanos()
                ? (int) Math.max(1, Math.round(own / 1e9))
                : Math.max(1, Window.second(window.length()));
        return new PgbenchFigures(
                done,
                figure("number of failed transactions:"),
                figure("total number of retries:"),
                1e9 * done / own,
                latency,
                timeline(seconds, began, done, clock));
    }

    /** Spreads each interval's transactions evenly over the variant's time in it. The last second takes any time that is over. */
    private List<PgbenchFigures.Second> timeline(int seconds, long began, double done, VariantClock clock) {
        Timeline nanos = new Timeline(0, seconds);
        Timeline counts = new Timeline(0, seconds);
        Timeline timedCounts = new Timeline(0, seconds);
        Timeline latencySums = new Timeline(0, seconds);
        long origin = clock.at(began);
        long from = began;
        double left = done;
        double millisLeft = done * figure("latency average =");
        long connecting = Math.round(1e6 * figure("initial connection time ="));
        for (int i = 0; i <= progress.size(); i++) {
            boolean reported = i < progress.size(); // what follows the last line is known only from the total
            long to = reported ? Math.clamp(progress.get(i).time(), from, ended) : ended;
            // The first line's rate is over the time since pgbench's threads started, which includes connecting.
            long since = i == 0 ? from - connecting : from;
            double count = reported ? progress.get(i).tps() * (to - since) / 1e9 : Math.max(0, left);
            long start = clock.at(from) - origin;
            long end = clock.at(to) - origin;
            nanos.add((double) (end - start), start, end);
            counts.add(count, start, end);
            double latency = reported ? progress.get(i).latency() : millisLeft / count;
            // pgbench rounds to a microsecond, and the remainder has the rounding of all the lines.
            if (to > from && (reported || (count > 0 && millisLeft > 20 * ROUNDING_MILLIS * done))) {
                timedCounts.add(count, start, end);
                latencySums.add(count * latency * (end - start) / (to - from), start, end);
            }
            left -= count;
            millisLeft -= count * latency;
            from = to;
        }
        return nanos.seconds()
                .mapToObj(second -> new PgbenchFigures.Second(
                        counts.perSecond(second, nanos), latencySums.at(second) / timedCounts.at(second)))
                .toList();
    }
}

package dev.benchbook.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchbook.model.BenchbookException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/** Internal. Requests to a child and its answers, a line each. Of what else it prints, the end is kept. */
public final class LineChannel {
    private static final int MOST_KEPT = 12;
    private static final int LONGEST_KEPT = 400;

    private final Process process;
    /** An empty one marks the end of the output. */
    private final BlockingQueue<Optional<String>> answers = new LinkedBlockingQueue<>();

    private final Deque<String> other = new ConcurrentLinkedDeque<>();
    private final Function<String, BenchbookException> ended;

    private LineChannel(Process process, Function<String, BenchbookException> ended) {
        this.process = process;
        this.ended = ended;
    }

    /**
     * Starts reading.
     *
     * @param marker what precedes an answer on its line
     * @param ended makes the error for a child that has ended, from the last that it printed
     */
    public static LineChannel of(ChildProcess child, String marker, Function<String, BenchbookException> ended) {
        LineChannel channel = new LineChannel(child.process(), ended);
        Thread.ofPlatform().daemon().start(() -> channel.read(marker));
        return channel;
    }

    private void read(String marker) {
        try {
            process.inputReader(UTF_8).lines().forEach(line -> {
                if (line.contains(marker)) {
                    answers.add(Optional.of(StringUtils.substringAfter(line, marker)));
                } else if (other.add(StringUtils.abbreviate(line, LONGEST_KEPT)) && other.size() > MOST_KEPT) {
                    other.removeFirst();
                }
            });
        } catch (UncheckedIOException e) {
            // The child was killed, which closed the stream.
        } finally {
            answers.add(Optional.empty());
        }
    }

    public void send(String line) {
        try {
            process.getOutputStream().write(line.concat("\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            // The child has ended. Waiting for its answer reports why.
        }
    }

    public boolean hasAnswer() {
        return !answers.isEmpty();
    }

    /** The next answer, if it comes within so many nanoseconds. */
    public Optional<String> answer(long nanos) {
        try {
            Optional<String> answer = answers.poll(nanos, TimeUnit.NANOSECONDS);
            return answer == null
                    ? Optional.empty()
                    : Optional.of(answer.orElseThrow(() -> ended.apply(String.join("\n", other))));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BenchbookException("The trial was interrupted.", e);
        }
    }
}

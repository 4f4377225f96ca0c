package dev.benchbook.system.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Journal;
import dev.benchbook.host.Mapping;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.Command;
import dev.benchbook.process.Freezer;
import dev.benchbook.process.Pid;
import dev.benchbook.process.ProcessTree;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The worker's handle on a {@link MicrobenchmarkMain} process. */
final class MicrobenchmarkProcess implements Instance, MicrobenchmarkControl {
    private final LaunchPlan plan;
    private final MicrobenchmarkMain.Job job;
    private final Journal journal;
    private final Duration timeout;

    /** The process's answer lines. An empty string marks the end of its output. */
    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();

    private final Queue<String> otherOutput = new ConcurrentLinkedQueue<>();
    private @Nullable Started started;

    private record Started(ChildProcess child, DataOutputStream requests, ProcessTree tree, Freezer freezer) {}

    /** {@code timeout} limits both the set-up time and the overrun of a window. */
    MicrobenchmarkProcess(LaunchPlan plan, MicrobenchmarkMain.Job job, Journal journal, Duration timeout) {
        this.plan = plan;
        this.job = job;
        this.journal = journal;
        this.timeout = timeout;
    }

    private Started started() {
        return requireNonNull(started);
    }

    @Override
    public void start() {
        // Compile in the foreground, so that no measured loop is timed before it is compiled.
        List<String> java = Command.java(
                MicrobenchmarkMain.class,
                "-Xmx64m",
                "-XX:CompileCommand=quiet",
                "-XX:CompileCommand=BackgroundCompilation," + MicrobenchmarkMain.class.getPackageName()
                        + ".*::*,false");
        try {
            ChildProcess child = Command.of(plan.process().argvPrefix(), java)
                    .withVariables(plan.process().environment())
                    .environment("LC_ALL", "C.UTF-8")
                    .withAffinity(plan.process().affinity())
                    .startWithPipe(journal);
            ProcessTree tree = new ProcessTree(child.pid());
            started = new Started(
                    child, new DataOutputStream(child.process().getOutputStream()), tree, new Freezer(tree, journal));
            Thread.ofPlatform().daemon().start(() -> read(child));
            started.requests().writeUTF(Json.write(job));
        } catch (IOException e) {
            throw endedEarly();
        }
        state();
    }

    private void read(ChildProcess child) {
        try {
            child.process()
                    .inputReader(UTF_8)
                    .lines()
                    .forEach(line -> (line.startsWith("{") || line.startsWith(MicrobenchmarkMain.DONE)
                                    ? answers
                                    : otherOutput)
                            .add(line));
        } catch (UncheckedIOException e) {
            otherOutput.add(String.valueOf(e.getMessage()));
        }
        answers.add("");
    }

    private BenchbookException endedEarly() {
        return new BenchbookException("The microbenchmark's process ended early, perhaps for lack of memory. "
                + new Command.Finished(1, String.join("\n", otherOutput)).lastLines());
    }

    @Override
    public BenchbookException overdue() {
        return new BenchbookException("The microbenchmark did not answer within " + Units.time(timeout)
                + ". If it needs longer, say so with timeout(...).");
    }

    @Override
    public void send(int request, long... arguments) {
        try {
            started().requests().write(request);
            for (long argument : arguments) {
                started().requests().writeLong(argument);
            }
            started().requests().flush();
        } catch (IOException e) {
            // The process has exited. Reading its answer reports why.
        }
    }

    @Override
    public Optional<String> answer(long nanos) throws InterruptedException {
        String line = answers.poll(nanos, TimeUnit.NANOSECONDS);
        if (line != null && line.isEmpty()) {
            throw endedEarly();
        }
        String refusal = line != null && line.startsWith("{") ? parse(line).refusal() : null;
        if (refusal != null) {
            throw new Unavailable(refusal);
        }
        return Optional.ofNullable(line);
    }

    private static MicrobenchmarkMain.Report parse(String line) {
        try {
            return Json.MAPPER.readValue(line, MicrobenchmarkMain.Report.class);
        } catch (JsonProcessingException e) {
            throw new BenchbookException("The microbenchmark's report cannot be read: " + line, e);
        }
    }

    @Override
    public MicrobenchmarkMain.Report state() {
        send(MicrobenchmarkMain.REPORT);
        try {
            return parse(answer(timeout.toNanos()).orElseThrow(this::overdue));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BenchbookException("The microbenchmark was interrupted.", e);
        }
    }

    private String path(String name) {
        return "/proc/" + started().child().pid().number() + "/" + name;
    }

    @Override
    public String procFile(String name) {
        return plan.host().read(path(name)).orElse("");
    }

    @Override
    public String environ() {
        return procFile("environ");
    }

    @Override
    public Mapping memory() {
        return Mapping.around(state().address(), procFile("smaps"));
    }

    @Override
    public List<Evidence> evidence(Moment moment) {
        return state().evidence();
    }

    @Override
    public long pause(Set<Long> exempt) {
        return started().freezer().freeze(exempt, _ -> true);
    }

    @Override
    public void resume(Runnable beforeWorkers) {
        started().freezer().thaw();
        beforeWorkers.run();
    }

    @Override
    public List<Long> processes() {
        return started().tree().members().stream().map(Pid::number).toList();
    }

    @Override
    public void stop(boolean keepData) {
        if (started != null) {
            started.child().close();
            started.freezer().close();
        }
    }

    @Override
    public Capabilities capabilities() {
        return Capabilities.NONE.with(MicrobenchmarkControl.class, this);
    }

    @Override
    public int threads() {
        return job.workload() instanceof WorkloadSpec.Records records ? records.threads() : 1;
    }
}

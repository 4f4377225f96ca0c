package dev.benchbook.fork;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import one.profiler.AsyncProfiler;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/**
 * The JVM of one trial. It is compiled with the benchmark, as it may run on a JDK as old as 11.
 *
 * <p>The arguments are JMH's, then "--" and each parameter's name and value, which JMH's -p would split at commas.
 *
 * <p>This class is JMH's first profiler, so it can hold each iteration back until
 * the worker says "go". An iteration is given a time that never ends, and is ended on "stop" by interrupting the
 * runner's wait. Each request is a line on standard input, and has one answer.
 */
public final class ForkMain implements InternalProfiler {
    private static final PrintStream ANSWERS = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    private static final Semaphore GO = new Semaphore(0);
    private static final Semaphore BEGUN = new Semaphore(0);
    private static final int FRAMES_SHOWN = 4;

    private static final long STRANDED_MILLIS = 100;
    private static volatile BenchmarkParams benchmark;
    private static volatile int ended;

    /** The answer that is due when JMH comes to its next iteration, which it does only if the last one did not fail. */
    private static String due = "ready";

    public static void main(String[] arguments) {
        Thread runner = Thread.currentThread();
        new Thread(() -> serve(runner), "benchbook").start();
        try {
            // What the benchmark prints must neither load the worker nor be taken for an answer.
            System.setOut(new PrintStream("/dev/null", UTF_8));
            System.setErr(System.out);
            int end = Arrays.asList(arguments).indexOf("--");
            ChainedOptionsBuilder options =
                    new OptionsBuilder().parent(new CommandLineOptions(Arrays.copyOf(arguments, end)));
            for (int i = end + 1; i < arguments.length; i += 2) {
                options.param(arguments[i], arguments[i + 1]);
            }
            new Runner(options.build()).run();
        } catch (Throwable e) {
            fail(e);
        }
        answer(due);
    }

    private static void serve(Thread runner) {
        try {
            BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String line = requests.readLine(); line != null; line = requests.readLine()) {
                String[] request = line.split(" ", 2);
                if (line.equals("go")) {
                    begin(runner);
                } else if (line.equals("stop")) {
                    int iteration = ended;
                    runner.interrupt();
                    if (benchmark.getThreads() > 1) {
                        new Thread(() -> releaseStranded(iteration), "benchbook").start();
                    }
                } else {
                    answer(Base64.getEncoder().encodeToString(lookUp(request[0], request[1]).getBytes(UTF_8)));
                }
            }
            Runtime.getRuntime().halt(0);
        } catch (Throwable e) {
            fail(e);
        }
    }

    /**
     * The runner begins its only timed wait once the set-up is done. Of several threads, some may then still be in an untimed call
     * with which JMH lets them wait for each other.
     */
    private static void begin(Thread runner) {
        GO.release();
        BEGUN.acquireUninterruptibly();
        if (benchmark.getMode() != Mode.SingleShotTime) {
            do {
                LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(500));
            } while (runner.getState() != Thread.State.TIMED_WAITING
                    || (benchmark.getThreads() > 1 && threadsInTimedLoop() < benchmark.getThreads()));
            answer(Integer.toString(benchmark.getThreads()));
        }
    }

    /**
     * Threads that hand work to each other can be left waiting for one that has finished the iteration. JMH interrupts them at its
     * timeout, which is ten minutes by default. They are in untimed calls, so they are interrupted as soon as they are seen to be stuck.
     */
    private static void releaseStranded(int iteration) {
        Set<Thread> before = Set.of();
        while (true) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(STRANDED_MILLIS));
            if (ended != iteration) {
                return;
            }
            Set<Thread> calling = Thread.getAllStackTraces().entrySet().stream()
                    .filter(thread -> isInBenchmark(thread.getValue()))
                    .map(Map.Entry::getKey)
                    .collect(Collectors.toSet());
            boolean stuck = calling.size() < benchmark.getThreads() && threadsInTimedLoop() == 0
                    && calling.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING);
            if (stuck && calling.equals(before)) {
                calling.forEach(Thread::interrupt);
            }
            before = stuck ? calling : Set.of();
        }
    }

    private static boolean isInBenchmark(StackTraceElement[] stack) {
        for (int i = 1; i < stack.length; i++) {
            if (stack[i].getClassName().endsWith("_jmhTest")) {
                String method = stack[i - 1].getMethodName();
                return benchmark.getBenchmark().endsWith("." + method) || benchmark.getThreadGroupLabels().contains(method);
            }
        }
        return false;
    }

    private static long threadsInTimedLoop() {
        return Thread.getAllStackTraces().values().stream()
                .filter(stack -> Arrays.stream(stack).anyMatch(frame -> frame.getMethodName().endsWith("_jmhStub")))
                .count();
    }

    private static String lookUp(String kind, String name) throws IOException {
        switch (kind) {
            case "flag":
                try {
                    return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                            .getVMOption(name)
                            .getValue();
                } catch (IllegalArgumentException e) {
                    return "no such flag";
                }
            case "property":
                return System.getProperty(name, "no such property");
            default:
                return AsyncProfiler.getInstance().execute(name);
        }
    }

    private static void answer(String text) {
        ANSWERS.println("benchbook-fork: ".concat(text));
    }

    /** JMH wraps what a benchmark throws, and keeps it as a suppressed exception. */
    private static void fail(Throwable thrown) {
        Throwable cause = thrown;
        while (cause.getClass().getName().startsWith("org.openjdk.jmh.")
                && (cause.getCause() != null || cause.getSuppressed().length > 0)) {
            cause = cause.getCause() != null ? cause.getCause() : cause.getSuppressed()[0];
        }
        ANSWERS.println(cause);
        Arrays.stream(cause.getStackTrace())
                .takeWhile(frame -> !frame.getClassName().contains("jmh_generated"))
                .limit(FRAMES_SHOWN)
                .forEach(frame -> ANSWERS.println("  at " + frame));
        Runtime.getRuntime().halt(1);
    }

    @Override
    public String getDescription() {
        return "Lets Benchbook begin and end iterations";
    }

    @Override
    public void beforeIteration(BenchmarkParams parameters, IterationParams iteration) {
        benchmark = parameters;
        answer(due);
        GO.acquireUninterruptibly();
        BEGUN.release();
    }

    /** The answer has the score, the counted and all operations, the timed nanoseconds and the GC profiler's figures. */
    @Override
    public Collection<? extends Result<?>> afterIteration(
            BenchmarkParams parameters, IterationParams iteration, IterationResult result) {
        ended++;
        if (!result.getRawPrimaryResults().isEmpty()) {
            double rate = 0;
            for (Result<?> thread : result.getRawPrimaryResults()) {
                rate += parameters.getMode() == Mode.Throughput ? thread.getScore() : 1 / thread.getScore();
            }
            long counted = result.getMetadata().getMeasuredOps();
            due = result.getPrimaryResult().getScore() + " " + counted + " " + result.getMetadata().getAllOps()
                    + " " + counted / rate * parameters.getTimeUnit().toNanos(1)
                    + " " + secondary(result, "gc.alloc.rate.norm", Double.NaN)
                    + " " + secondary(result, "gc.count", 0) + " " + secondary(result, "gc.time", 0);
        }
        return List.of();
    }

    private static double secondary(IterationResult result, String name, double otherwise) {
        Result<?> found = result.getSecondaryResults().get(name);
        return found == null ? otherwise : found.getScore();
    }
}

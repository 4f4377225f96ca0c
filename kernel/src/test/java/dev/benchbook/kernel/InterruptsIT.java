package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.kernel.message.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InterruptsIT extends SharedKernel {
    private static final List<String> ENDLESS = List.of(
            "Thread.sleep(600_000);",
            "while (true) {}",
            "int a = 1; int b = a + 1; class Later {} Thread.sleep(600_000);",
            "for (long i = 0; ; i++) { if (i % 100_000_000 == 0) System.out.println(i); }",
            "!sleep 600",
            "new Object() { public String toString() { for (;;) {} } }",
            "while (true) { try { Thread.sleep(50); } catch (InterruptedException e) {} }",
            "\"a\".repeat(60).matches(\"(.*a){25}b\")");

    private static void interruptAfter(Kernel target, String code, long micros) throws InterruptedException {
        Message request = target.start(code);
        while (!Kernel.next(target.iopub).parent().equals(request.header())) {
            // Until the kernel says that it is busy with this cell.
        }
        TimeUnit.MICROSECONDS.sleep(micros);
        target.interrupt();
        assertThat(target.collect(request).traceback())
                .as("%s after %d µs", code, micros)
                .containsIgnoringCase("interrupt")
                .doesNotContain("do_it$");
    }

    private static void atRandomMoments(long seed, int count) throws InterruptedException {
        Random random = new Random(seed);
        for (int i = 0; i < count; i++) {
            interruptAfter(kernel, ENDLESS.get(i % ENDLESS.size()), (long) Math.pow(500_000, random.nextDouble()));
            assertThat(kernel.value("40 + " + i)).isEqualTo(Integer.toString(40 + i));
        }
    }

    @Test
    void noneIsLostAndTheNextCellRuns() throws InterruptedException {
        atRandomMoments(1, 32);
    }

    @Test
    void noneIsLostOnALoadedMachine() throws InterruptedException {
        kernel.value(
                "var loaded = new java.util.concurrent.atomic.AtomicBoolean(true);"
                        + " for (int i = 0; i < 3 * Runtime.getRuntime().availableProcessors(); i++) Thread.ofPlatform().daemon().start(() -> { while (loaded.get()) {} });");
        try {
            atRandomMoments(2, 8);
            assertThat(kernel.interrupted("System.out.println(\"ready\"); " + ENDLESS.getLast())
                            .status())
                    .isEqualTo("error");
        } finally {
            kernel.value("loaded.set(false);");
        }
    }

    @Test
    void theFirstCellOfAFreshKernelIsInterrupted(@TempDir Path own) throws IOException, InterruptedException {
        try (Kernel fresh = new Kernel(own)) {
            interruptAfter(fresh, ENDLESS.getFirst(), 0);
            assertThat(fresh.value("6 * 7")).isEqualTo("42");
        }
    }

    @Test
    void anInterruptOfAnIdleKernelDoesNothing() {
        kernel.value("1");
        kernel.interrupt();
        assertThat(kernel.value("Thread.sleep(300); 2")).isEqualTo("2");
    }

    @Test
    void anInterruptMayComeOnTheShellChannel() {
        Message request = kernel.start("System.out.println(\"ready\"); Thread.sleep(600_000);");
        kernel.awaitOutput("ready");
        kernel.send(kernel.shell, "interrupt_request", Map.of());
        assertThat(Kernel.next(kernel.shell).type()).isEqualTo("interrupt_reply");
        assertThat(kernel.collect(request).status()).isEqualTo("error");
    }

    @Test
    void aTaskOnAnEarlierCellsExecutorStopsAndTheExecutorStillWorks() throws InterruptedException {
        kernel.value("var pool = Executors.newSingleThreadExecutor(); pool.submit(() -> 0).get();");
        kernel.interrupted("pool.submit(() -> { System.out.println(\"ready\"); while (true) {} }).get()");
        assertThat(kernel.value("pool.submit(() -> 7).get(60, TimeUnit.SECONDS)"))
                .isEqualTo("7");
    }

    @Test
    void anEarlierCellsBusyThreadIsNamedAndLeftAlone() throws InterruptedException {
        kernel.value(
                "var on = new java.util.concurrent.atomic.AtomicBoolean(true); var spinner = Thread.ofPlatform().name(\"spinner\").start(() -> { while (on.get()) {} });");
        assertThat(kernel.interrupted("System.out.println(\"ready\"); Thread.sleep(600_000);").stream("stderr"))
                .contains("spinner");
        assertThat(kernel.value("boolean alive = spinner.isAlive(); on.set(false); alive"))
                .isEqualTo("true");
    }

    @Test
    void anExperimentWarnsOfABusyKernel() {
        String run = """
                Experiment.of("busy").baseline("A", Program.shell("touch running; sleep 2; rm running"))
                    .warmup(Duration.ZERO).measure(ofSeconds(1)).rounds(1).run().toString()""";
        assertThat(kernel.value(run)).doesNotContain("own kernel");
        // They spin only while the program runs. One thread may get too little of a machine that other tests are using.
        kernel.value("""
                var busy = new java.util.concurrent.atomic.AtomicBoolean(true);
                for (int i = 0; i < 12; i++) Thread.ofPlatform().start(() -> {
                    while (busy.get()) if (!new File("running").exists()) java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
                });""");
        try {
            assertThat(kernel.value(run)).contains("The notebook's own kernel used");
        } finally {
            kernel.value("busy.set(false);");
        }
    }
}

package dev.benchbook.kernel.benchmark;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchbook.failure.Require;
import dev.benchbook.host.Host;
import dev.benchbook.kernel.message.ConnectionFile;
import dev.benchbook.kernel.message.Message;
import dev.benchbook.kernel.transport.Channel;
import dev.benchbook.process.Ports;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.Median;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;

/** Times this kernel, and beside it the one whose kernel.json the variable OTHER_KERNEL names. */
final class KernelRace implements AutoCloseable {
    private static final int ROUNDS = 3;
    private static final Path OWN =
            Benchmarks.CHECKOUT.resolve("target/prefix/share/jupyter/kernels/benchbook/kernel.json");
    private static final int CELLS = 1000;
    /** Each gives the number that stands for #. */
    private static final List<String> KINDS_OF_CELL = List.of(
            "int v# = #; v#",
            "int f#(int x) { return x + v#; } f#(0)",
            "record R#(int x) {} var r# = new R#(f#(0)); r#.x()",
            "var list = List.of(r#); list.stream().mapToInt(R#::x).sum()",
            "for (int i = 0; i < 1; i++) { System.out.println(v#); }");

    private static final String LOOP =
            "long spin(long n) { long x = 1; for (long i = 0; i < n; i++) { x += x >>> 3 ^ i; } return x; }"
                    + " long timed() { long t = System.nanoTime(); long x = spin(300_000_000L); return x == 0 ? 0 : System.nanoTime() - t; }";

    private final ZContext context = new ZContext();
    private final Process process;
    private final ConnectionFile connection;
    private final Channel shell;
    private final Channel iopub;

    private KernelRace(Path spec) throws IOException {
        ObjectNode fields = new ObjectMapper()
                .createObjectNode()
                .put("key", UUID.randomUUID().toString())
                .put("ip", "127.0.0.1")
                .put("transport", "tcp")
                .put("signature_scheme", "hmac-sha256");
        for (String channel : List.of("shell", "control", "iopub", "stdin", "hb")) {
            fields.put(channel + "_port", Ports.reserve());
        }
        Path file = Files.writeString(Path.of("connection.json").toAbsolutePath(), fields.toString());
        ProcessBuilder builder = new ProcessBuilder(new ObjectMapper()
                .readTree(spec.toFile())
                .path("argv")
                .valueStream()
                .map(word -> word.asText()
                        .replace("{connection_file}", file.toString())
                        .replace("{resource_dir}", spec.getParent().toString())
                        .replaceFirst("^java$", System.getProperty("java.home") + "/bin/java"))
                .toList());
        process = builder.redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        connection = new ConnectionFile(fields);
        shell = connect(SocketType.DEALER, "shell");
        iopub = connect(SocketType.SUB, "iopub");
        do {
            shell.send(connection.codec().answer(null, "kernel_info_request", Map.of()));
            shell.receive(60_000).orElseThrow();
        } while (iopub.receive(20).isEmpty());
    }

    private Channel connect(SocketType type, String name) {
        ZMQ.Socket socket = context.createSocket(type);
        socket.setReconnectIVL(10);
        socket.setHandshakeIvl(1000);
        socket.setRcvHWM(0);
        if (type == SocketType.SUB) {
            socket.subscribe("");
        }
        socket.connect(connection.address(name));
        return new Channel(socket, connection.codec());
    }

    /** What the request printed or gave. */
    private String ask(String type, String code) {
        Message request = connection
                .codec()
                .answer(
                        null,
                        type + "_request",
                        Map.of(
                                "code",
                                code,
                                "cursor_pos",
                                code.length(),
                                "silent",
                                false,
                                "store_history",
                                true,
                                "user_expressions",
                                Map.of()));
        shell.send(request);
        StringBuilder output = new StringBuilder();
        for (Optional<Message> next; (next = iopub.receive(10_000)).isPresent(); ) {
            output.append(next.get().text("text"))
                    .append(next.get().content().path("data").path("text/plain").asText());
            if (next.get().text("execution_state").equals("idle")
                    && next.get()
                            .parent()
                            .path("msg_id")
                            .equals(request.header().path("msg_id"))) {
                break;
            }
        }
        shell.receive(60_000).orElseThrow();
        return output.toString();
    }

    private double millis(String type, String code) {
        long began = System.nanoTime();
        ask(type, code);
        return (System.nanoTime() - began) / 1e6;
    }

    private long cpuNanos() {
        String tasks = "/proc/" + process.pid() + "/task";
        return Host.LOCAL.list(tasks, "\\d+").stream()
                .mapToLong(task -> Long.parseLong(Host.LOCAL
                        .read(tasks + "/" + task + "/schedstat")
                        .orElse("0")
                        .split(" ")[0]))
                .sum();
    }

    private static double median(DoubleStream values) {
        return Median.withDefaults().evaluate(values.toArray());
    }

    private static void race(Path spec, BiConsumer<String, Double> figure) throws IOException, InterruptedException {
        long began = System.nanoTime();
        try (KernelRace kernel = new KernelRace(spec)) {
            kernel.ask("execute", "6 * 7");
            figure.accept("launch to first result, ms", (System.nanoTime() - began) / 1e6);
            figure.accept(
                    "warm cell, ms",
                    median(Arrays.stream(
                            IntStream.range(0, 30)
                                    .mapToDouble(
                                            i -> kernel.millis("execute", "int v" + i + " = " + i + "; v" + i + " + 1"))
                                    .toArray(),
                            10,
                            30)));
            figure.accept(
                    "warm completion, ms",
                    median(IntStream.range(0, 7).mapToDouble(_ -> kernel.millis("complete", "Math.ab"))));
            Thread.sleep(3000);
            long before = kernel.cpuNanos();
            Thread.sleep(2000);
            figure.accept("idle CPU, %", Math.max(0, kernel.cpuNanos() - before) / 2e7);
            figure.accept("memory, MB", kernel.megabytes());
            kernel.ask("execute", LOOP + " timed(); timed();");
            figure.accept("tight loop, ns a turn", Double.parseDouble(kernel.ask("execute", "timed()")) / 3e8);
            began = System.nanoTime();
            figure.accept("lines that arrive of 200,000", (double)
                    kernel.ask("execute", "for (int i = 0; i < 200000; i++) System.out.println(i);")
                            .lines()
                            .count());
            figure.accept("200,000 lines, ms", (System.nanoTime() - began) / 1e6);
        }
    }

    /** A notebook of 1,000 cells that declare variables, methods and classes, print, and use what came before. */
    static void longNotebook() throws IOException {
        try (KernelRace kernel = new KernelRace(OWN)) {
            double[] millis = new double[CELLS];
            for (int i = 0; i < CELLS; i++) {
                long began = System.nanoTime();
                String output = kernel.ask(
                        "execute",
                        KINDS_OF_CELL
                                .get(i % KINDS_OF_CELL.size())
                                .replace("#", Integer.toString(i / KINDS_OF_CELL.size())));
                millis[i] = (System.nanoTime() - began) / 1e6;
                Require.that(
                        output.strip().equals(Integer.toString(i / KINDS_OF_CELL.size())),
                        "Cell " + i + " gave " + output);
            }
            double early = Arrays.stream(millis, 25, 75).average().orElseThrow();
            double late = Arrays.stream(millis, CELLS - 50, CELLS).average().orElseThrow();
            Benchmarks.say(
                    "a cell around the 50th: %.1f ms; before the 1,000th: %.1f ms; ratio %.2f",
                    early, late, late / early);
            for (String line : List.of(
                    "import java.util.zip.*;",
                    "import java.text.Collator;",
                    "import static java.lang.Math.*;",
                    "import module java.sql;")) {
                Benchmarks.say("%s %.0f ms", line, kernel.millis("execute", line));
            }
            Benchmarks.say("memory: %.0f MB", kernel.megabytes());
        }
    }

    private double megabytes() {
        return (double) Host.LOCAL
                        .amount("/proc/" + process.pid() + "/status", "VmRSS")
                        .orElseThrow()
                / Units.MB;
    }

    static void run() throws IOException, InterruptedException {
        List<Path> specs = Stream.concat(
                        Stream.of(OWN),
                        Stream.ofNullable(System.getenv("OTHER_KERNEL")).map(Path::of))
                .toList();
        Map<String, Map<Path, List<Double>>> figures = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (Path spec : round % 2 == 0 ? specs : specs.reversed()) {
                race(
                        spec,
                        (name, value) -> figures.computeIfAbsent(name, _ -> new HashMap<>())
                                .computeIfAbsent(spec, _ -> new ArrayList<>())
                                .add(value));
            }
        }
        figures.forEach((name, bySpec) -> {
            double[] medians = specs.stream()
                    .mapToDouble(spec -> median(bySpec.get(spec).stream().mapToDouble(Double::doubleValue)))
                    .toArray();
            Benchmarks.say(
                    "%s: %s",
                    name,
                    Units.figure(medians[0])
                            + (medians.length > 1
                                    ? ", the other " + Units.figure(medians[1]) + ", share "
                                            + Units.figure(medians[0] / medians[1])
                                    : ""));
        });
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        context.close();
    }
}

package dev.benchbook.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchbook.kernel.cli.Main;
import dev.benchbook.kernel.message.Codec;
import dev.benchbook.kernel.message.ConnectionFile;
import dev.benchbook.kernel.message.Message;
import dev.benchbook.kernel.transport.Channel;
import dev.benchbook.process.Ports;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;

/** A real kernel process, and a client that talks to it over ZeroMQ. */
final class Kernel implements AutoCloseable {
    static final Path CHECKOUT = Path.of(System.getProperty("checkout"));
    static final Path JARS = CHECKOUT.resolve("kernel/target/jars");
    static final String WITHOUT_AGENT = "without agent";

    /** For a kernel whose own speed is not the subject. There C2 only takes time from the other tests. */
    static final String WITHOUT_C2 = "-XX:TieredStopAtLevel=1";

    private static final int PATIENCE_MILLIS = 120_000;
    private static final int ASK_AGAIN_MILLIS = 5000;

    final Process process;
    final Codec codec;
    final Channel shell;
    final Channel control;
    final Channel stdin;
    final Channel iopub;
    final Map<String, ZMQ.Socket> sockets = new HashMap<>();
    private final ZContext context = new ZContext();
    private final ConnectionFile connection;

    /** What one request brought. */
    public record Outcome(JsonNode reply, List<Message> published) {
        String status() {
            return reply.path("status").asText();
        }

        Stream<JsonNode> all(String type) {
            return published.stream().filter(m -> m.type().equals(type)).map(Message::content);
        }

        String stream(String name) {
            return all("stream")
                    .filter(c -> c.path("name").asText().equals(name))
                    .map(c -> c.path("text").asText())
                    .collect(joining());
        }

        String result(String mediaType) {
            return all("execute_result")
                    .map(c -> c.path("data").path(mediaType).asText())
                    .findFirst()
                    .orElse(null);
        }

        String traceback() {
            return reply.path("traceback").valueStream().map(JsonNode::asText).collect(joining("\n"));
        }
    }

    Kernel(Path folder, String... javaOptions) throws IOException {
        this(folder, Map.of(), javaOptions);
    }

    Kernel(Path folder, Map<String, String> environment, String... javaOptions) throws IOException {
        ObjectNode fields = new ObjectMapper()
                .createObjectNode()
                .put("key", UUID.randomUUID().toString());

        for (String channel : List.of("shell", "control", "iopub", "stdin", "hb")) {
            fields.put(channel + "_port", Ports.reserve());
        }
        Path file = Files.writeString(Files.createTempFile(folder, "connection", ".json"), fields.toString());
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        command.addAll(List.of( // as the launcher has them
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:CompilerDirectivesFile=" + CHECKOUT.resolve("install/jit.json"),
                "-XX:-DisplayVMOutput"));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-XX:TieredStopAtLevel")
                        && System.getenv("BENCHBOOK_PYTHON") == null) // in a quick run
                .forEach(command::add);
        if (System.getenv("BENCHBOOK_PYTHON") != null) {
            command.addAll(List.of(
                    "-XX:AOTCache=" + Installed.prefix().resolve("lib/benchbook/kernel.aot"),
                    "-XX:-AOTAdapterCaching",
                    "-XX:+UseSerialGC",
                    "-Xlog:disable"));
        }
        command.addAll(List.of(javaOptions));
        String jar = (System.getenv("BENCHBOOK_PYTHON") == null
                        ? JARS
                        : Installed.prefix().resolve("lib/benchbook"))
                .resolve("benchbook.jar")
                .toString();
        command.addAll(
                command.remove(WITHOUT_AGENT) ? List.of("-cp", jar, Main.class.getName()) : List.of("-jar", jar));
        command.addAll(List.of("kernel", file.toString()));
        process = new Terminal(folder, environment)
                .builder(command.toArray())
                .redirectOutput(folder.resolve("kernel.log").toFile())
                .start();
        connection = new ConnectionFile(fields);
        codec = connection.codec();
        shell = connect(SocketType.DEALER, "shell");
        control = connect(SocketType.DEALER, "control");
        stdin = connect(SocketType.DEALER, "stdin");
        iopub = connect(SocketType.SUB, "iopub");
        connect(SocketType.REQ, "hb");
        awaitStart(folder.resolve("kernel.log"));
    }

    /** Asks until both the reply and a broadcast arrive, as Jupyter does: what is sent while a socket still connects can be lost. */
    private void awaitStart(Path log) throws IOException {
        long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
        while (!isAnswered(send(shell, "kernel_info_request", Map.of()))
                || iopub.receive(200).isEmpty()) {
            if (!process.isAlive() || System.currentTimeMillis() > deadline) {
                String failure = (process.isAlive() ? "the kernel is silent" : "the kernel has ended") + ":\n"
                        + Files.readString(log);
                close();
                throw new AssertionError(failure);
            }
        }
    }

    /** Late replies to earlier requests are dropped. */
    private boolean isAnswered(Message request) {
        return Stream.generate(() -> shell.receive(ASK_AGAIN_MILLIS))
                .takeWhile(Optional::isPresent)
                .anyMatch(reply -> reply.orElseThrow().parent().equals(request.header()));
    }

    private Channel connect(SocketType type, String name) {
        ZMQ.Socket socket = context.createSocket(type);
        socket.setIdentity("client".getBytes(UTF_8));
        socket.setHandshakeIvl(1000);
        socket.setRcvHWM(0);
        if (type == SocketType.SUB) {
            socket.subscribe("");
        }
        socket.connect(connection.address(name));
        sockets.put(name, socket);
        return new Channel(socket, connection.codec());
    }

    static Message next(Channel channel) {
        return channel.receive(PATIENCE_MILLIS).orElseThrow(() -> new AssertionError("the kernel is silent"));
    }

    Message send(Channel channel, String type, Map<String, ?> content) {
        Message request = codec.answer(null, type, content);
        channel.send(request);
        return request;
    }

    Message start(String code) {
        return send(shell, "execute_request", Map.of("code", code, "allow_stdin", true));
    }

    Outcome collect(Message request) {
        List<Message> published = new ArrayList<>();
        while (published.isEmpty()
                || !published.getLast().text("execution_state").equals("idle")) {
            Message message = next(iopub);
            if (message.parent().equals(request.header())) {
                published.add(message);
            }
        }
        Message reply = next(shell);
        assertThat(reply.parent()).isEqualTo(request.header());
        return new Outcome(reply.content(), published);
    }

    Outcome ask(String type, Map<String, ?> content) {
        return collect(send(shell, type + "_request", content));
    }

    Outcome run(String code) {
        return collect(start(code));
    }

    String value(String code) {
        Outcome outcome = run(code);
        assertThat(outcome.status()).as(outcome.traceback()).isEqualTo("ok");
        return outcome.result("text/plain");
    }

    /** Waits for a message that has this text anywhere in it, other than the echo of a cell. */
    Message awaitOutput(String text) {
        return Stream.generate(() -> next(iopub))
                .filter(m -> !m.type().equals("execute_input")
                        && m.content().toString().contains(text))
                .findFirst()
                .orElseThrow();
    }

    void interrupt() {
        send(control, "interrupt_request", Map.of());
        assertThat(next(control).type()).isEqualTo("interrupt_reply");
    }

    /** Starts code that prints "ready" just before it blocks, and interrupts it then. */
    Outcome interrupted(String code) throws InterruptedException {
        Message request = start(code);
        awaitOutput("ready");
        Thread.sleep(500);
        interrupt();
        return collect(request);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        context.close();
    }
}

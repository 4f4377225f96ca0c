package dev.benchbook.kernel.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.benchbook.kernel.message.Codec;
import dev.benchbook.kernel.message.ConnectionFile;
import dev.benchbook.kernel.message.Message;
import dev.benchbook.model.BenchbookException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/** Binds the five channels. The session's threads own shell and control; the other three have threads here. */
public final class Transport {
    /** JeroMQ occasionally stalls in a new connection's handshake. Timing out makes the client reconnect. */
    private static final int HANDSHAKE_MILLIS = 1000;

    private static final int PROMPT_POLL_MILLIS = 100;

    private final Codec codec;
    private final Channel shell;
    private final Channel control;
    private final Channel iopub;
    private final Channel stdin;
    private final ExecutorService publisher;
    private final ExecutorService prompter;

    private Transport(Codec codec, Map<String, Channel> channels, ExecutorService publisher, ExecutorService prompter) {
        this.codec = codec;
        this.publisher = publisher;
        this.prompter = prompter;
        iopub = requireNonNull(channels.get("iopub"));
        shell = requireNonNull(channels.get("shell"));
        control = requireNonNull(channels.get("control"));
        stdin = requireNonNull(channels.get("stdin"));
    }

    public static Transport bind(ConnectionFile connection) {
        ZContext context = new ZContext();
        Codec codec = connection.codec();
        Map<String, Channel> channels = new HashMap<>();
        for (String name : List.of("iopub", "shell", "control", "stdin")) {
            SocketType type = name.equals("iopub") ? SocketType.PUB : SocketType.ROUTER;
            channels.put(name, new Channel(bind(context, type, connection.address(name)), codec));
        }
        try {
            Heartbeat.start(connection.address("hb"));
        } catch (IOException e) {
            throw cannotListen(connection.address("hb"), e);
        }
        return new Transport(codec, channels, singleThreadExecutor("iopub"), singleThreadExecutor("stdin"));
    }

    private static ExecutorService singleThreadExecutor(String name) {
        ThreadPoolExecutor executor = new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform()
                        .name(name)
                        .daemon()
                        .group(Thread.currentThread().getThreadGroup())
                        .inheritInheritableThreadLocals(false)
                        .factory());
        executor.prestartCoreThread();
        return executor;
    }

    private static ZMQ.Socket bind(ZContext context, SocketType type, String address) {
        ZMQ.Socket socket = context.createSocket(type);
        socket.setSndHWM(0); // with a limit, ZeroMQ silently drops output; the cell's output limit bounds the queue
        socket.setHandshakeIvl(HANDSHAKE_MILLIS);
        if (type == SocketType.ROUTER) {
            socket.setRouterHandover(true); // a browser tab that reconnects keeps its identity
        }
        try {
            socket.bind(address);
        } catch (ZMQException e) {
            throw cannotListen(address, e);
        }
        return socket;
    }

    private static BenchbookException cannotListen(String address, Exception cause) {
        return new BenchbookException(
                "Cannot listen on " + address + " (" + cause
                        + "). Restart the kernel, so that Jupyter picks other ports.",
                cause);
    }

    public Codec codec() {
        return codec;
    }

    public Channel shell() {
        return shell;
    }

    public Channel control() {
        return control;
    }

    /** Broadcasts in the order of the calls, from any thread. */
    public void publish(@Nullable Message cause, String type, Map<String, ?> content) {
        publisher.execute(() -> {
            Message message = codec.answer(cause, type, content);
            iopub.send(
                    new Message(List.of(type.getBytes(UTF_8)), message.header(), message.parent(), message.content()));
        });
    }

    /** Sends an input_request to the client that sent {@code cause}, and blocks until it replies. */
    public String ask(Message cause, String prompt) throws InterruptedException {
        AtomicBoolean waiting = new AtomicBoolean(true);
        CompletableFuture<String> line = new CompletableFuture<>();
        Message request = codec.answer(cause, "input_request", Map.of("prompt", prompt, "password", false));
        // Queued through the publisher thread, so that earlier output is sent before the prompt.
        publisher.execute(() -> prompter.execute(() -> {
            while (stdin.receive(0).isPresent()) {
                Thread.onSpinWait(); // discard late replies to an interrupted prompt
            }
            stdin.send(request);
            while (waiting.get() && !line.isDone()) {
                stdin.receive(PROMPT_POLL_MILLIS)
                        .filter(reply -> reply.type().equals("input_reply"))
                        .ifPresent(reply -> line.complete(reply.text("value")));
            }
        }));
        try {
            return line.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        } finally {
            waiting.set(false);
        }
    }

    /** Waits up to about a second for queued messages to be sent. */
    public void drain() throws InterruptedException {
        CountDownLatch published = new CountDownLatch(1);
        publisher.execute(published::countDown);
        if (published.await(1, TimeUnit.SECONDS)) {
            Thread.sleep(50);
        }
    }
}

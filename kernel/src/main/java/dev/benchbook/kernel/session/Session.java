package dev.benchbook.kernel.session;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.benchbook.kernel.magic.Interpreter;
import dev.benchbook.kernel.message.ConnectionFile;
import dev.benchbook.kernel.message.Message;
import dev.benchbook.kernel.shell.CellFailure;
import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.kernel.transport.Channel;
import dev.benchbook.kernel.transport.Transport;
import dev.benchbook.model.Units;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Serves a Jupyter client. This is the one place that sends busy, reply and idle, so every request gets all three. */
public final class Session {
    private static final Duration PARENT_CHECK = ofSeconds(3);

    private final Transport transport;
    private final CompletableFuture<Shell> shell = new CompletableFuture<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Map<String, Handler> onControl;
    private final Map<String, Handler> onShell;

    private interface Handler {
        Map<String, ?> reply(Message request);
    }

    public Session(Supplier<ConnectionFile> connection) {
        // The compiler warms up while the sockets are bound and the client connects.
        Thread.ofPlatform()
                .name("start")
                .daemon()
                .start(() -> shell.completeAsync(Shell::new, Runnable::run).join());
        transport = new Transport(connection.get());
        CompletableFuture<Interpreter> interpreter = shell.thenApply(Interpreter::new);
        ExecuteHandler executeHandler = new ExecuteHandler(transport, shell::join, interpreter::join);
        IntrospectionHandlers introspection = new IntrospectionHandlers(interpreter::join);
        onControl = Map.of(
                "kernel_info_request", _ -> IntrospectionHandlers.kernelInfo(),
                "interrupt_request", _ -> interrupt(),
                "shutdown_request", request -> Map.of("status", "ok", "restart", request.flag("restart", false)));
        onShell = new HashMap<>(onControl);
        onShell.putAll(Map.<String, Handler>of(
                "execute_request", executeHandler::execute,
                "history_request", executeHandler.history()::reply,
                "complete_request", introspection::complete,
                "inspect_request", introspection::inspect,
                "is_complete_request", introspection::isComplete,
                "comm_info_request", _ -> Map.of("status", "ok", "comms", Map.of())));
    }

    /** Serves until it is told to shut down or the Jupyter process that started it dies. */
    public void serve() throws InterruptedException {
        transport.publish(null, "status", Map.of("execution_state", "starting"));
        Thread.ofPlatform()
                .name("shell")
                .daemon()
                .stackSize(8 * Units.MB)
                .start(() -> serve(transport.shell(), onShell));
        Thread.ofPlatform().name("control").daemon().start(() -> serve(transport.control(), onControl));
        Optional<ProcessHandle> jupyter = Optional.ofNullable(System.getenv("JPY_PARENT_PID"))
                .filter(pid -> pid.matches("\\d+"))
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)));
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        while (!ended.await(PARENT_CHECK.toMillis(), TimeUnit.MILLISECONDS)) {
            // A zombie parent still counts as alive, so detect its death by this process being reparented.
            if (jupyter.isPresent()
                    && !(jupyter.equals(parent)
                            ? ProcessHandle.current().parent().equals(parent)
                            : jupyter.get().isAlive())) {
                break;
            }
        }
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
        transport.drain();
    }

    /** Stops the running cell. */
    public Map<String, ?> interrupt() {
        if (shell.state() == Future.State.SUCCESS) {
            shell.resultNow().interrupt();
        }
        return Map.of("status", "ok");
    }

    private void serve(Channel channel, Map<String, Handler> handlers) {
        while (true) {
            try {
                handle(channel, channel.receive(), handlers);
            } catch (RuntimeException | VirtualMachineError e) {
                LockSupport.parkNanos(ofMillis(10).toNanos()); // a cell has exhausted the heap; retry
            }
        }
    }

    private void handle(Channel channel, Message request, Map<String, Handler> handlers) {
        Handler handler = handlers.get(request.type());
        if (handler == null) {
            if (request.type().startsWith("comm_")) {
                refuseComm(request);
            }
            return;
        }
        transport.publish(request, "status", Map.of("execution_state", "busy"));
        Map<String, ?> reply;
        try {
            reply = handler.reply(request);
        } catch (RuntimeException | Error e) {
            reply = ExecuteHandler.error(new CellFailure(e.getClass().getName(), "The kernel could not answer: " + e));
        }
        // Drain the queue before replying, so that requests sent after the client sees the error are not aborted.
        List<Message> queued = ExecuteHandler.abortsQueue(request, reply) ? queued(channel) : List.of();
        channel.send(transport.codec().answer(request, request.type().replace("_request", "_reply"), reply));
        transport.publish(request, "status", Map.of("execution_state", "idle"));
        if (request.type().equals("shutdown_request")) {
            ended.countDown();
        }
        for (Message next : queued) {
            handle(
                    channel,
                    next,
                    next.type().equals("execute_request")
                            ? Map.of(next.type(), _ -> Map.of("status", "aborted"))
                            : handlers);
        }
    }

    private static List<Message> queued(Channel channel) {
        return Stream.generate(() -> channel.receive(25))
                .takeWhile(Optional::isPresent)
                .flatMap(Optional::stream)
                .toList();
    }

    /** The kernel has no comm targets, and the protocol requires closing a comm with an unknown target at once. */
    private void refuseComm(Message request) {
        transport.publish(request, "status", Map.of("execution_state", "busy"));
        if (request.type().equals("comm_open")) {
            transport.publish(request, "comm_close", Map.of("comm_id", request.text("comm_id"), "data", Map.of()));
        }
        transport.publish(request, "status", Map.of("execution_state", "idle"));
    }
}

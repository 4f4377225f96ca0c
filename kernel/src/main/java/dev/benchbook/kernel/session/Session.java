package dev.benchbook.kernel.session;

import static java.time.Duration.ofSeconds;

import dev.benchbook.kernel.magic.Interpreter;
import dev.benchbook.kernel.message.ConnectionFile;
import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.kernel.transport.Channel;
import dev.benchbook.kernel.transport.Transport;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Serves a Jupyter client: which handler answers which request, and when the kernel ends. */
public final class Session {
    private static final Duration PARENT_CHECK = ofSeconds(3);

    private final Transport transport;
    private final Interrupts interrupts = new Interrupts();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Map<String, RequestLoop.Handler> onControl;
    private final Map<String, RequestLoop.Handler> onShell;

    public static Session open(Supplier<ConnectionFile> connection) {
        CompletableFuture<Shell> shell = new CompletableFuture<>();
        // The compiler warms up while the sockets are bound and the client connects.
        Thread.ofPlatform()
                .name("start")
                .daemon()
                .start(() -> shell.completeAsync(Shell::start, Runnable::run).join());
        return new Session(Transport.bind(connection.get()), shell);
    }

    private Session(Transport transport, CompletableFuture<Shell> shell) {
        this.transport = transport;
        CompletableFuture<Interpreter> interpreter = shell.thenApply(Interpreter::new);
        ExecuteHandler executeHandler = new ExecuteHandler(transport, shell::join, interpreter::join, interrupts);
        DebugHandler debugHandler = new DebugHandler(shell::join);
        IntrospectionHandlers introspection = new IntrospectionHandlers(interpreter::join);
        onControl = Map.of(
                "kernel_info_request",
                _ -> IntrospectionHandlers.kernelInfo(),
                "interrupt_request",
                _ -> interrupt(),
                "debug_request",
                debugHandler::reply,
                "shutdown_request",
                request -> Map.of("status", "ok", "restart", request.flag("restart", false)));
        onShell = new HashMap<>(onControl);
        onShell.putAll(Map.<String, RequestLoop.Handler>of(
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
        serve("shell", transport.shell(), onShell, interrupts);
        serve("control", transport.control(), onControl, new Interrupts());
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
        interrupts.request();
        return Map.of("status", "ok");
    }

    private void serve(String name, Channel channel, Map<String, RequestLoop.Handler> handlers, Interrupts told) {
        Thread.ofPlatform()
                .name(name)
                .daemon()
                .start(new RequestLoop(name, transport, channel, handlers, told, ended::countDown)::serve);
    }
}

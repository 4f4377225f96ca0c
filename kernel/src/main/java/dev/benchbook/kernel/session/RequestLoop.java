package dev.benchbook.kernel.session;

import static java.time.Duration.ofMillis;

import dev.benchbook.kernel.message.Message;
import dev.benchbook.kernel.shell.evaluation.CellFailure;
import dev.benchbook.kernel.transport.Channel;
import dev.benchbook.kernel.transport.Transport;
import dev.benchbook.text.Units;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** Answers one channel's requests in order. This is the one place that sends busy, reply and idle, so every request gets all three. */
final class RequestLoop {
    private static final int READ_AHEAD_MILLIS = 200;

    /** How long a client may take between two cells that it sent together. */
    private static final int QUEUE_GAP_MILLIS = 25;

    private final Transport transport;
    private final Channel channel;
    private final Map<String, Handler> handlers;
    private final Interrupts interrupts;
    private final Runnable onShutdown;
    private final Deque<Message> backlog = new ArrayDeque<>();
    private final Set<Message> aborted = Collections.newSetFromMap(new IdentityHashMap<>());
    private final ExecutorService worker;

    interface Handler {
        Map<String, ?> reply(Message request);
    }

    /** @param interrupts is told whether cells are queued on this channel */
    RequestLoop(
            String name,
            Transport transport,
            Channel channel,
            Map<String, Handler> handlers,
            Interrupts interrupts,
            Runnable onShutdown) {
        this.transport = transport;
        this.channel = channel;
        this.handlers = handlers;
        this.interrupts = interrupts;
        this.onShutdown = onShutdown;
        worker = Executors.newSingleThreadExecutor(Thread.ofPlatform()
                .name(name + " handler")
                .daemon()
                .stackSize(8 * Units.MB)
                .factory());
    }

    void serve() {
        while (true) {
            try {
                Message request = backlog.isEmpty() ? channel.receive() : backlog.removeFirst();
                interrupts.busy();
                handle(request);
            } catch (RuntimeException | VirtualMachineError e) {
                LockSupport.parkNanos(ofMillis(10).toNanos()); // a cell has exhausted the heap; retry
            }
        }
    }

    private void handle(Message request) {
        Handler handler = handlers.get(request.type());
        if (handler == null) {
            readAhead(false);
            if (request.type().startsWith("comm_")) {
                refuseComm(request);
            }
            return;
        }
        status(request, "busy");
        Map<String, ?> reply = aborted.remove(request)
                ? Map.of("status", "aborted")
                : await(worker.submit(() -> handler.reply(request)));
        // Before replying, so that an error or an interrupt does not affect requests that the client sends after the
        // reply.
        readAhead(ExecuteHandler.abortsQueue(request, reply));
        reply(request, reply);
        if (request.type().equals("shutdown_request")) {
            onShutdown.run();
        }
    }

    /** Reads on while it waits, because some clients send an interrupt behind the request that it is to stop. */
    private Map<String, ?> await(Future<Map<String, ?>> reply) {
        while (true) {
            try {
                try {
                    return reply.get(READ_AHEAD_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException | InterruptedException e) {
                    receiveWaiting(0);
                } catch (ExecutionException e) {
                    return ExecuteHandler.error(
                            new CellFailure("KernelError", "The kernel could not answer: " + e.getCause()));
                }
            } catch (OutOfMemoryError e) {
                LockSupport.parkNanos(READ_AHEAD_MILLIS * 1_000_000L); // the cell is about to fail, and needs its reply
            }
        }
    }

    private void readAhead(boolean abort) {
        receiveWaiting(abort ? QUEUE_GAP_MILLIS : 0);
        List<Message> cells = backlog.stream()
                .filter(next -> next.type().equals("execute_request"))
                .toList();
        if (abort) {
            aborted.addAll(cells);
        }
        if (aborted.containsAll(cells)) {
            interrupts.idle();
        }
    }

    private void receiveWaiting(int millis) {
        for (Optional<Message> next = channel.receive(millis); next.isPresent(); next = channel.receive(millis)) {
            Message request = next.get();
            Handler handler = handlers.get(request.type());
            if (handler != null && request.type().equals("interrupt_request")) {
                status(request, "busy");
                reply(request, handler.reply(request));
            } else {
                backlog.add(request);
            }
        }
    }

    private void reply(Message request, Map<String, ?> content) {
        channel.send(transport.codec().answer(request, request.type().replace("_request", "_reply"), content));
        status(request, "idle");
    }

    private void status(Message request, String state) {
        transport.publish(request, "status", Map.of("execution_state", state));
    }

    /** The kernel has no comm targets, and the protocol requires closing a comm with an unknown target at once. */
    private void refuseComm(Message request) {
        status(request, "busy");
        if (request.type().equals("comm_open")) {
            transport.publish(request, "comm_close", Map.of("comm_id", request.text("comm_id"), "data", Map.of()));
        }
        status(request, "idle");
    }
}

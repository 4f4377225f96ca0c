package dev.benchbook.kernel.session;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.display.Bundle;
import dev.benchbook.kernel.magic.Interpreter;
import dev.benchbook.kernel.message.Message;
import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.kernel.shell.evaluation.CellFailure;
import dev.benchbook.kernel.shell.output.CellExecution;
import dev.benchbook.kernel.transport.Transport;
import dev.benchbook.model.BenchbookException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Handles execute requests. */
final class ExecuteHandler {
    private final Transport transport;
    private final Supplier<Shell> shell;
    private final Supplier<Interpreter> interpreter;
    private final Interrupts interrupts;
    private final History history = new History();
    private int count;

    ExecuteHandler(
            Transport transport, Supplier<Shell> shell, Supplier<Interpreter> interpreter, Interrupts interrupts) {
        this.interrupts = interrupts;
        this.transport = transport;
        this.shell = shell;
        this.interpreter = interpreter;
    }

    History history() {
        return history;
    }

    Map<String, ?> execute(Message request) {
        String code = request.text("code");
        boolean silent = request.flag("silent", false);
        boolean stored = !silent && request.flag("store_history", true);
        count += stored ? 1 : 0;
        RequestFrontend frontend = new RequestFrontend(transport, request, count, silent);
        frontend.publish("execute_input", Map.of("code", code, "execution_count", count));
        CellExecution cell = new CellExecution(count, code, frontend);
        Map<String, Object> reply = new HashMap<>();
        List<Bundle> result = List.of();
        try {
            result = run(cell, code);
            cell.result(result);
            reply.putAll(Map.of("status", "ok", "payload", cell.payloads(), "user_expressions", expressions(request)));
        } catch (CellFailure failure) {
            reply.putAll(error(failure));
            frontend.publish("error", describe(failure));
        }
        if (stored) {
            history.add(count, code, result.isEmpty() ? null : result.getFirst().text());
        }
        reply.put("execution_count", count);
        return reply;
    }

    private List<Bundle> run(CellExecution cell, String code) throws CellFailure {
        List<Bundle> result = new ArrayList<>();
        interrupts.begin(cell);
        try {
            shell.get().inCell(cell, () -> result.addAll(interpreter.get().run(cell, code, 1)));
        } catch (BenchbookException e) {
            throw new CellFailure(BenchbookException.class.getSimpleName(), String.valueOf(e.getMessage()));
        } catch (RuntimeException | Error e) {
            throw new CellFailure(
                    e.getClass().getName(),
                    "The kernel could not run this cell: " + e
                            + (e.getCause() == null ? "" : ", caused by " + e.getCause())
                            + ". If that happens again, restart it.");
        } finally {
            interrupts.end();
        }
        if (cell.isInterrupted()) {
            throw CellFailure.interrupted();
        }
        return result;
    }

    private Map<String, ?> expressions(Message request) {
        Map<String, Object> answers = new HashMap<>();
        for (Map.Entry<String, JsonNode> expression :
                request.content().path("user_expressions").properties()) {
            try {
                List<Bundle> value = run(
                        new CellExecution(count, "", new RequestFrontend(transport, request, count, true)),
                        expression.getValue().asText());
                Bundle first = value.isEmpty() ? Bundle.text("") : value.getFirst();
                answers.put(
                        expression.getKey(),
                        Map.of("status", "ok", "data", RequestFrontend.data(first), "metadata", first.metadata()));
            } catch (CellFailure failure) {
                answers.put(expression.getKey(), error(failure));
            }
        }
        return answers;
    }

    static Map<String, Object> error(CellFailure failure) {
        Map<String, Object> reply = new HashMap<>(describe(failure));
        reply.put("status", "error");
        return reply;
    }

    private static Map<String, Object> describe(CellFailure failure) {
        return Map.of(
                "ename", failure.name(), "evalue", String.valueOf(failure.getMessage()), "traceback", failure.lines());
    }

    /** Whether this reply aborts the execute requests that are queued behind it. */
    static boolean abortsQueue(Message request, Map<String, ?> reply) {
        return request.type().equals("execute_request")
                && "error".equals(reply.get("status"))
                && request.flag("stop_on_error", true)
                && !request.flag("silent", false);
    }
}

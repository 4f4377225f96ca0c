package dev.benchbook.kernel.session;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.benchbook.display.Bundle;
import dev.benchbook.kernel.message.Message;
import dev.benchbook.kernel.shell.output.Frontend;
import dev.benchbook.kernel.transport.Transport;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Json;
import java.util.HashMap;
import java.util.Map;

/** The frontend for one execute request. A silent request publishes nothing. */
record RequestFrontend(Transport transport, Message request, int count, boolean silent) implements Frontend {
    void publish(String type, Map<String, ?> content) {
        if (!silent) {
            transport.publish(request, type, content);
        }
    }

    @Override
    public void stream(String name, String text) {
        publish("stream", Map.of("name", name, "text", text));
    }

    @Override
    public void result(Bundle bundle) {
        publish(
                "execute_result",
                Map.of("execution_count", count, "data", data(bundle), "metadata", bundle.metadata()));
    }

    @Override
    public void display(String id, Bundle bundle) {
        publish("display_data", content(id, bundle));
    }

    @Override
    public void update(String id, Bundle bundle) {
        publish("update_display_data", content(id, bundle));
    }

    /** The protocol carries a JSON media type as a value, and not as text. */
    static Map<String, ?> data(Bundle bundle) {
        Map<String, Object> data = new HashMap<>(bundle.data());
        bundle.data().forEach((type, text) -> {
            if (type.matches("application/(.*\\+)?json")) {
                try {
                    data.put(type, Json.MAPPER.readTree(text));
                } catch (JsonProcessingException e) {
                    // Text that is not JSON goes as a JSON string.
                }
            }
        });
        return data;
    }

    private static Map<String, ?> content(String id, Bundle bundle) {
        return Map.of(
                "data",
                data(bundle),
                "metadata",
                bundle.metadata(),
                "transient",
                id.isEmpty() ? Map.of() : Map.of("display_id", id));
    }

    @Override
    public void clear(boolean wait) {
        publish("clear_output", Map.of("wait", wait));
    }

    @Override
    public String readLine() throws InterruptedException {
        if (!request.flag("allow_stdin", false)) {
            throw new BenchbookException("The cell reads from standard input, but nobody is there to type."
                    + " Run it in JupyterLab, or take the value from param(name, fallback).");
        }
        return transport.ask(request, "");
    }
}

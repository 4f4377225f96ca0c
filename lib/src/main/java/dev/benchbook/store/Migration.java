package dev.benchbook.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Brings the content of a file in format 1 or 2 into today's shape. Content that has that shape stays as it is. */
final class Migration {
    private Migration() {}

    static JsonNode of(JsonNode stored) {
        JsonNode content = stored.deepCopy();
        content.findValues("definition").stream().filter(definition -> definition.has("server")).forEach(definition -> nameSystem((ObjectNode) definition));
        return content;
    }

    /** A server was always PostgreSQL. */
    private static void nameSystem(ObjectNode definition) {
        definition.putObject("system").put("kind", "PostgreSQL").setAll((ObjectNode) definition.remove("server"));
    }
}

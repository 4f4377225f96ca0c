package dev.benchbook.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Brings the content of a file in format 1 or 2 into today's shape. Content that has that shape stays as it is. */
final class Migration {
    private Migration() {}

    static JsonNode of(JsonNode stored) {
        JsonNode content = stored.deepCopy();
        content.findValues("definition").stream()
                .filter(definition -> definition.has("server"))
                .forEach(definition -> nameSystem((ObjectNode) definition));
        content.findParents("setup").stream()
                .filter(data -> data.path("setup").isTextual() && data.has("scale"))
                .forEach(data -> listSetups((ObjectNode) data));
        content.findValues("readings").stream()
                .filter(readings -> readings.has("tallies"))
                .forEach(readings -> {
                    typeSeries(readings);
                    typeTallies((ObjectNode) readings);
                });
        return content;
    }

    /** A server was always PostgreSQL. */
    private static void nameSystem(ObjectNode definition) {
        definition.putObject("system").put("kind", "PostgreSQL").setAll((ObjectNode) definition.remove("server"));
    }

    /** A dataset had one file, and then one piece of SQL. */
    private static void listSetups(ObjectNode data) {
        ArrayNode setups = data.putArray("setups");
        if (data.has("setupFile")) {
            setups.addObject().set("setupFile", data.remove("setupFile"));
        }
        JsonNode sql = data.remove("setup");
        if (!sql.asText().isEmpty()) {
            setups.addObject().set("sql", sql);
        }
    }

    /** Every load's throughput was named "tps". */
    private static void typeSeries(JsonNode readings) {
        for (JsonNode series : readings.path("timeline")) {
            if (!series.has("kind")) {
                ((ObjectNode) series).put("kind", series.path("name").asText().equals("tps") ? "THROUGHPUT" : "OTHER");
            }
        }
    }

    /** A plan and the hashes of an answer were the labels of tallies. */
    private static void typeTallies(ObjectNode readings) {
        ArrayNode others = readings.arrayNode();
        for (JsonNode tally : readings.path("tallies")) {
            JsonNode label = tally.path("label");
            switch (tally.path("probe").asText()) {
                case "plan" -> readings.withObjectProperty("plan").set("text", label);
                case "output" ->
                    readings.withObjectProperty("answer")
                            .put("size", tally.path("value").asLong())
                            .set("hash", label);
                case "order" -> readings.withObjectProperty("answer").set("orderedHash", label);
                default -> others.add(tally);
            }
        }
        readings.set("tallies", others);
    }
}

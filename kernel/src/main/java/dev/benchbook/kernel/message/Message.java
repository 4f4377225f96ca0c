package dev.benchbook.kernel.message;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * A message of the Jupyter protocol.
 *
 * @param route the ZeroMQ identities that a reply must carry back
 */
public record Message(List<byte[]> route, JsonNode header, JsonNode parent, JsonNode content) {
    public static final String PROTOCOL_VERSION = "5.3";

    public String type() {
        return header.path("msg_type").asText();
    }

    public String text(String field) {
        return content.path(field).asText("");
    }

    public boolean flag(String field, boolean fallback) {
        return content.path(field).asBoolean(fallback);
    }
}

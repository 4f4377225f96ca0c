package dev.benchbook.kernel.message;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.model.BenchbookException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The addresses and the key that Jupyter hands to a kernel. */
public record ConnectionFile(JsonNode fields) {
    public static ConnectionFile read(Path file) {
        try {
            return new ConnectionFile(Codec.JSON.readTree(Files.readAllBytes(file)));
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot read the connection file " + file + " (" + e
                            + "). The kernel is meant to be started by Jupyter: try benchbook lab.",
                    e);
        }
    }

    /** The ZeroMQ address of shell, control, iopub, stdin or hb. */
    public String address(String channel) {
        if (!fields.path("transport").asText("tcp").equals("tcp")) {
            throw new BenchbookException(
                    "This kernel speaks TCP only. Start Jupyter with --KernelManager.transport=tcp.");
        }
        return "tcp://" + fields.path("ip").asText("127.0.0.1") + ":"
                + fields.path(channel + "_port").asInt();
    }

    public Codec codec() {
        return new Codec(
                fields.path("signature_scheme").asText("hmac-sha256"),
                fields.path("key").asText(""));
    }
}

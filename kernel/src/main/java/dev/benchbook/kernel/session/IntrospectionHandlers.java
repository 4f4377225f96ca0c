package dev.benchbook.kernel.session;

import dev.benchbook.display.Bundle;
import dev.benchbook.kernel.magic.Interpreter;
import dev.benchbook.kernel.message.Message;
import dev.benchbook.kernel.shell.assistance.CodeAnalysis;
import dev.benchbook.text.Resources;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Handles the requests that execute no code. The protocol's offsets count code points; Java's count UTF-16 units. */
final class IntrospectionHandlers {
    private final Supplier<Interpreter> interpreter;

    IntrospectionHandlers(Supplier<Interpreter> interpreter) {
        this.interpreter = interpreter;
    }

    static Map<String, ?> kernelInfo() {
        return Map.of(
                "status",
                "ok",
                "protocol_version",
                Message.PROTOCOL_VERSION,
                "implementation",
                "benchbook",
                "implementation_version",
                Resources.version(),
                "banner",
                "Benchbook " + Resources.version() + " on Java " + Runtime.version() + ". %help lists the magics.",
                "debugger",
                true,
                "help_links",
                List.of(),
                "language_info",
                Map.of(
                        "name",
                        "java",
                        "version",
                        System.getProperty("java.version"),
                        "mimetype",
                        "text/x-java",
                        "file_extension",
                        ".java",
                        "pygments_lexer",
                        "java",
                        "codemirror_mode",
                        "java"));
    }

    Map<String, ?> complete(Message request) {
        String code = request.text("code");
        int cursor = cursor(request);
        CodeAnalysis.Completions found = interpreter.get().complete(code, cursor);
        int start = code.codePointCount(0, found.start());
        int end = code.codePointCount(0, cursor);
        return Map.of(
                "status",
                "ok",
                "cursor_start",
                start,
                "cursor_end",
                end,
                "matches",
                found.matches().stream().map(CodeAnalysis.Match::text).toList(),
                "metadata",
                Map.of(
                        "_jupyter_types_experimental",
                        found.matches().stream()
                                .map(match ->
                                        Map.of("text", match.text(), "type", match.type(), "start", start, "end", end))
                                .toList()));
    }

    Map<String, ?> inspect(Message request) {
        Optional<String> text = interpreter.get().inspect(request.text("code"), cursor(request));
        return Map.of(
                "status",
                "ok",
                "found",
                text.isPresent(),
                "metadata",
                Map.of(),
                "data",
                text.map(found -> Bundle.text(found).data()).orElse(Map.of()));
    }

    Map<String, ?> isComplete(Message request) {
        return switch (interpreter.get().readiness(request.text("code"))) {
            case COMPLETE, UNTERMINATED -> Map.of("status", "complete");
            case INCOMPLETE -> Map.of("status", "incomplete", "indent", "    ");
            case INVALID -> Map.of("status", "invalid");
        };
    }

    private static int cursor(Message request) {
        String code = request.text("code");
        int length = code.codePointCount(0, code.length());
        return code.offsetByCodePoints(
                0, Math.clamp(request.content().path("cursor_pos").asInt(length), 0, length));
    }
}

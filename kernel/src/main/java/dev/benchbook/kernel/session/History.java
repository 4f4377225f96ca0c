package dev.benchbook.kernel.session;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.kernel.message.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The cells that this kernel has run. Nothing is kept on disk, so there is only one session. */
final class History {
    private static final int SESSION = 1;
    private static final int MAX_CHARACTERS = 10_000;

    private final List<Entry> entries = new ArrayList<>();

    private record Entry(int line, String input, @Nullable String output) {}

    void add(int line, String input, @Nullable String output) {
        entries.add(new Entry(
                line, input, output == null ? null : output.substring(0, Math.min(output.length(), MAX_CHARACTERS))));
    }

    Map<String, ?> reply(Message request) {
        JsonNode content = request.content();
        List<Entry> found =
                switch (request.text("hist_access_type")) {
                    case "range" ->
                        entries.stream()
                                .filter(_ -> Set.of(0, SESSION)
                                        .contains(content.path("session").asInt(0)))
                                .filter(entry -> entry.line()
                                                >= content.path("start").asInt(0)
                                        && entry.line() < content.path("stop").asInt(Integer.MAX_VALUE))
                                .toList();
                    case "search" ->
                        last(search(content.path("pattern").asText("*"), request.flag("unique", false)), content);
                    default -> last(entries, content);
                };
        boolean withOutput = request.flag("output", false);
        return Map.of(
                "status",
                "ok",
                "history",
                found.stream()
                        .map(entry -> List.of(
                                SESSION,
                                entry.line(),
                                withOutput ? Arrays.asList(entry.input(), entry.output()) : entry.input()))
                        .toList());
    }

    private List<Entry> search(String glob, boolean unique) {
        Pattern pattern =
                Pattern.compile(Pattern.quote(glob).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"), Pattern.DOTALL);
        Set<String> seen = new HashSet<>();
        return entries.reversed().stream()
                .filter(entry -> pattern.matcher(entry.input()).matches() && (seen.add(entry.input()) || !unique))
                .toList()
                .reversed();
    }

    private static List<Entry> last(List<Entry> all, JsonNode content) {
        return all.subList(all.size() - Math.clamp(content.path("n").asInt(all.size()), 0, all.size()), all.size());
    }
}

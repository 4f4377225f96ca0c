package dev.benchbook.kernel.shell.assistance;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Entities;

/** Turns a documentation comment into plain text for a tooltip. */
final class Javadoc {
    private static final int WIDTH = 84;
    private static final String BREAK = "\u2029";
    private static final Pattern INLINE = Pattern.compile("\\{@(\\w+)\\s*((?:[^{}]++|\\{[^{}]*+})*+)}");
    private static final Pattern BLOCK = Pattern.compile("(?m)^\\s*@(\\w+)\\s*");
    private static final Map<String, String> LABELS = Map.of(
            "param",
            "Parameter ",
            "return",
            "Returns ",
            "throws",
            "Throws ",
            "exception",
            "Throws ",
            "deprecated",
            "Deprecated: ",
            "apiNote",
            "Note: ");

    private Javadoc() {}

    static String readable(String comment) {
        String html =
                INLINE.matcher(comment).replaceAll(tag -> Matcher.quoteReplacement(inline(tag.group(1), tag.group(2))));
        String[] parts = BLOCK.splitWithDelimiters(html, -1);
        StringBuilder kept = new StringBuilder(parts[0]);
        for (int i = 1; i + 1 < parts.length; i += 2) {
            String tag = parts[i].strip().substring(1);
            if (LABELS.containsKey(tag)) {
                boolean named = tag.equals("param") || tag.equals("throws") || tag.equals("exception");
                kept.append("<p>")
                        .append(LABELS.get(tag))
                        .append(
                                named
                                        ? parts[i + 1]
                                                .replace("<", "&lt;")
                                                .replaceFirst("\\s+", ": ")
                                                .replaceAll("&lt;(/?[a-z])", "<$1")
                                        : parts[i + 1]);
            }
        }
        Element body = Jsoup.parseBodyFragment(kept.toString()).body();
        body.select("p, pre, li, tr, dt, h2, h3, h4")
                .forEach(block -> block.prependText(block.nameIs("li") ? BREAK + "- " : BREAK));
        body.select("pre").forEach(block -> block.appendText(BREAK));
        return Arrays.stream(body.text().split(BREAK))
                .filter(paragraph -> !paragraph.isBlank())
                .map(paragraph -> paragraph.contains("\n")
                        ? paragraph.strip().indent(2).stripTrailing()
                        : wrap(paragraph.strip()))
                .collect(joining("\n"));
    }

    private static String inline(String tag, String text) {
        return switch (tag) {
            case "link", "linkplain" ->
                text.replaceFirst("^[^\\s(]+(\\([^)]*\\))?\\s+(?=\\S)", "")
                        .replaceFirst("^#", "")
                        .replace('#', '.');
            case "return" -> "Returns " + INLINE.matcher(text).replaceAll("$2") + ".";
            case "snippet" -> "<pre>" + Entities.escape(text.substring(text.indexOf(':') + 1)) + "</pre>";
            default -> Entities.escape(text);
        };
    }

    private static String wrap(String paragraph) {
        return paragraph.replaceAll("\\G(?=.{" + WIDTH + "})(.{1," + WIDTH + "}) ", "$1\n");
    }
}

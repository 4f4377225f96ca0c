package dev.benchbook.text;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Internal. A chain of calls as Java source. Each part is one call, and all but the first start with a dot. */
public record Call(List<String> parts) {
    private static final int LONGEST_LINE = 80;
    private static final String INDENT = " ".repeat(8);
    /** A class file has room for 65535 bytes in a constant, and a char takes up to three. */
    private static final int LONGEST_CONSTANT = 20_000;
    /** What a text block would lose, or has no room for: a mark may have to become an expression. */
    private static final Pattern NOT_FOR_A_BLOCK =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}‹&&[^\\n\\t]]|[\\p{Z}\\t](\\n|\\z)");

    /** An argument is a text, a number, a boolean, a duration, a call, or a list of such arguments. */
    public static Call of(String method, Object... arguments) {
        return code(Stream.of(arguments)
                .<Object>flatMap(argument -> argument instanceof List<?> list ? list.stream() : Stream.of(argument))
                .map(Call::literal)
                .collect(joining(", ", method + "(", ")")));
    }

    public static Call code(String java) {
        return new Call(List.of(java));
    }

    public static Call path(String path) {
        return of("Path.of", path);
    }

    /** The number or boolean that prints as this text, or else the text. */
    public static Object typed(String text) {
        if (text.matches("true|false|0|-?[1-9]\\d{0,8}")) {
            return code(text);
        }
        if (text.matches("-?[1-9]\\d{9,17}")) {
            return code(text + "L");
        }
        return text.matches("-?\\d+\\.\\d+(E-?\\d+)?")
                        && Double.valueOf(text).toString().equals(text)
                ? code(text)
                : text;
    }

    public Call then(String method, Object... arguments) {
        return thenAll(of("." + method, arguments));
    }

    /** With these calls, whose first starts with a dot, as one part. */
    public Call thenAll(Call more) {
        return new Call(Stream.concat(parts.stream(), Stream.of(String.join("", more.parts)))
                .toList());
    }

    public Call thenIf(boolean wanted, String method, Object... arguments) {
        return wanted ? then(method, arguments) : this;
    }

    public <T> Call thenEach(Collection<T> values, BiFunction<Call, T, Call> more) {
        Call call = this;
        for (T value : values) {
            call = more.apply(call, value);
        }
        return call;
    }

    /** A line of comment, which no text can end. */
    public static String comment(String text) {
        return "// " + text.replaceAll("[\\p{Cc}\\\\]", " ");
    }

    public static String literal(Object value) {
        return switch (value) {
            case String text -> text(text);
            case Duration time -> time(time).toString();
            case Long whole when whole != whole.intValue() -> whole + "L";
            default -> value.toString();
        };
    }

    private static Call time(Duration time) {
        if (time.toNanosPart() == 0) {
            return time.toSecondsPart() == 0 && !time.isZero()
                    ? of("ofMinutes", time.toMinutes())
                    : of("ofSeconds", time.toSeconds());
        }
        return time.toNanosPart() % 1_000_000 == 0
                ? of("ofMillis", time.toMillis())
                : of("Duration.ofNanos", time.toNanos());
    }

    private static String text(String text) {
        if (text.length() > LONGEST_CONSTANT) {
            int mark = text.lastIndexOf('‹', LONGEST_CONSTANT);
            int cut = mark > LONGEST_CONSTANT / 2 ? mark : text.offsetByCodePoints(LONGEST_CONSTANT + 1, -1);
            return text(text.substring(0, cut)) + ".concat(" + text(text.substring(cut)) + ")";
        }
        if (!text.contains("\n") || NOT_FOR_A_BLOCK.matcher(text).find()) {
            return Json.write(text);
        }
        String escaped = text.replace("\\", "\\\\").replace("\"\"\"", "\"\"\\\"") + (text.endsWith("\n") ? "" : "\\\n");
        return "\"\"\"\n" + escaped.replaceAll("(?m)^(?=.)", INDENT) + INDENT + "\"\"\"";
    }

    /** On one line if it is short, and otherwise with a line for each call. */
    @Override
    public String toString() {
        return String.join(String.join("", parts).length() <= LONGEST_LINE ? "" : "\n" + INDENT, parts);
    }
}

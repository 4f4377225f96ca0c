package dev.benchbook.kernel.shell.evaluation;

import java.util.regex.Pattern;

/** Lets a regular expression look at Java code without being misled by comments and literals. */
public final class SourceMask {
    private static final Pattern NOT_CODE = Pattern.compile(
            "\"\"\"(?:[^\"\\\\]++|\\\\.|\"(?!\"\"))*+\"\"\"|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]|\\\\.){1,6}?'"
                    + "|//[^\\n]*+|/\\*.*?\\*/",
            Pattern.DOTALL);

    private SourceMask() {}

    /** The code at the same offsets, with comments turned into spaces and literals into zeros. */
    public static String blank(String code) {
        return NOT_CODE.matcher(code)
                .replaceAll(found -> (found.group().startsWith("/") ? " " : "0")
                        .repeat(found.group().length()));
    }
}

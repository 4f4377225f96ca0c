package dev.benchbook.postgres;

import dev.benchbook.failure.Require;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.postgresql.core.Parser;

/** Internal. Tells code from comments and quoted text, by the JDBC driver's rules. A command of psql or pgbench runs to the end of its line. */
public final class SqlText {
    private static final Pattern ENCODING = Pattern.compile(
            "(?im)(?:\\bset\\s+(?:session\\s+)?(?:client_encoding\\s*(?:=|to)|names)|^\\s*\\\\encoding)\\s*['\"]?(?!utf.?8|unicode|default)\\w");

    private SqlText() {}

    /** With spaces in place of comments. */
    public static String withoutComments(String sql) {
        return blanked(sql, false);
    }

    /** With spaces in place of comments, literals and quoted names. */
    public static String bare(String sql) {
        return blanked(sql, true);
    }

    /** Whether it says that it is in an encoding other than UTF-8. */
    public static boolean declaresEncoding(String sql) {
        return ENCODING.matcher(withoutComments(sql)).find();
    }

    /** Throws if the server would misread it, when it is sent as UTF-8. */
    public static void requireUtf8(String sql) {
        Require.that(
                StandardCharsets.US_ASCII.newEncoder().canEncode(sql) || !declaresEncoding(sql),
                "The SQL sets client_encoding, but is text that Benchbook sends as UTF-8. Take that statement out.");
    }

    private static String blanked(String sql, boolean quotedToo) {
        char[] text = sql.toCharArray();
        char[] result = text.clone();
        for (int at = 0; at < text.length; ) {
            int last =
                    switch (text[at]) {
                        case '\'' -> Parser.parseSingleQuotes(text, at, true);
                        case '"' -> Parser.parseDoubleQuotes(text, at);
                        case '$' -> Parser.parseDollarQuotes(text, at);
                        case '-' -> Parser.parseLineComment(text, at);
                        case '/' -> Parser.parseBlockComment(text, at);
                        case '\\' -> sql.indexOf('\n', at) < 0 ? text.length : sql.indexOf('\n', at);
                        default -> at;
                    };
            boolean comment = text[at] == '-' || text[at] == '/';
            if (last > at && text[at] != '\\' && (comment || quotedToo)) {
                for (int i = at; i <= last && i < text.length; i++) {
                    result[i] = text[i] == '\n' ? '\n' : ' ';
                }
            }
            at = last + 1;
        }
        return new String(result);
    }
}

package dev.benchbook.source;

import java.util.regex.Pattern;

/** Internal. Which environment variables decide what a command builds. */
public final class BuildVariables {
    /** Those that make, compilers and their kin read unasked. */
    private static final Pattern USUAL = Pattern.compile(
            "CC|CXX|FC|LD|COPT|LDLIBS|LIBS|(C|CXX|CPP|F|LD|MAKE|RUST|GO|CGO_C|CGO_LD)FLAGS|GOAMD64|GOARM64|GOEXPERIMENT|CGO_ENABLED|CARGO_(PROFILE|BUILD)_\\w+|CMAKE_\\w+|PKG_CONFIG_PATH");

    private BuildVariables() {}

    /** Whether build tools read it, or this script, makefile or source code has it as $NAME, ${NAME}, $(NAME) or in quotes. */
    public static boolean isRead(String name, String text) {
        // A letter in quotes is seldom a variable.
        String quoted = name.length() > 2 ? "|[\"'\\x00]" + name + "[\"'\\x00]" : "";
        return USUAL.matcher(name).matches()
                || Pattern.compile("\\$[{(]?" + name + "\\b" + quoted)
                        .matcher(text)
                        .find();
    }
}

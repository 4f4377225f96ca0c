package dev.benchbook.source;

import java.util.regex.Pattern;

/** Internal. Which environment variables decide what a command builds. */
public final class BuildVariables {
    /** Those that make, compilers and their kin read unasked. */
    private static final Pattern USUAL = Pattern.compile(
            "CC|CXX|FC|LD|COPT|LDLIBS|LIBS|(C|CXX|CPP|F|LD|MAKE|RUST|GO|CGO_C|CGO_LD)FLAGS|GOAMD64|GOARM64|GOEXPERIMENT|CGO_ENABLED|CARGO_(PROFILE|BUILD)_\\w+|CMAKE_\\w+|PKG_CONFIG_PATH");

    /** Those that steer a running program, and would only slow or break a build. */
    private static final Pattern AT_RUN_TIME = Pattern.compile(
            "PATH|HOME|TZ|LANG|(LC|LD|MALLOC|MIMALLOC|TCMALLOC|OMP|GOMP|MKL|OPENBLAS)_\\w+|GLIBC_TUNABLES|\\w*JAVA\\w*OPTIONS|GO(GC|MAXPROCS|MEMLIMIT|DEBUG)");

    private BuildVariables() {}

    /** Whether a build with this command may read it. Its files are not known before it is checked out. */
    public static boolean mayBeRead(String name, String command) {
        return isRead(name, command) || !AT_RUN_TIME.matcher(name).matches();
    }

    /** Whether build tools read it, or this script, makefile or source code has it as $NAME, ${NAME}, $(NAME) or in quotes. */
    public static boolean isRead(String name, String text) {
        // A letter in quotes is seldom a variable.
        String quoted = name.length() > 2 ? "|[\"'\\x00]" + name + "[\"'\\x00]" : "";
        return USUAL.matcher(name).matches()
                || Pattern.compile("(\\$[{(]?|ENV\\{)" + name + "\\b" + quoted)
                        .matcher(text)
                        .find();
    }
}

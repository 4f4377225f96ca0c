package dev.benchbook.system.program;

import dev.benchbook.host.CCompiler;
import dev.benchbook.host.Journal;
import dev.benchbook.text.Resources;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The library that makes glibc's tunable for transparent huge pages take effect in every run. Its source says why. */
final class MallocStart {
    private static final String SOURCE = Resources.text(MallocStart.class, "malloc-start.c");

    /** It must come before other libraries' constructors, and lazy binding would write to the stack again. */
    private static final List<String> OPTIONS =
            List.of("-O2", "-Wall", "-Wextra", "-shared", "-fPIC", "-Wl,-z,now,-z,initfirst");

    private MallocStart() {}

    /** Adds it to the preloaded libraries, if the variables set that tunable. */
    static void addTo(Map<String, String> variables, Journal journal) {
        if (!List.of(variables.getOrDefault("GLIBC_TUNABLES", "").split(":")).contains("glibc.malloc.hugetlb=1")) {
            return;
        }
        Path library = CCompiler.compile(
                "malloc-start-",
                "malloc-start.c",
                SOURCE,
                OPTIONS,
                "Benchbook's library for transparent huge pages does not compile.",
                journal);
        if (!library.toString().matches(".*[ :].*")) { // LD_PRELOAD has no way to quote these
            variables.computeIfAbsent("LD_PRELOAD", System::getenv);
            variables.merge("LD_PRELOAD", library.toString(), (own, added) -> own + ":" + added);
        }
    }
}

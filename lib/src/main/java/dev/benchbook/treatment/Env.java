package dev.benchbook.treatment;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.failure.Require;
import dev.benchbook.host.FileSet;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.ProcessView;
import dev.benchbook.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** An environment variable of the server or, without one, of the workload's process. */
public final class Env {
    private Env() {}

    /**
     * The variable with this value, such as {@code Env.of("MALLOC_ARENA_MAX", "1")}. It is read back from the running
     * process, and so is each library in {@code LD_PRELOAD}. Whether the program uses the variable cannot be verified.
     * A build gets it too, and so does a program's {@code prepare} that reads it.
     */
    public static Treatment of(String name, Object value) {
        Require.that(
                name.matches("[A-Za-z_][A-Za-z0-9_]*"),
                "\"" + name
                        + "\" is not the name of an environment variable. Use letters, digits and underscores, as in Env.of(\"MALLOC_ARENA_MAX\", \"1\").");
        Require.that(
                value.toString().indexOf('\0') < 0,
                "The value of " + name + " has a NUL character, which no variable can hold. Take it out.");
        return new Treatment(new Variable(name, value.toString()));
    }

    @JsonTypeName("Variable")
    record Variable(String name, String value) implements TreatmentKind {
        @Override
        public String call() {
            return TreatmentSpec.call("Env.of", name, value);
        }

        @Override
        public String toString() {
            return TreatmentSpec.call("Env.of", name, Secrets.value(name, value));
        }

        @Override
        public boolean namesCode() {
            return true;
        }

        @Override
        public String subject() {
            return "$" + name;
        }

        /** A build needs to know it. */
        @Override
        public Stage stage() {
            return Stage.EARLY;
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            // LC_ALL would overrule it, and an empty one counts as unset.
            boolean overruled = name.matches("LANG|LC_[A-Z]+")
                    && !plan.process().environment().containsKey("LC_ALL");
            return (overruled ? plan.withVariable("LC_ALL", "").withVariable("LANG", "C.UTF-8") : plan)
                    .withVariable(name, value);
        }

        @Override
        public List<Evidence> verify(LaunchPlan plan, ProcessView system) {
            // Before 2.39, glibc overwrites the colons in its tunables with NULs.
            String environ = "\0" + system.environ().replace("\0glibc.", ":glibc.");
            String asked = plan.process().environment().getOrDefault(name, value); // with any tunable for huge pages
            String found = StringUtils.substringBetween(environ, "\0" + name + "=", "\0");
            // Benchbook's own libraries stand around the user's.
            if (found != null && name.equals("LD_PRELOAD") && (":" + found + ":").contains(":" + asked + ":")) {
                found = asked;
            }
            return Stream.concat(
                            Stream.of(Evidence.of(
                                    subject(),
                                    Secrets.value(name, asked),
                                    found == null ? "not set" : Secrets.value(name, found),
                                    asked.equals(found))),
                            items().filter(_ -> name.equals("LD_PRELOAD"))
                                    .map(library -> loaded(library, system.procFile("maps"))))
                    .toList();
        }

        /**
         * The dynamic linker only warns if it cannot load a library, so look for it in the maps file, whose paths have
         * symlinks resolved.
         */
        private static Evidence loaded(String library, String maps) {
            String file = library.startsWith("/") ? realPath(library) : "/" + library;
            boolean mapped = maps.contains(file);
            return Evidence.of(
                    library,
                    "loaded",
                    mapped
                            ? "loaded"
                            : "that it is not. Give the full path of a library that the server's account can read",
                    mapped);
        }

        private static String realPath(String path) {
            try {
                return " " + Path.of(path).toRealPath() + "\n";
            } catch (IOException e) {
                return " " + path + "\n";
            }
        }

        private Stream<String> items() {
            return Stream.of(value.split("[: ]")).filter(item -> !item.isEmpty());
        }

        @Override
        public FileSet files() {
            return new FileSet(items().filter(item -> item.startsWith("/"))
                    .map(Path::of)
                    .filter(Files::isRegularFile)
                    .toList());
        }
    }
}

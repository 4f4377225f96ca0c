package dev.benchbook.treatment;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.failure.Require;
import dev.benchbook.host.FileSet;
import dev.benchbook.load.jmh.JmhDriver;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.jvm.JvmOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The JVM that a {@code Jmh} benchmark runs in. */
public final class Jvm {
    private Jvm() {}

    /** Options such as {@code "-XX:+UseCompactObjectHeaders"} or {@code "-Xmx4g"}. Each {@code -XX} flag and property is read back from the running JVM. */
    public static Treatment options(String... options) {
        Require.that(options.length > 0, "Give one or more options, such as Jvm.options(\"-XX:+UseParallelGC\").");
        for (String option : options) {
            Require.that(
                    option.matches("[-@]\\P{Cc}+") && !option.matches("-[^D].*\\s.*|.*\\s-[XD].*"),
                    "\"" + option
                            + "\" is not one option of a JVM. Give each as a string of its own, with any value after =, such as \"-Xmx4g\" or \"--add-modules=jdk.incubator.vector\".");
        }
        return new Treatment(new Options(List.of(options)));
    }

    /** The JDK in this directory, of version 11 or newer. The benchmark is compiled for that version. */
    public static Treatment at(Path javaHome) {
        return new Treatment(new Home(javaHome.toAbsolutePath().toString()));
    }

    /** The JDK in this directory, of version 11 or newer. The benchmark is compiled for that version. */
    public static Treatment at(String javaHome) {
        return at(Path.of(javaHome));
    }

    @JsonTypeName("JvmOptions")
    record Options(List<String> options) implements TreatmentKind {
        @Override
        public String call() {
            return TreatmentSpec.call("Jvm.options", options);
        }

        @Override
        public boolean namesCode() {
            return true;
        }

        @Override
        public String subject() {
            return String.join(" ", options);
        }

        @Override
        public List<String> settings() {
            return options.stream()
                    .flatMap(option -> JmhDriver.settingOf(option).stream())
                    .distinct()
                    .toList();
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return JvmOptions.withMore(plan, options);
        }

        @Override
        public FileSet files() {
            return new FileSet(options.stream()
                    .filter(option ->
                            option.matches("(@|-XX:(\\w+File|Flags)=).+") && !option.matches("-XX:(Log|Error).*"))
                    .map(option -> Path.of(option.replaceFirst("^(@|[^=]*=)", "")))
                    .toList());
        }

        @Override
        public Optional<Capabilities.Need> needs() {
            return Optional.of(JvmOptions.NEED);
        }
    }

    @JsonTypeName("JavaHome")
    record Home(String directory) implements TreatmentKind {
        @Override
        public String call() {
            return TreatmentSpec.call("Jvm.at", directory);
        }

        @Override
        public boolean namesCode() {
            return true;
        }

        @Override
        public String subject() {
            return "the JDK";
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return JvmOptions.withHome(plan, directory);
        }

        @Override
        public Optional<Capabilities.Need> needs() {
            return Optional.of(JvmOptions.NEED);
        }
    }
}

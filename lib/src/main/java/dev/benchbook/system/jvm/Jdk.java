package dev.benchbook.system.jvm;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.FileSet;
import dev.benchbook.text.QuietFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Internal. A Java installation. {@code feature} is its major version, or 0 if the directory has none. */
public record Jdk(Path home, int feature) {
    private static final int OLDEST = 11;

    /** The one in this directory, or the worker's own. */
    public static Jdk at(@Nullable String directory) {
        Path home = Path.of(requireNonNullElse(directory, System.getProperty("java.home")));
        Matcher version = Pattern.compile("(?m)^JAVA_VERSION=\"(?:1\\.)?(\\d{1,4})")
                .matcher(QuietFiles.read(home.resolve("release")).orElse(""));
        return new Jdk(
                home,
                version.find() && Files.isExecutable(home.resolve("bin/java"))
                        ? Integer.parseInt(version.group(1))
                        : 0);
    }

    public Optional<String> obstacle() {
        return Optional.of(
                        feature == 0
                                ? "There is no JDK in " + home
                                        + ". Name the directory that holds bin/java and the file release."
                                : "The JDK in " + home + " is of version " + feature + ". Use " + OLDEST + " or newer.")
                .filter(_ -> feature < OLDEST);
    }

    public Path java() {
        return home.resolve("bin/java");
    }

    /** The release to compile for. */
    public int release() {
        return obstacle().isPresent()
                ? Runtime.version().feature()
                : Math.min(feature, Runtime.version().feature());
    }

    String fingerprint() {
        return new FileSet(List.of(home.resolve("release"), home.resolve("lib/server/libjvm.so"))).fingerprint();
    }
}

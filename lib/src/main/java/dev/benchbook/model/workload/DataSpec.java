package dev.benchbook.model.workload;

import dev.benchbook.failure.Require;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Internal. What a dataset is built from.
 *
 * @param setupFile a script or a dump that is loaded first, as the user named it
 * @param setup SQL that runs after that
 */
public record DataSpec(@Nullable String setupFile, String setup, int scale) {
    public static final DataSpec NONE = new DataSpec(null, "", 1);

    public DataSpec {
        Require.atLeast(1, scale, "scale");
        Require.that(
                !setup.strip().matches("[^\\s;]+\\.(sql|dump|gz|tar)"),
                "setup takes SQL. For a file, write setup(Path.of(\"" + setup.strip() + "\")).");
    }

    public DataSpec withFile(Path file) {
        Require.that(
                Files.isReadable(file), "Cannot read " + file + ". A relative path starts in the notebook's folder.");
        return new DataSpec(file.toString(), setup, scale);
    }

    public DataSpec withSql(String sql) {
        return new DataSpec(setupFile, sql, scale);
    }

    /** Whether a psql script has this variable, as :name, :'name' or :"name". */
    public static boolean uses(String script, String variable) {
        return Pattern.compile("(?<!:):['\"]?" + Pattern.quote(variable) + "\\b")
                .matcher(script)
                .find();
    }
}

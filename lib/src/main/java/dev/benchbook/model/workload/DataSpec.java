package dev.benchbook.model.workload;

import dev.benchbook.failure.Require;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. What a dataset is built from: its set-ups, in the order in which they were given. */
public record DataSpec(List<Step> setups, int scale) {
    public static final DataSpec NONE = new DataSpec(List.of(), 1);

    /** Either a script or a dump, as the user named it, or SQL. */
    public record Step(@Nullable String setupFile, @Nullable String sql) {}

    public DataSpec {
        Require.atLeast(1, scale, "scale");
    }

    public DataSpec withFile(Path file) {
        Require.that(
                Files.isReadable(file), "Cannot read " + file + ". A relative path starts in the notebook's folder.");
        return with(new Step(file.toString(), null));
    }

    public DataSpec withSql(String sql) {
        Require.that(
                !sql.strip().matches("[^\\s;]+\\.(sql|dump|gz|tar)"),
                "setup takes SQL. For a file, write setup(Path.of(\"" + sql.strip() + "\")).");
        return sql.isBlank() ? this : with(new Step(null, sql));
    }

    private DataSpec with(Step step) {
        return new DataSpec(Stream.concat(setups.stream(), Stream.of(step)).toList(), scale);
    }

    /** Whether a psql script has this variable, as :name, :'name' or :"name". */
    public static boolean uses(String script, String variable) {
        return Pattern.compile("(?<!:):['\"]?" + Pattern.quote(variable) + "\\b")
                .matcher(script)
                .find();
    }
}

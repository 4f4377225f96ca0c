package dev.benchbook.treatment;

import dev.benchbook.model.TreatmentSpec;
import java.nio.file.Path;

/** Another PostgreSQL build, such as one with your patch. */
public final class Build {
    private Build() {}

    /** The build whose programs are in this folder. */
    public static Treatment at(Path binDirectory) {
        return new Treatment(
                new TreatmentSpec.Binaries(binDirectory.toAbsolutePath().toString()));
    }

    /** The build whose programs are in this folder. */
    public static Treatment at(String binDirectory) {
        return at(Path.of(binDirectory));
    }
}

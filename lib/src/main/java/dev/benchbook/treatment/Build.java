package dev.benchbook.treatment;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.system.LaunchPlan;
import java.nio.file.Path;

/** Another PostgreSQL build, such as one with your patch. */
public final class Build {
    private Build() {}

    /** The build whose programs are in this directory. */
    public static Treatment at(Path binDirectory) {
        return new Treatment(new Binaries(binDirectory.toAbsolutePath().toString()));
    }

    /** The build whose programs are in this directory. */
    public static Treatment at(String binDirectory) {
        return at(Path.of(binDirectory));
    }

    @JsonTypeName("Binaries")
    record Binaries(String folder) implements TreatmentKind {
        @Override
        public String subject() {
            return "the build";
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return plan.withBinaries(folder);
        }

        @Override
        public boolean needsServer() {
            return true;
        }
    }
}

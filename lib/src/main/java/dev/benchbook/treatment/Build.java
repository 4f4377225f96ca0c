package dev.benchbook.treatment;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.failure.Require;
import dev.benchbook.model.SourceSpec;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.source.BuildVariables;
import dev.benchbook.source.Repository;
import dev.benchbook.source.Source;
import dev.benchbook.source.SourceBuild;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.ProcessView;
import dev.benchbook.system.postgres.PostgresOptions;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Another build of the server, of an extension or of a program, such as one with your patch. */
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

    /**
     * What this source installs: a server, an extension for the experiment's server, or programs that a {@code Program} finds first on its
     * path. It is built before anything is measured, and linked afresh for each round, so that the interval covers the noise of code layout.
     */
    public static Treatment from(Source source) {
        Require.that(
                !source.spec().command().isEmpty(),
                "The source has no build command. Add one, such as .build(\"make install PREFIX=\\\"$PREFIX\\\"\").");
        return new Treatment(new FromSource(source.spec()));
    }

    @JsonTypeName("Source")
    record FromSource(SourceSpec source) implements TreatmentKind {
        @Override
        public String call() {
            return "Build.from(" + source.call() + ")";
        }

        @Override
        public boolean namesCode() {
            return true;
        }

        @Override
        public String subject() {
            return SourceSpec.SUBJECT;
        }

        @Override
        public TreatmentSpec pinned() {
            return new FromSource(Repository.pin(source));
        }

        @Override
        public Map<String, Path> travellingFiles() {
            return SourceBuild.travellingFiles(source);
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            Optional<PostgresOptions> server = plan.options().find(PostgresOptions.class);
            Require.that(
                    server.isPresent() || plan.memory().kind() == LaunchPlan.MemoryKind.MALLOC,
                    "A source serves a server or a Program, and the workload is neither. Leave it out.");
            Require.that(
                    server.isEmpty() || !source.inPlace(),
                    "A server's build must install into \"$PREFIX\". Leave out inPlace().");
            Map<String, String> variables = new HashMap<>(plan.process().environment());
            variables.keySet().removeIf(name -> !BuildVariables.mayBeRead(name, source.command()));
            SourceBuild build = SourceBuild.of(
                    source.withVariables(variables),
                    server.isPresent(),
                    server.map(PostgresOptions::binaries).orElse(null));
            return build.server()
                    .map(bin -> PostgresOptions.withBinaries(plan, bin.toString()))
                    .orElse(plan)
                    .withSource(build);
        }

        /** A program's load has the evidence for a build that is no server. */
        @Override
        public List<Evidence> verify(LaunchPlan plan, ProcessView system) {
            SourceBuild build = requireNonNull(plan.source());
            return Stream.concat(
                            build.flagsEvidence().stream(),
                            build
                                    .server()
                                    .map(bin -> system.procFile("maps").contains(" " + bin.resolve("postgres") + "\n"))
                                    .map(runs -> build.evidence(
                                            runs ? "the server runs it" : "that the server is another", runs))
                                    .stream())
                    .toList();
        }
    }

    @JsonTypeName("Binaries")
    record Binaries(String folder) implements TreatmentKind {
        @Override
        public String call() {
            return TreatmentSpec.call("Build.at", folder);
        }

        @Override
        public boolean namesCode() {
            return true;
        }

        @Override
        public String subject() {
            return SourceSpec.SUBJECT;
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return PostgresOptions.withBinaries(plan, folder);
        }

        @Override
        public Optional<Capabilities.Need> needs() {
            return Optional.of(PostgresOptions.NEED);
        }
    }
}

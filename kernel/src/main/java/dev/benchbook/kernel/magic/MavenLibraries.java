package dev.benchbook.kernel.magic;

import dev.benchbook.model.BenchbookException;
import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.context.Runtimes;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;
import org.eclipse.aether.util.filter.DependencyFilterUtils;

/** Resolves libraries with Maven Resolver, using the mirrors, proxies and credentials in the user's settings.xml. */
final class MavenLibraries {
    private static final String SCOPE = "runtime";

    private MavenLibraries() {}

    static List<Path> resolve(List<String> coordinates) {
        CollectRequest request = new CollectRequest();
        for (String coordinate : coordinates) {
            if (!coordinate.matches("[^:]+(:[^:]+){2,4}")) {
                throw new BenchbookException("\"" + coordinate + "\" does not name a library. Write it like"
                        + " %maven org.apache.commons:commons-csv:1.14.0");
            }
            request.addDependency(new Dependency(new DefaultArtifact(coordinate), SCOPE));
        }
        try (Context maven = Runtimes.INSTANCE
                .getRuntime()
                .create(ContextOverrides.create().withUserSettings(true).build())) {
            request.setRepositories(maven.remoteRepositories());
            return maven
                    .repositorySystem()
                    .resolveDependencies(
                            maven.repositorySystemSession(),
                            new DependencyRequest(request, DependencyFilterUtils.classpathFilter(SCOPE)))
                    .getArtifactResults()
                    .stream()
                    .map(result -> result.getArtifact().getFile().toPath())
                    .filter(file -> file.toString().endsWith(".jar"))
                    .toList();
        } catch (DependencyResolutionException e) {
            throw new BenchbookException(
                    "Cannot fetch " + String.join(" ", coordinates) + ": " + e.getMessage()
                            + "\nCheck the spelling and the version, and the repositories in ~/.m2/settings.xml.",
                    e);
        }
    }
}

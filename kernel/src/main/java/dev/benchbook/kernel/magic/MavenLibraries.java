package dev.benchbook.kernel.magic;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.context.Runtimes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.repository.LocalRepositoryManager;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.ArtifactDescriptorException;
import org.eclipse.aether.resolution.ArtifactDescriptorPolicy;
import org.eclipse.aether.resolution.ArtifactDescriptorRequest;
import org.eclipse.aether.resolution.ArtifactDescriptorResult;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;
import org.eclipse.aether.util.artifact.SubArtifact;
import org.eclipse.aether.util.filter.DependencyFilterUtils;
import org.eclipse.aether.util.repository.SimpleArtifactDescriptorPolicy;
import org.jsoup.Jsoup;
import org.jsoup.parser.Parser;

/** Resolves libraries with Maven Resolver, using the mirrors, proxies and credentials in the user's settings.xml. */
final class MavenLibraries {
    private static final String SCOPE = "runtime";

    private final Map<String, RemoteRepository> added = new LinkedHashMap<>();

    void addRepository(String id, String url) {
        added.put(id, new RemoteRepository.Builder(id, "default", url).build());
    }

    List<Path> resolve(List<String> coordinates) {
        CollectRequest request = new CollectRequest();
        for (String coordinate : coordinates.isEmpty() ? List.of("") : coordinates) {
            Require.that(
                    coordinate.matches("[^: ]+(:[^: ]+){2,4}"),
                    "\"" + coordinate + "\" does not name a library. Write it like"
                            + " %maven org.apache.commons:commons-csv:1.14.0");
            request.addDependency(new Dependency(new DefaultArtifact(coordinate), SCOPE));
        }
        try (Context maven = open()) {
            return jars(maven, request.setRepositories(repositories(maven)));
        }
    }

    /** The POM's dependencies, less those for tests. Its repositories also serve later calls. */
    List<Path> resolvePom(String text) throws IOException {
        try (Context maven = open();
                Pom pom = Pom.write(text)) {
            ArtifactDescriptorResult read = maven.repositorySystem()
                    .readArtifactDescriptor(
                            new DefaultRepositorySystemSession(maven.repositorySystemSession())
                                    .setWorkspaceReader(pom)
                                    .setArtifactDescriptorPolicy(
                                            new SimpleArtifactDescriptorPolicy(ArtifactDescriptorPolicy.STRICT)),
                            new ArtifactDescriptorRequest(Pom.ARTIFACT, repositories(maven), ""));
            read.getRepositories().stream()
                    .filter(repository -> !repository.getId().equals("central"))
                    .forEach(repository -> added.put(repository.getId(), repository));
            List<Dependency> used = read.getDependencies().stream()
                    .filter(dependency -> !dependency.getScope().equals("test"))
                    .map(dependency ->
                            dependency.getScope().equals("provided") ? dependency.setScope(SCOPE) : dependency)
                    .toList();
            return jars(maven, new CollectRequest(used, read.getManagedDependencies(), repositories(maven)));
        } catch (ArtifactDescriptorException e) {
            throw new BenchbookException(
                    "Cannot read the POM: "
                            + String.valueOf(requireNonNullElse(e.getCause(), e).getMessage())
                                    .replaceAll(" @.*", "")
                                    .strip()
                            + "\nCorrect it. A parent POM must be in a repository.",
                    e);
        }
    }

    private static Context open() {
        return Runtimes.INSTANCE
                .getRuntime()
                .create(ContextOverrides.create().withUserSettings(true).build());
    }

    private List<RemoteRepository> repositories(Context maven) {
        return maven.repositorySystem()
                .newResolutionRepositories(
                        maven.repositorySystemSession(),
                        Stream.concat(added.values().stream(), maven.remoteRepositories().stream())
                                .toList());
    }

    private static List<Path> jars(Context maven, CollectRequest request) {
        try {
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
            String remedy = e.getResult().getArtifactResults().stream()
                    .filter(ArtifactResult::isMissing)
                    .map(result -> result.getRequest().getArtifact())
                    .filter(artifact -> isPomOnly(maven, artifact))
                    .map(pom -> "It is a POM without a jar. For the libraries that it lists, write %maven "
                            + pom.getGroupId() + ":" + pom.getArtifactId() + ":pom:" + pom.getVersion())
                    .findFirst()
                    .orElse("Check the spelling and the version, and the repositories in ~/.m2/settings.xml.");
            throw new BenchbookException(
                    "Cannot fetch "
                            + request.getDependencies().stream()
                                    .map(Dependency::getArtifact)
                                    .map(artifact -> artifact.getGroupId() + ":" + artifact.getArtifactId() + ":"
                                            + artifact.getVersion())
                                    .collect(joining(" "))
                            + ": " + e.getMessage() + "\n" + remedy,
                    e);
        }
    }

    /** Resolving has left the artifact's POM in the local repository, if it has one. */
    private static boolean isPomOnly(Context maven, Artifact artifact) {
        LocalRepositoryManager local = maven.repositorySystemSession().getLocalRepositoryManager();
        File pom = new File(
                local.getRepository().getBasedir(),
                local.getPathForLocalArtifact(new SubArtifact(artifact, "", "pom")));
        try {
            return Jsoup.parse(pom, null, "", Parser.xmlParser())
                    .select("project > packaging")
                    .text()
                    .equals("pom");
        } catch (IOException e) {
            return false;
        }
    }
}

package dev.benchbook.kernel.magic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.repository.WorkspaceReader;
import org.eclipse.aether.repository.WorkspaceRepository;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jsoup.select.Elements;
import org.jspecify.annotations.Nullable;

/** A POM that is not in a repository, served to Maven Resolver as if it were. */
final class Pom implements WorkspaceReader, AutoCloseable {
    static final Artifact ARTIFACT = new DefaultArtifact("notebook:notebook:pom:1");

    private final Path file;

    /** Takes a whole POM, some of its sections, or bare dependency and repository elements. */
    private Pom(Path file) {
        this.file = file;
    }

    static Pom write(String text) throws IOException {
        Document parsed = Jsoup.parse(text, "", Parser.xmlParser());
        parsed.outputSettings().prettyPrint(false).charset(UTF_8);
        Element project = parsed.selectFirst("project");
        if (project == null) {
            Elements sections = parsed.children();
            project = parsed.appendElement("project").appendChildren(sections);
        }
        group(project, "dependency", "dependencies");
        group(project, "repository", "repositories");
        for (Map.Entry<String, String> required : Map.of(
                        "modelVersion", "4.0.0", "groupId", "notebook", "artifactId", "notebook", "version", "1")
                .entrySet()) {
            boolean inherited = project.selectFirst("> parent > " + required.getKey()) != null
                    && !required.getKey().equals("artifactId");
            if (!inherited) {
                Element element = child(project, required.getKey());
                element.text(element.hasText() ? element.text() : required.getValue());
            }
        }
        return new Pom(Files.writeString(Files.createTempFile("benchbook", ".pom"), project.outerHtml()));
    }

    private static void group(Element project, String name, String section) {
        project.select("> " + name).forEach(element -> child(project, section).appendChild(element));
    }

    private static Element child(Element project, String name) {
        return requireNonNullElseGet(project.selectFirst("> " + name), () -> project.appendElement(name));
    }

    @Override
    public WorkspaceRepository getRepository() {
        return new WorkspaceRepository("notebook");
    }

    @Override
    public @Nullable File findArtifact(Artifact artifact) {
        return artifact.toString().equals(ARTIFACT.toString()) ? file.toFile() : null;
    }

    @Override
    public List<String> findVersions(Artifact artifact) {
        return List.of();
    }

    @Override
    public void close() throws IOException {
        Files.delete(file);
    }
}

package dev.benchbook.kernel.session;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Rendering;
import dev.benchbook.failure.Require;
import dev.benchbook.kernel.message.Message;
import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.kernel.shell.assistance.ValueOutline;
import dev.benchbook.kernel.shell.evaluation.Variable;
import dev.benchbook.model.BenchbookException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/** Answers the part of Jupyter's debug protocol that fills JupyterLab's panel of variables. Nothing is ever paused. */
final class DebugHandler {
    private static final int RENDER_SECONDS = 10;
    private static final String NO_DEBUGGER =
            "Benchbook shows variables, but cannot pause a cell or stop at a breakpoint. Interrupt the cell; its variables are kept.";

    private final Supplier<Shell> shell;

    /** Reference n is the path at index n - 1, from a variable through its parts. Paths keep no value alive. */
    private final List<List<String>> paths = new ArrayList<>();

    private final Map<List<String>, Integer> references = new HashMap<>();
    private boolean started;
    private int sequence;

    DebugHandler(Supplier<Shell> shell) {
        this.shell = shell;
    }

    synchronized Map<String, ?> reply(Message request) {
        Map<String, Object> reply = new HashMap<>(Map.of(
                "type",
                "response",
                "seq",
                ++sequence,
                "request_seq",
                request.content().path("seq").asInt(),
                "command",
                request.text("command")));
        try {
            reply.putAll(Map.of(
                    "success",
                    true,
                    "body",
                    body(request.text("command"), request.content().path("arguments"))));
        } catch (BenchbookException e) {
            reply.putAll(Map.of("success", false, "message", String.valueOf(e.getMessage()), "body", Map.of()));
        }
        return reply;
    }

    private Map<String, ?> body(String command, JsonNode arguments) {
        return switch (command) {
            case "debugInfo" -> info();
            case "initialize", "disconnect" -> {
                started = command.equals("initialize");
                yield Map.of("exceptionBreakpointFilters", List.of());
            }
            case "attach", "configurationDone", "setExceptionBreakpoints" -> Map.of();
            case "modules" -> Map.of("modules", List.of(), "totalModules", 0);
            case "dumpCell" -> Map.of("sourcePath", "cell.java");
            case "setBreakpoints" -> Map.of("breakpoints", List.of()); // so that JupyterLab draws none
            case "inspectVariables" -> list(List.of());
            case "variables" -> {
                int reference = arguments.path("variablesReference").asInt();
                Require.that(
                        reference >= 1 && reference <= paths.size(),
                        "No variable has the reference " + reference + ".");
                yield list(paths.get(reference - 1));
            }
            case "richInspectVariables" -> render(arguments.path("variableName").asText());
            default -> {
                if (command.equals("pause")) {
                    shell.get().tell(NO_DEBUGGER); // JupyterLab has no way to disable the button, and shows no reply
                }
                throw new BenchbookException(NO_DEBUGGER);
            }
        };
    }

    private Map<String, ?> info() {
        return Map.of(
                "isStarted",
                started,
                "richRendering",
                true,
                "hashMethod",
                "Murmur2",
                "hashSeed",
                1,
                "tmpFilePrefix",
                "cell-",
                "tmpFileSuffix",
                ".java",
                "breakpoints",
                List.of(),
                "stoppedThreads",
                List.of(),
                "exceptionPaths",
                List.of());
    }

    private Map<String, ?> list(List<String> path) {
        List<Variable> variables = shell.get().variables();
        for (String name : path) {
            variables = variables.stream()
                    .filter(variable -> variable.name().equals(name))
                    .limit(1)
                    .flatMap(variable -> ValueOutline.parts(variable.value()).stream())
                    .toList();
        }
        return Map.of(
                "variables",
                variables.stream().map(variable -> describe(path, variable)).toList());
    }

    /** JupyterLab's tree shows the type in place of the value if it gets one, so a plain value goes without. */
    private Map<String, ?> describe(List<String> parent, Variable variable) {
        Map<String, Object> fields = new HashMap<>();
        fields.put("name", variable.name());
        fields.put("evaluateName", variable.name());
        fields.put("value", ValueOutline.summary(variable.value()));
        fields.put(
                "variablesReference", ValueOutline.hasParts(variable.value()) ? reference(parent, variable.name()) : 0);
        if (ValueOutline.literal(variable.value()).isEmpty()) {
            fields.put("type", variable.type().replaceAll("\\b[a-z]\\w*\\.(?=\\w)", ""));
        }
        return fields;
    }

    private int reference(List<String> parent, String name) {
        return references.computeIfAbsent(
                Stream.concat(parent.stream(), Stream.of(name)).toList(), path -> {
                    paths.add(path);
                    return paths.size();
                });
    }

    /** Rendering calls the user's code, which may not return, so it has a thread of its own. */
    private Map<String, ?> render(String name) {
        Variable variable = shell.get().variables().stream()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new BenchbookException("The notebook has no variable " + name + "."));
        Bundle bundle;
        try {
            bundle = merged(
                    shell.get().callAside(() -> Rendering.of(variable.value()), Duration.ofSeconds(RENDER_SECONDS)));
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            bundle = Bundle.text(name + " could not be shown here: "
                    + requireNonNullElse(e.getCause(), "it took more than " + RENDER_SECONDS + " s")
                    + ". Show it in a cell.");
        }
        return Map.of("data", RequestFrontend.data(bundle), "metadata", bundle.metadata());
    }

    /** The protocol has room for one output, and results have several. */
    private static Bundle merged(List<Bundle> bundles) {
        return bundles.size() == 1
                ? bundles.getFirst()
                : Bundle.html(
                        bundles.stream().map(DebugHandler::html).collect(joining()),
                        bundles.stream().map(Bundle::text).collect(joining("\n")));
    }

    private static String html(Bundle bundle) {
        String picture = bundle.data().get("image/png");
        return picture != null
                ? new Element("img")
                        .attr("src", "data:image/png;base64," + picture)
                        .attr("style", "max-width:min(100%,720px)")
                        .outerHtml()
                : bundle.data()
                        .getOrDefault(
                                "text/html",
                                new Element("pre").text(bundle.text()).outerHtml());
    }
}

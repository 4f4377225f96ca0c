package dev.benchbook.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.postgres.Installation;
import dev.benchbook.process.Libc;
import dev.benchbook.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs commands in a folder, as a user would. */
record Terminal(Path folder, Map<String, String> environment, List<String> before) {
    Terminal(Path folder, Map<String, String> environment) {
        this(folder, environment, List.of());
    }

    record Result(int status, String output) {
        String ok() {
            assertThat(status).as(output).isZero();
            return output;
        }
    }

    ProcessBuilder builder(Object... words) {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(before.stream(), Stream.of(words).map(String::valueOf))
                                .toList())
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.environment().putAll(environment);
        return builder;
    }

    Result run(Object... words) {
        try {
            Path log = Files.createTempFile("output", ".log");
            Process process = builder(words).redirectOutput(log.toFile()).start();
            process.getOutputStream().close();
            int status = process.onExit().orTimeout(10, TimeUnit.MINUTES).join().exitValue();
            String output = new String(Files.readAllBytes(log), UTF_8);
            Files.delete(log);
            return new Result(status, output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a notebook of code cells. */
    Path notebook(String name, String... cells) throws IOException {
        return Files.writeString(
                folder.resolve(name + ".ipynb"),
                Json.write(Map.of(
                        "nbformat",
                        4,
                        "nbformat_minor",
                        4,
                        "metadata",
                        Map.of(),
                        "cells",
                        Stream.of(cells)
                                .map(code -> Map.of(
                                        "cell_type",
                                        "code",
                                        "source",
                                        code,
                                        "metadata",
                                        Map.of(),
                                        "outputs",
                                        List.of(),
                                        "execution_count",
                                        1))
                                .toList())));
    }

    /** The text of all the outputs in a notebook. */
    static String outputs(Path notebook) throws IOException {
        JsonNode cells = Json.MAPPER.readTree(notebook.toFile()).path("cells");
        return Stream.concat(cells.findValues("text/plain").stream(), cells.findValues("text").stream())
                .map(text ->
                        text.asText() + text.valueStream().map(JsonNode::asText).collect(joining()))
                .collect(joining("\n"));
    }

    static void assumeRoot() {
        assumeTrue(Libc.userId() == 0, "changing host settings needs root");
    }

    static void assumePostgres() {
        try {
            Installation.at(null);
        } catch (BenchbookException e) {
            assumeTrue(System.getenv("BENCHBOOK_POSTGRES") != null, e.getMessage());
            throw e;
        }
    }

    static String tool(String variable) {
        assumeTrue(
                System.getenv(variable) != null, variable + " is not set: install/benchbook test provides that tool");
        return System.getenv(variable);
    }
}

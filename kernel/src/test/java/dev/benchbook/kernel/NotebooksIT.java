package dev.benchbook.kernel;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.host.Host;
import dev.benchbook.store.NotebookFile;
import dev.benchbook.testing.MachineTurn;
import dev.benchbook.testing.Traces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NotebooksIT {
    private static final String OVERVIEW = "11-overview.ipynb";

    private static final Map<String, String> SHARED_WORKER =
            Map.of("BENCHBOOK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -Dbenchbook.sharedWorker=true");

    private static Newcomer newcomer;

    @TempDir
    Path folder;

    static Stream<String> notebooks() {
        return Host.LOCAL.list(Kernel.CHECKOUT.resolve("notebooks").toString(), "\\d\\d-[\\w-]+\\.ipynb").stream()
                .sorted();
    }

    static Stream<String> measuring() {
        return notebooks().filter(name -> !name.equals(OVERVIEW));
    }

    @AfterAll
    static void removeAccount() {
        if (newcomer != null) {
            newcomer.close();
        }
    }

    private static String smoke(Terminal terminal, String name) throws IOException {

        terminal.run("cp", Installed.bundled(name), name).ok();
        terminal.run(Installed.command(), "run", name, "--size", "smoke", "-o", "out.ipynb")
                .ok();

        String outputs = Terminal.outputs(terminal.folder().resolve("out.ipynb"));
        assertThat(outputs).contains("too short to conclude from").doesNotContain("cannot be drawn", "Exception");
        return outputs;
    }

    /** The first runs as root in {@link BrowserIT}. Without rights it lacks huge pages, and 05 compiles the server module in a home of its own. */
    private static boolean isRunUnprivileged(String name) {
        return name.matches("0[05]-.*");
    }

    @ParameterizedTest
    @MethodSource("measuring")
    @Tag("host")
    void eachRuns(String name) throws Exception {
        String code = NotebookFile.cells(Installed.bundled(name)).stream()
                .filter(cell -> cell.path("cell_type").asText().equals("code"))
                .map(cell -> NotebookFile.text(cell.path("source")))
                .collect(joining());
        try (AutoCloseable _ = MachineTurn.forCode(code)) {
            List<String> before = Traces.all();
            if (isRunUnprivileged(name)) {
                newcomer = newcomer == null ? new Newcomer() : newcomer;
                assertThat(smoke(newcomer.terminal, name)).doesNotContain(newcomer.name);
            } else {
                assertThat(smoke(new Terminal(folder, SHARED_WORKER), name))
                        .doesNotContain("An administrator can run: echo");
            }
            assertThat(Traces.all()).isEqualTo(before);
        }
    }

    @ParameterizedTest
    @MethodSource("notebooks")
    void eachHasSavedResultsIsSmallAndNamesNoPathOfItsMachine(String name) throws IOException {
        Path notebook = Kernel.CHECKOUT.resolve("notebooks").resolve(name);
        assertThat(Files.size(notebook)).isLessThan(1_500_000);
        assertThat(Terminal.outputs(notebook))
                .contains("95% interval")
                .doesNotContain("too short to conclude from")
                .doesNotContainPattern("/(home|root|var|tmp)/");
    }

    @Test
    @Tag("server")
    void theOverviewFindsEveryClaimInTheSavedNotebooks() throws IOException {
        Terminal terminal = new Terminal(folder, Map.of());
        for (String name : notebooks().toList()) {
            terminal.run("cp", Installed.bundled(name), name).ok();
        }
        terminal.run(Installed.command(), "run", OVERVIEW, "-o", "out.ipynb").ok();
        assertThat(Terminal.outputs(folder.resolve("out.ipynb")))
                .contains("Cumming", "Lane", "n0derunner", "Linnakangas", "Freund")
                .doesNotContain("has not been run", "too few rounds");
    }
}

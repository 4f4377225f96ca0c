package dev.benchbook.kernel;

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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NotebooksIT {
    private static final String OVERVIEW = "11-overview.ipynb";

    /** Without rights the first lacks huge pages, which it has in {@link BrowserIT}, and the other compiles the server module in a home of its own. */
    private static final List<String> UNPRIVILEGED = List.of("00-first-experiment.ipynb", "05-free-space-map.ipynb");

    @TempDir
    Path folder;

    static Stream<String> notebooks() {
        return Host.LOCAL.list(Kernel.CHECKOUT.resolve("notebooks").toString(), "\\d\\d-[\\w-]+\\.ipynb").stream()
                .sorted();
    }

    /** Those that are left to {@link NotebookCellsIT}. */
    static Stream<String> forOneKernel() {
        return notebooks().filter(name -> !name.equals(OVERVIEW) && !UNPRIVILEGED.contains(name));
    }

    static List<String> code(String name) throws IOException {
        return NotebookFile.cells(Installed.bundled(name)).stream()
                .filter(cell -> cell.path("cell_type").asText().equals("code"))
                .map(cell -> NotebookFile.text(cell.path("source")))
                .toList();
    }

    static void assertIsSmokeRun(String outputs) {
        assertThat(outputs).contains("too short to conclude from").doesNotContain("cannot be drawn", "Exception");
    }

    @Test
    @Tag("host")
    void theCommandRunsThemForAnAccountWithoutRights() throws Exception {
        try (Newcomer user = new Newcomer()) {
            for (String name : UNPRIVILEGED) {
                try (AutoCloseable _ = MachineTurn.forCode(String.join("\n", code(name)))) {
                    List<String> before = Traces.all();
                    user.terminal.run("cp", Installed.bundled(name), name).ok();
                    user.terminal
                            .run(Installed.command(), "run", name, "--size", "smoke", "-o", "out.ipynb")
                            .ok();
                    String outputs = Terminal.outputs(user.terminal.folder().resolve("out.ipynb"));
                    assertIsSmokeRun(outputs);
                    assertThat(outputs).doesNotContain(user.name);
                    assertThat(Traces.all()).isEqualTo(before);
                }
            }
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

package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.host.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NotebooksIT {
    private static final String OVERVIEW = "11-overview.ipynb";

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

    /** Without rights, these lack huge pages and probes, and compile the server module in a home of their own. */
    private static boolean isAlsoRunUnprivileged(String name) {
        return name.matches("0[035]-.*");
    }

    /** Both at once, so that they also take turns at the machine's lock. */
    @ParameterizedTest
    @MethodSource("measuring")
    @Tag("host")
    void eachRunsAsRootAndSomeUnprivileged(String name) throws Exception {
        newcomer = newcomer == null ? new Newcomer() : newcomer;
        List<String> before = Terminal.traces();
        try (ExecutorService other = Executors.newSingleThreadExecutor()) {
            Future<String> asRoot = other.submit(() -> smoke(new Terminal(folder, Map.of()), name));
            if (isAlsoRunUnprivileged(name)) {
                assertThat(smoke(newcomer.terminal, name)).doesNotContain(newcomer.name);
            }
            assertThat(asRoot.get()).doesNotContain("An administrator can run: echo");
        }
        assertThat(Terminal.traces()).isEqualTo(before);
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

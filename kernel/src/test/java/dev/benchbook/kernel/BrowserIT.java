package dev.benchbook.kernel;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.benchbook.analysis.Results;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Ports;
import dev.benchbook.testing.Traces;
import dev.benchbook.testing.WholeMachine;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.remote.RemoteWebDriver;

/** What a researcher sees, in a real browser. Screenshots go to target/screenshots. */
@Tag("server")
class BrowserIT {
    @TempDir
    Path folder;

    private int port;
    private final String token = UUID.randomUUID().toString();
    private RemoteWebDriver browser;
    private List<ProcessHandle> earlierChildren;

    @BeforeEach
    void open() {
        earlierChildren = ProcessHandle.current().descendants().toList();
        File driver = new File(Terminal.tool("BENCHBOOK_TEST_BROWSER"));
        if (driver.getName().startsWith("gecko")) {
            Path firefox = driver.toPath().resolveSibling("FirefoxApp/firefox");
            browser = new FirefoxDriver(
                    new GeckoDriverService.Builder()
                            .usingDriverExecutable(driver)
                            .withEnvironment(Map.of("LD_LIBRARY_PATH", driver.getParent() + "/../lib"))
                            .build(),
                    new FirefoxOptions().setBinary(firefox).addArguments("-headless"));
        } else {
            ChromeOptions options = new ChromeOptions()
                    .addArguments(
                            "--headless",
                            "--disable-gpu",
                            "--disable-quic",
                            "--no-first-run",
                            "--disable-background-networking",
                            "--disable-component-update",
                            "--disable-dev-shm-usage");
            browser = new ChromeDriver(
                    new ChromeDriverService.Builder()
                            .usingDriverExecutable(driver)
                            .build(),
                    Libc.userId() == 0 ? options.addArguments("--no-sandbox") : options);
        }
        browser.manage().window().setSize(new Dimension(1200, 2400));
        browser.manage().timeouts().pageLoadTimeout(ofMinutes(1));
    }

    /** A driver that is stuck in a command does not pass the request to quit on to its browser. */
    @AfterEach
    void close() {
        List<ProcessHandle> started = ProcessHandle.current()
                .descendants()
                .filter(process -> !earlierChildren.contains(process))
                .toList();
        try {
            if (browser != null) {
                browser.quit();
            }
        } finally {
            started.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private void screenshot(String name) throws IOException {
        Files.write(
                Files.createDirectories(Kernel.CHECKOUT.resolve("kernel/target/screenshots"))
                        .resolve(name + ".png"),
                browser.getScreenshotAs(OutputType.BYTES));
    }

    private String text() {
        return (String) browser.executeScript("return document.body.textContent");
    }

    private void click(String xpath) {
        await().atMost(ofMinutes(1)).ignoreExceptions().until(() -> {
            browser.findElement(By.xpath(xpath)).click();
            return true;
        });
    }

    private Process startLab() throws IOException {
        port = Ports.reserve();
        Map<String, String> own = new HashMap<>(Map.of("BENCHBOOK_SIZE", "smoke", "JUPYTER_TOKEN", token));
        Stream.of("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR").forEach(name -> own.put(name, folder.toString()));
        return new Terminal(folder, own)
                .builder(
                        Installed.command(),
                        "lab",
                        "--no-browser",
                        "--ip=127.0.0.1",
                        "--port=" + port,
                        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
                        "--LabApp.news_url=None")
                .redirectOutput(folder.resolve("lab.log").toFile())
                .start();
    }

    private void openInLab(String notebook) {
        await().atMost(ofMinutes(2))
                .until(() -> Files.readString(folder.resolve("lab.log")).contains("is running at"));
        browser.get("http://127.0.0.1:" + port + "/lab/tree/" + notebook + "?token=" + token);
        await().atMost(ofMinutes(2)).until(() -> text().contains("| Idle"));
    }

    private void runAll() {
        click("//div[@class='lm-MenuBar-itemLabel' and text()='Run']");
        // Firefox cannot click the item itself, which is laid out as a table's row.
        click("//li[@data-command='runmenu:run-all']/div[@class='lm-Menu-itemLabel']");
    }

    @Test
    void theDebuggersPanelShowsVariables() throws IOException {
        Path notebooks = Files.createDirectories(folder.resolve("benchbook-notebooks"));
        Path file = new Terminal(notebooks, Map.of()).notebook("v", "long answer = 6 * 7; var names = List.of(\"a\");");
        JsonNode notebook = new ObjectMapper().readTree(file.toFile());
        notebook.withObject("/metadata/kernelspec").put("name", "benchbook").put("display_name", "Benchbook");
        Files.writeString(file, notebook.toString());
        Process lab = startLab();
        try {
            openInLab("v.ipynb");
            // JupyterLab shows the button before it has finished asking the kernel, and loses a click until then.
            await().atMost(ofMinutes(2))
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofSeconds(5))
                    .ignoreExceptions()
                    .until(() -> {
                        WebElement bug = browser.findElement(By.className("jp-DebuggerBugButton"));
                        boolean pressed = "true".equals(bug.getDomAttribute("aria-pressed"));
                        if (!pressed) {
                            bug.click();
                        }
                        return pressed;
                    });
            runAll();
            await().atMost(ofMinutes(1))
                    .untilAsserted(() -> assertThat(text()).contains("answer42", "namesList<String>"));
            screenshot("variables");
        } finally {
            lab.destroy();
            lab.onExit().join();
        }
    }

    @Test
    @Tag("host")
    @WholeMachine
    void runAllGivesAVerdictAndAChartOnRealHugePages() throws IOException {
        Terminal.assumeRoot();
        List<String> before = Traces.all();
        Process lab = startLab();
        try {
            openInLab("00-first-experiment.ipynb");
            assertThat(text()).doesNotContain("smoke run");
            screenshot("untrusted");
            runAll();
            await().atMost(ofMinutes(3))
                    .until(() -> text().contains(" 3 rounds of")
                            && text().contains("pages of 2 MB")
                            && text().contains("| Idle"));
            screenshot("run-all");
            assertThat(text()).containsPattern("2 MB (is|shows) .*95% interval");
            assertThat(
                            (Long)
                                    browser.executeScript(
                                            "return [...document.querySelectorAll('.jp-OutputArea img')].filter(image => image.naturalWidth > 500).length"))
                    .isPositive();
            assertThat(Results.fromNotebook(Installed.bundled("00-first-experiment.ipynb"))
                            .name())
                    .isEqualTo("huge-pages");
        } finally {
            lab.destroy();
            lab.onExit().join();
        }
        assertThat(Traces.all()).isEqualTo(before);
    }

    @Test
    void aReportAsksNothingOfTheNetworkAndRunsNothing() throws IOException {
        AtomicInteger requests = new AtomicInteger();
        HttpServer listener =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
                    requests.incrementAndGet();
                    // Firefox never finishes navigating to an answer with no content.
                    exchange.getResponseHeaders().set("Content-Type", "text/plain");
                    exchange.sendResponseHeaders(200, 1);
                    exchange.getResponseBody().write('.');
                    exchange.close();
                });
        listener.start();
        try {
            String url = "http://127.0.0.1:" + listener.getAddress().getPort() + "/";
            Terminal terminal = new Terminal(folder, Map.of());
            Path notebook = terminal.notebook(
                    "n",
                    "var password = \"secret\";",
                    "Bundle.html(\"<img src='%1$s'><p style='background:url(%1$s)' onclick='x'>kept</p><script>document.title='ran'</script>\", \"\")"
                            .formatted(url),
                    "Experiment.of(\"x\").workload(Memory.pointerChase(\"8kB\")).baseline(\"A\").variant(\"<i>B</i>\").warmup(Duration.ZERO).measure(ofMillis(10)).rounds(2).run()");
            terminal.run(Installed.command(), "run", notebook).ok();
            assertThat(terminal.run(Installed.command(), "report", "n.out.ipynb", "-o", "n.html")
                            .ok())
                    .contains("source of cell 1 seems to hold a password");
            browser.get(folder.resolve("n.html").toUri().toString());
            assertThat(browser.findElement(By.tagName("main")).getText())
                    .contains("kept", "<i>B</i> ", "latency", "Measured on ")
                    .doesNotContain("Experiment.of");
            assertThat(browser.getTitle()).isEqualTo("n.out");
            assertThat(browser.executeScript("return document.images[0].naturalWidth"))
                    .isEqualTo(1440L);
            assertThat(requests).hasValue(0);
            browser.get(url);
            assertThat(requests).as("the listener does count").hasPositiveValue();
            terminal.run(
                            Installed.command(),
                            "report",
                            Installed.bundled("00-first-experiment.ipynb"),
                            "-o",
                            "first.html")
                    .ok();
            browser.get(folder.resolve("first.html").toUri().toString());
            screenshot("report");
            assertThat(browser.findElements(By.cssSelector("nav a"))).isNotEmpty();
        } finally {
            listener.stop(0);
        }
    }
}

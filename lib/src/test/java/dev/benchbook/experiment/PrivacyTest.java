package dev.benchbook.experiment;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.treatment.Env;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a stored run keeps of its commands, and what it does not. */
@Tag("server")
class PrivacyTest extends LeakCheckingFixture {
    private static Experiment once(String name) {
        return Experiment.of(name).warmup(Duration.ZERO).measure(ofMillis(10)).rounds(1);
    }

    @Test
    void noSecretIsStoredOrShownAndARepeatAsksForIt() throws IOException {
        String token = "made-up-" + UUID.randomUUID();
        Program program =
                Program.shell("DB_PASSWORD=swordfish; echo ${#API_TOKEN}").metric("length", "", "(\\d+)");
        Results results = once("secrets")
                .everywhere(Env.of("API_TOKEN", token))
                .baseline("A", program)
                .variant("prints it", Program.shell("echo $API_TOKEN; exit 1"))
                .run();
        for (String kind : List.of("json", "md", "txt", "csv")) {
            results.save(folder.resolve("run." + kind));
        }
        List<String> texts = new ArrayList<>(shown);
        texts.addAll(List.of(
                program.toString(),
                Env.of("API_TOKEN", token).toString(),
                results.render().toString()));
        FileUtils.listFiles(folder.toFile(), null, true)
                .forEach(file -> texts.add(QuietFiles.read(file.toPath()).orElseThrow()));
        assertThat(String.join("", texts)).contains("‹secret:API_TOKEN:").doesNotContain(token, "swordfish");

        Experiment again = Experiment.from(results).secret("DB_PASSWORD", "other");
        assertThat(again.plan().toString()).contains("secret(\"API_TOKEN\", value)");
        assertThatThrownBy(again::run).hasMessageContaining("secret API_TOKEN");
        assertThat(again.secret("API_TOKEN", "12345").run().figures("A", "length"))
                .containsExactly(5);
    }

    @Test
    void aRepeatRunsTheSameCommand() {
        String text = "!~/7/ ~/x /home/data/x " + System.getProperty("user.home") + "/y";
        Results results = once("paths")
                .baseline("A", Program.of("wc", "-c").input(text).metric("bytes", "", "(\\d+)"))
                .run();
        assertThat(Experiment.from(results).plan().toString()).contains("!~/7/ ~/x /home/data/x ‹home›/y");
        assertThat(Experiment.from(results).run().figures("A", "bytes")).containsExactly(text.length());
    }

    @Test
    void aPlanShowsAllOfAScriptThatRunsAProgram() throws IOException {
        Path script = Files.writeString(
                folder.resolve("long.sql"), "-- a long comment\n".repeat(600) + "\\! true the-last-line\n");
        Results results = brief("long")
                .workload(Jdbc.script("SELECT 1").setup(script))
                .baseline("A")
                .run();
        assertThat(Experiment.from(results).plan().toString()).contains("the-last-line", "not checked on this machine");
    }
}

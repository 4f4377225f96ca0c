package dev.benchbook.source;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.model.run.Trial;
import dev.benchbook.store.Store;
import dev.benchbook.testing.TestRepository;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a repository with a small C program. */
abstract class SourceFixture extends LeakCheckingFixture {
    TestRepository repository;
    String commit;
    Source source;

    @BeforeEach
    void makeRepository() throws IOException {
        repository = new TestRepository(folder.resolve("my code"));
        commit = repository.write("spin.c", TestRepository.SPIN).commit("first");
        source = Source.git(repository.directory).build(TestRepository.COMPILE).at("master");
    }

    static Experiment spin() {
        return brief(Experiment.of("spin")).warmup(Duration.ZERO).workload(Program.of("spin"));
    }

    static List<String> layouts(Results results, String variant) {
        return Store.current().run(results.name(), results.id()).read().trialsOf(variant).stream()
                .map(trial -> trial.conditions().drawn().get(Trial.CODE_LAYOUT))
                .toList();
    }
}

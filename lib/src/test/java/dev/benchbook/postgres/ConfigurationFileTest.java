package dev.benchbook.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.treatment.Setting;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Queries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationFileTest extends ExperimentFixture {
    private Path conf(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void itIsReadAsTheServerReadsIt() throws IOException {
        conf("conf.d/10.conf", "work_mem = 2MB");
        conf("conf.d/9.conf", "work_mem = 3MB");
        conf("conf.d/z.conf.old", "work_mem = 4MB");
        Path file = conf("postgresql.conf", """
                \ufeff# a comment
                Work_Mem 1MB # without =
                search_path = '"$user", a#b''c\\'d\\101'\t# quoted
                include_if_exists = 'missing.conf'
                include_dir 'conf.d'
                random_page_cost=\u00a01.1""".replace("\n", "\r\n"));
        assertThat(Postgres.find()
                        .set("random_page_cost", 9)
                        .conf(file)
                        .set("jit", "off")
                        .spec()
                        .settings())
                .isEqualTo(Map.of(
                        "work_mem",
                        "3MB",
                        "search_path",
                        "\"$user\", a#b'c'dA",
                        "random_page_cost",
                        "1.1",
                        "jit",
                        "off"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "work_mem = 4 MB | Line 1 of",
                "work_mem = | is not a setting",
                "a = 'b | is not a setting",
                "include 'p.conf' | includes itself",
                "include 'q.conf' | Cannot read",
                "include_dir 'd' | Copy that too"
            })
    void aMistakeIsNamed(String text, String message) {
        assertThatThrownBy(() -> Postgres.find().conf(conf("p.conf", text))).hasMessageContaining(message);
    }

    @Test
    @Tag("server")
    void whatTiesItToItsMachineIsLeftOutAndSaid() throws IOException {
        Postgres server = postgres().conf(conf("p.conf", """
                data_directory = '/srv/data'
                ssl = on
                logging_collector = on
                synchronous_standby_names = 'replica'
                huge_pages = try
                datestyle = 'iso, mdy'
                work_mem = 12MB
                """));
        Experiment experiment = brief(Experiment.of("conf", server))
                .workload(Jdbc.simpleUpdate())
                .baseline("A");
        Results results = experiment.run();
        assertThat(found(results, "A", "work_mem")).containsOnly("12MB");
        assertThat(List.of(server, experiment.plan(), results))
                .allSatisfy(shown -> assertThat(shown.toString())
                        .contains(
                                "data_directory, ssl (the server is private)",
                                "logging_collector",
                                "synchronous_standby_names",
                                "huge_pages (it would fall back"));
    }

    @Test
    @Tag("server")
    void anApplicationsOwnSettingReachesItsQueriesButIsNoTreatment() throws IOException {
        Experiment experiment = brief(Experiment.of(
                        "own", postgres().conf(conf("p.conf", "app.rows = 3\npg_stat_statements.max = 200"))))
                .workload(Queries.of("q", "SELECT generate_series(1, current_setting('app.rows')::int)"))
                .baseline("A");
        assertThat(experiment.run().figures("A", "rows")).containsExactly(3);
        assertThatThrownBy(experiment.variant("B", Setting.of("pg_stat_statements.max", 300))::run)
                .hasMessageContaining("a library that is not loaded");
    }
}

package dev.benchbook.load.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.LoadedServer;
import dev.benchbook.load.script.ScriptRunner;
import dev.benchbook.load.sql.TransactionRunner;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.postgres.Sql;
import dev.benchbook.workload.Drivers;
import dev.benchbook.workload.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs scripts twice by pgbench and twice by JDBC, and compares the rows that they leave. */
@Tag("server")
class LikePgbenchTest extends ExperimentFixture {
    private static final List<String> WRITTEN = List.of(
            "BEGIN; INSERT INTO seen VALUES ('never committed');",
            "BEGIN; INSERT INTO seen VALUES ('a'); ROLLBACK; INSERT INTO seen VALUES ('b')",
            "\\set id 5\nINSERT INTO seen VALUES ('user:id')",
            "INSERT INTO seen VALUES ('{\"a\":true} 12:30 a::b ?')",
            "INSERT INTO seen VALUES (':late');\n\\set late 3",
            "\\set id 5\nINSERT INTO seen VALUES ($q$;:id$q$)",
            "\\set id 5\nINSERT INTO seen -- :id\nVALUES (1)",
            "-- :nothing\n/* hint */ INSERT INTO seen VALUES (2) ; ;",
            "\\set n 100000 * 0.5\nINSERT INTO seen VALUES (:n::int)",
            "\\set n random(0.29 * 100, 29.4)\nINSERT INTO seen VALUES (:n)",
            "\\set a 1\n\\set b 2\nINSERT INTO seen SELECT :a + :b",
            "\\set a -1\nINSERT INTO seen SELECT 5-:a\n",
            "\\SET a RANDOM(2, \\\n 2)\nINSERT INTO seen VALUES (:a)",
            "\\set scale :scale + 1\nINSERT INTO seen VALUES (:scale), (:client_id)",
            "\\set größe 4\nINSERT INTO seen VALUES (:größe)",
            "INSERT INTO seen SELECT '{\"k\" : 1}'::jsonb ? 'k'",
            "INSERT INTO seen SELECT E'it\\'s;' || (ARRAY[1, 2, 3])[1:2]::text",
            "INSERT INTO seen SELECT '2024-02-01 12:00+00'::timestamptz::text || 0.1::float8",
            "INSERT INTO seen SELECT {fn abs(-1)}",
            "INSERT INTO seen /* a /* b */ ; */ VALUES (1)",
            "INSERT INTO seen VALUES (1) \\; INSERT INTO seen VALUES (2)");

    private static String expression(RandomGenerator random, int depth) {
        List<String> leaves = List.of(
                "0",
                "1",
                "7",
                "100000",
                "9223372036854775807",
                "0.0",
                "0.5",
                "2.5",
                ".29",
                "1e15",
                "3e-5",
                "1e308",
                ":scale",
                ":v");
        if (depth == 0) {
            return leaves.get(random.nextInt(leaves.size()));
        }
        String left = expression(random, random.nextInt(depth));
        return switch (random.nextInt(8)) {
            case 0 -> "- " + left;
            case 1 -> "(" + left + ")";
            case 2 -> "random(" + left + ", " + left + ")";
            default -> left + " " + "+-*/%".charAt(random.nextInt(5)) + " " + expression(random, depth - 1);
        };
    }

    private static String rows(Connection connection, boolean ran) {
        String rows = Sql.rows(connection, "WITH gone AS (DELETE FROM seen RETURNING *) TABLE gone ORDER BY 1")
                .toString();
        return ran ? rows : "aborted";
    }

    @ParameterizedTest
    @ValueSource(strings = {"simple", "extended", "prepared"})
    void aScriptDoesTheSameOrIsRefused(String protocol) throws Exception {
        RandomGenerator random = new SplittableRandom(protocol.length());
        List<String> scripts = new ArrayList<>(WRITTEN);
        while (scripts.size() < 120) {
            scripts.add("\\set v -3\n\\set v " + expression(random, 3) + "\nINSERT INTO seen VALUES ("
                    + (protocol.equals("simple") ? "':v'" : ":v") + ");");
        }
        List<String> refused = new ArrayList<>();
        int aborted = 0;
        Postgres server = postgres().set("timezone", "Asia/Tokyo").set("fsync", "off");
        try (LoadedServer loaded =
                        new LoadedServer(server, Jdbc.script("SELECT 1").setup("CREATE TABLE seen (what text)"));
                Connection own = loaded.cluster().connect()) {
            for (String script : scripts) {
                Transactions spec;
                try {
                    spec = (Transactions) Jdbc.script(script).protocol(protocol).spec();
                    new Drivers().of(spec);
                } catch (BenchbookException e) {
                    refused.add(script);
                    continue;
                }
                String expected = rows(own, byPgbench(loaded.cluster(), script, protocol));
                assertThat(rows(own, byJdbc(loaded.cluster(), spec))).as(script).isEqualTo(expected);
                aborted += expected.equals("aborted") ? 1 : 0;
            }
        }
        assertThat(refused).hasSize(protocol.equals("simple") ? 3 : 8);
        assertThat(aborted).isBetween(3, 50);
    }

    private static boolean byPgbench(Cluster cluster, String script, String protocol) {
        return cluster.client(cluster.installation().program("pgbench"), Transport.UNIX)
                        .with("--no-vacuum", "--transactions=2", "--protocol=" + protocol, "--file=-")
                        .reading(script + "\n")
                        .attempt()
                        .status()
                == 0;
    }

    private static boolean byJdbc(Cluster cluster, Transactions spec) {
        try (Connection connection = JdbcClient.connect(cluster, spec)) {
            TransactionRunner terminal = ScriptRunner.prepare(connection, spec, 0);
            return terminal.transact(new SplittableRandom(1)) && terminal.transact(new SplittableRandom(2));
        } catch (SQLException | ArithmeticException e) {
            return false;
        }
    }
}

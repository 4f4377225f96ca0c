package dev.benchbook.load.tpcc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.benchbook.load.sql.Distributions;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.text.Resources;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** Internal. The initial population of clause 4.3 of the TPC-C specification, loaded by COPY. It is the same every time. */
public final class TpccData {
    static final int ITEMS = 100_000;
    static final int DISTRICTS = 10;
    static final int CUSTOMERS = 3000;

    private static final int FIRST_UNDELIVERED = 2101;
    private static final int NAME_CONSTANT = 157;
    private static final String NOW = "2025-01-01";
    private static final String NULL = "\\N";
    private static final List<String> SYLLABLES =
            List.of("BAR", "OUGHT", "ABLE", "PRI", "PRES", "ESE", "ANTI", "CALLY", "ATION", "EING");

    private final RandomGenerator random = new SplittableRandom(1);
    private final Connection connection;

    private TpccData(Connection connection) {
        this.connection = connection;
    }

    public static void load(Cluster cluster, int warehouses) throws SQLException {
        cluster.runScript(Resources.text(TpccData.class, "tpcc-schema.sql"), warehouses, "make the TPC-C tables");
        try (Connection connection = cluster.connect()) {
            TpccData data = new TpccData(connection);
            data.copy(
                    "item",
                    ITEMS,
                    i -> row(
                            i,
                            data.number(1, 10_000),
                            data.text(14, 24),
                            data.number(100, 10_000) / 100.0,
                            data.itemData()));
            for (int w = 1; w <= warehouses; w++) {
                data.warehouse(w);
            }
        }
        cluster.runScript(Resources.text(TpccData.class, "tpcc-indexes.sql"), warehouses, "index the TPC-C tables");
    }

    static String lastName(int number) {
        return SYLLABLES.get(number / 100) + SYLLABLES.get(number / 10 % 10) + SYLLABLES.get(number % 10);
    }

    private void warehouse(int w) throws SQLException {
        copy("warehouse", 1, _ -> row(w, 300_000, fraction(2000), text(6, 10), address()));
        copy(
                "stock",
                ITEMS,
                i -> row(
                        w,
                        i,
                        number(10, 100),
                        0,
                        0,
                        0,
                        itemData(),
                        Stream.generate(() -> text(24, 24)).limit(DISTRICTS).collect(joining("\t"))));
        copy("district", DISTRICTS, d -> row(w, d, 30_000, fraction(2000), CUSTOMERS + 1, text(6, 10), address()));
        for (int d = 1; d <= DISTRICTS; d++) {
            district(w, d);
        }
    }

    private void district(int w, int d) throws SQLException {
        copy(
                "customer",
                CUSTOMERS,
                c -> row(
                        w,
                        d,
                        c,
                        fraction(5000),
                        number(1, 10) == 1 ? "BC" : "GC",
                        lastName(c <= 1000 ? c - 1 : Distributions.skewed(random, 255, NAME_CONSTANT, 0, 999)),
                        text(8, 16),
                        "OE",
                        50_000,
                        -10,
                        10,
                        1,
                        0,
                        random.nextLong(1_000_000_000_000_000L, 10_000_000_000_000_000L),
                        NOW,
                        text(300, 500),
                        address()));
        copy("history", CUSTOMERS, c -> row(w, d, c, w, d, NOW, 10, text(12, 24)));
        List<Integer> buyers =
                IntStream.rangeClosed(1, CUSTOMERS).boxed().collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(buyers, random);
        int[] lines = random.ints(CUSTOMERS + 1, 5, 16).toArray();
        copy(
                "orders",
                CUSTOMERS,
                o -> row(w, d, o, buyers.get(o - 1), o < FIRST_UNDELIVERED ? number(1, 10) : NULL, lines[o], 1, NOW));
        copy(
                "order_line",
                CUSTOMERS,
                o -> IntStream.rangeClosed(1, lines[o])
                        .mapToObj(n -> row(
                                w,
                                d,
                                o,
                                n,
                                number(1, ITEMS),
                                w,
                                o < FIRST_UNDELIVERED ? NOW : NULL,
                                5,
                                o < FIRST_UNDELIVERED ? 0 : number(1, 999_999) / 100.0,
                                text(24, 24)))
                        .collect(joining("\n")));
        copy("new_order", CUSTOMERS - FIRST_UNDELIVERED + 1, n -> row(w, d, FIRST_UNDELIVERED - 1 + n));
    }

    private void copy(String table, int count, IntFunction<String> rows) throws SQLException {
        try (OutputStream out =
                new PGCopyOutputStream(connection.unwrap(PGConnection.class), "COPY " + table + " FROM STDIN")) {
            for (int i = 1; i <= count; i++) {
                out.write((rows.apply(i) + "\n").getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }

    private static String row(Object... values) {
        return Arrays.stream(values).map(String::valueOf).collect(joining("\t"));
    }

    private int number(int low, int high) {
        return Distributions.between(random, low, high);
    }

    private double fraction(int maxTenThousandths) {
        return number(0, maxTenThousandths) / 10_000.0;
    }

    private String text(int shortest, int longest) {
        char[] letters = new char[number(shortest, longest)];
        for (int i = 0; i < letters.length; i++) {
            letters[i] = (char) number('a', 'z');
        }
        return new String(letters);
    }

    private String itemData() {
        String data = text(26, 50);
        int at = number(0, data.length() - 8);
        return number(1, 10) == 1 ? data.substring(0, at) + "ORIGINAL" + data.substring(at + 8) : data;
    }

    private String address() {
        return row(text(10, 20), text(10, 20), text(10, 20), text(2, 2), number(1000, 9999) + "11111");
    }
}

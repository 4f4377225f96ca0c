package dev.benchbook.load.tpcc;

import static java.util.Objects.requireNonNull;

import dev.benchbook.load.sql.Distributions;
import dev.benchbook.load.sql.TransactionRunner;
import dev.benchbook.text.Resources;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Internal. The five transactions of TPC-C. The warehouses are shared out among the clients, and there is no keying or think time. */
public final class TpccRunner implements TransactionRunner {
    /** The specification requires the NURand constant for last names to differ from the loader's by 65 to 119. */
    private static final int NAME_CONSTANT = 223;

    private static final int CUSTOMER_CONSTANT = 259;
    private static final int ITEM_CONSTANT = 7911;

    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private final int warehouses;
    private final int[] homes;
    private final int homeDistrict;

    /** The warehouse of the transaction under way. */
    private int home;

    private record Line(int item, int supplier, int quantity) {}

    public TpccRunner(Connection connection, int warehouses, int client, int clients) throws SQLException {
        this.warehouses = warehouses;
        homes = IntStream.iterate(client % warehouses + 1, own -> own <= warehouses, own -> own + clients)
                .toArray();
        homeDistrict = client / warehouses % TpccData.DISTRICTS + 1;
        for (String named : Resources.text(TpccRunner.class, "tpcc-statements.sql")
                .substring(3)
                .split("\n-- ")) {
            statements.put(
                    named.substring(0, named.indexOf('\n')),
                    connection.prepareStatement(named.substring(named.indexOf('\n'))));
        }
    }

    @Override
    public boolean transact(RandomGenerator random) throws SQLException {
        home = homes[random.nextInt(homes.length)];
        int roll = random.nextInt(100);
        int district = Distributions.between(random, 1, TpccData.DISTRICTS);
        boolean commit = true;
        run("begin");
        if (roll < 45) {
            commit = newOrder(random, district);
        } else if (roll < 88) {
            payment(random, district);
        } else if (roll < 92) {
            run("orderLines", home, district, id(run("lastOrder", home, district, customer(random, home, district))));
        } else if (roll < 96) {
            delivery(Distributions.between(random, 1, 10));
        } else {
            int next = id(run("newestOrder", home, homeDistrict));
            run("lowStock", home, homeDistrict, next - 20, next, Distributions.between(random, 10, 20));
        }
        run(commit ? "commit" : "rollback");
        return roll < 45;
    }

    /** One order in a hundred names an item that does not exist, and is rolled back. It counts all the same. */
    private boolean newOrder(RandomGenerator random, int district) throws SQLException {
        int customer = customerNumber(random);
        List<Line> lines = new ArrayList<>();
        for (int left = Distributions.between(random, 5, 15); left > 0; left--) {
            int item = left == 1 && random.nextInt(100) == 0
                    ? TpccData.ITEMS + 1
                    : Distributions.skewed(random, 8191, ITEM_CONSTANT, 1, TpccData.ITEMS);
            lines.add(new Line(item, warehouse(random, 1), Distributions.between(random, 1, 10)));
        }
        lines.sort(Comparator.comparingInt(Line::item)
                .thenComparingInt(Line::supplier)); // one locking order, so no deadlocks
        run("taxes", home, district, customer);
        int order = id(run("nextOrder", home, district));
        run(
                "addOrder",
                home,
                district,
                order,
                customer,
                lines.size(),
                lines.stream().allMatch(line -> line.supplier() == home) ? 1 : 0);
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get(i);
            if (run("addLine", home, district, order, i + 1, line.item(), line.supplier(), line.quantity())
                    .isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private void payment(RandomGenerator random, int district) throws SQLException {
        int cents = Distributions.between(random, 100, 500_000);
        int theirWarehouse = warehouse(random, 15);
        int theirDistrict = theirWarehouse == home ? district : Distributions.between(random, 1, TpccData.DISTRICTS);
        String note = run("payWarehouse", cents, home).getFirst() + "    "
                + run("payDistrict", cents, home, district).getFirst();
        int customer = customer(random, theirWarehouse, theirDistrict);
        run("payCustomer", cents, home, district, theirWarehouse, theirDistrict, customer);
        run("addHistory", theirWarehouse, theirDistrict, customer, home, district, cents, note);
    }

    private void delivery(int carrier) throws SQLException {
        for (int district = 1; district <= TpccData.DISTRICTS; district++) {
            List<String> oldest = run("takeOldest", home, district);
            if (!oldest.isEmpty()) {
                run("deliver", home, district, id(oldest), carrier);
            }
        }
    }

    /** Selects a customer: 60% of the time by last name, taking the middle match, and otherwise by number. */
    private int customer(RandomGenerator random, int warehouse, int district) throws SQLException {
        if (random.nextInt(100) >= 60) {
            return customerNumber(random);
        }
        List<String> namesakes = run(
                "namesakes",
                warehouse,
                district,
                TpccData.lastName(Distributions.skewed(random, 255, NAME_CONSTANT, 0, 999)));
        return Integer.parseInt(namesakes.get((namesakes.size() - 1) / 2));
    }

    private static int customerNumber(RandomGenerator random) {
        return Distributions.skewed(random, 1023, CUSTOMER_CONSTANT, 1, TpccData.CUSTOMERS);
    }

    private int warehouse(RandomGenerator random, int percentRemote) {
        return warehouses > 1 && random.nextInt(100) < percentRemote
                ? (home + random.nextInt(warehouses - 1)) % warehouses + 1
                : home;
    }

    private static int id(List<String> column) {
        return Integer.parseInt(column.getFirst());
    }

    /** Runs a statement and returns the first column of its rows. */
    private List<String> run(String name, Object... values) throws SQLException {
        PreparedStatement statement = requireNonNull(statements.get(name));
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        List<String> column = new ArrayList<>();
        if (statement.execute()) {
            try (ResultSet rows = statement.getResultSet()) {
                while (rows.next()) {
                    column.add(rows.getString(1));
                }
            }
        }
        return column;
    }
}

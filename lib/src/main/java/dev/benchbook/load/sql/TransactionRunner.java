package dev.benchbook.load.sql;

import java.sql.SQLException;
import java.util.random.RandomGenerator;

/** Internal. Runs one client's transactions on its connection. */
public interface TransactionRunner {
    /**
     * Runs one transaction. Every random choice comes from {@code random}, so that a retry can repeat it.
     *
     * @return whether it counts towards the workload's headline figure
     */
    boolean transact(RandomGenerator random) throws SQLException;
}

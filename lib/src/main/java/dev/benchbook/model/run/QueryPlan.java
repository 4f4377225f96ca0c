package dev.benchbook.model.run;

import java.util.List;

/** Internal. A query's plan, as EXPLAIN prints it without costs. */
public record QueryPlan(String text) {
    /** Its lines, without the one by which PostgreSQL 18 says that a node was used although it is switched off. */
    public List<String> lines() {
        return text.lines()
                .filter(line -> !line.strip().equals("Disabled: true"))
                .toList();
    }
}

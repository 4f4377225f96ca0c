package dev.benchbook.model.workload;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Json;
import dev.benchbook.text.Spelling;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Internal. The load of a variant.  */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Transactions.class, name = "Transactions"),
    @JsonSubTypes.Type(value = ProgramSpec.class, name = "Program"),
    @JsonSubTypes.Type(value = JmhSpec.class, name = "Jmh"),
    @JsonSubTypes.Type(value = QuerySpec.class, name = "Queries"),
    @JsonSubTypes.Type(value = RecoverySpec.class, name = "Recovery"),
    @JsonSubTypes.Type(value = WorkloadSpec.FreeSpace.class, name = "FreeSpace"),
    @JsonSubTypes.Type(value = WorkloadSpec.Chase.class, name = "Chase"),
    @JsonSubTypes.Type(value = WorkloadSpec.Records.class, name = "Records"),
    @JsonSubTypes.Type(value = WorkloadSpec.Segment.class, name = "Segment")
})
public sealed interface WorkloadSpec
        permits Transactions,
                RecoverySpec,
                QuerySpec,
                JmhSpec,
                ProgramSpec,
                WorkloadSpec.FreeSpace,
                WorkloadSpec.InProcess {
    /** A one-line description for display. */
    String describe();

    /** The metric that a table of its trials has a column for even if none counts. */
    default String mainMetric() {
        return "tps";
    }

    /** The paths of the jars and directories of classes that go with it to another machine. */
    default List<String> libraries() {
        return List.of();
    }

    /** Whether it does a fixed amount of work, and so ignores the schedule's measured time. */
    default boolean fixedWork() {
        return false;
    }

    /** Whether its operations start at a fixed rate, so that only their latency can differ. */
    default boolean paced() {
        return false;
    }

    /** Clients that call a free space map: the server's own, or the re-implementation of the old one. */
    record FreeSpace(Transactions.Driver driver, boolean old, int blocks, int clients, Transport transport)
            implements WorkloadSpec {
        public FreeSpace {
            transport = Transport.stored(transport);
            Require.atLeast(1, blocks, "blocks");
            Require.atLeast(1, clients, "clients");
        }

        @Override
        public List<String> sweepNames() {
            return List.of("blocks", "clients", "transport");
        }

        @Override
        public String describe() {
            return (old ? "the pre-8.4 free space map (a re-implementation)" : "the free space map") + " by "
                    + (driver == Transactions.Driver.JDBC ? "JDBC" : "pgbench") + ", " + blocks
                    + (blocks == 1 ? " block, " : " blocks, ") + clients + (clients == 1 ? " client, " : " clients, ")
                    + transport.describe();
        }
    }

    /** A microbenchmark, which needs no server. */
    sealed interface InProcess extends WorkloadSpec {
        /** The bytes of memory that it allocates. */
        long bytes();
    }

    record Chase(String workingSet) implements InProcess {
        public Chase {
            Units.parseSize(workingSet);
        }

        @Override
        public long bytes() {
            return Units.parseSize(workingSet);
        }

        @Override
        public List<String> sweepNames() {
            return List.of("workingSet");
        }

        @Override
        public String describe() {
            return "pointer chase over " + Units.size(bytes());
        }
    }

    /** Threads that update adjacent records; without fields, the first and the last word of each. */
    record Records(int offset, int stride, int threads, List<Integer> fields) implements InProcess {
        public Records {
            Require.atLeast(1, threads, "threads");
            Require.that(
                    offset >= 0 && offset % 8 == 0 && stride > 0 && stride % 8 == 0,
                    "The offset is " + offset + " and the stride " + stride
                            + ". Give multiples of 8, and a stride above 0.");
            Require.that(
                    fields.stream().allMatch(field -> field >= 0 && field < stride && field % 8 == 0),
                    "The fields are at " + fields + ". Give multiples of 8 below the stride, which is " + stride + ".");
        }

        @Override
        public long bytes() {
            return offset + (long) stride * threads;
        }

        @Override
        public List<String> sweepNames() {
            return List.of("offset", "stride", "threads");
        }

        @Override
        public String describe() {
            return threads + (threads == 1 ? " thread" : " threads") + " on adjacent records of " + stride
                    + " bytes, from offset " + offset;
        }
    }

    record Segment(String size, boolean sysv) implements InProcess {
        public Segment {
            Units.parseSize(size);
        }

        @Override
        public long bytes() {
            return Units.parseSize(size);
        }

        @Override
        public List<String> sweepNames() {
            return List.of("size");
        }

        @Override
        public String describe() {
            return "first touch of " + Units.size(bytes()) + " from " + (sysv ? "shmget" : "mmap");
        }
    }

    /** For a suite, what its members are. They are the levels of the design's last factor. */
    default Optional<Member> member() {
        return Optional.empty();
    }

    /** What a suite is made of. {@code one} is also the name of its factor. */
    enum Member {
        QUERY("query", "queries"),
        BENCHMARK("benchmark", "benchmarks");

        public final String one;
        public final String several;

        Member(String one, String several) {
            this.one = one;
            this.several = several;
        }

        public String count(int count) {
            return count + " " + (count == 1 ? one : several);
        }
    }

    /** The values that the user has given it by name. */
    default Map<String, String> parameters() {
        return Map.of();
    }

    /** The fields that a sweep may vary. */
    default List<String> sweepNames() {
        return List.of();
    }

    /** A copy with a parameter set to a sweep's value. */
    default WorkloadSpec swept(String name, Object value) {
        List<String> names = sweepNames();
        Require.that(
                names.contains(name),
                "The workload has no parameter \"" + name + "\"." + Spelling.suggestion(name, names) + " It has: "
                        + String.join(", ", names) + ".");
        return with(name, value);
    }

    /** A copy with one field of its JSON form changed, validated like the original. */
    default WorkloadSpec with(String component, Object value) {
        ObjectNode tree = Json.MAPPER.valueToTree(this);
        tree.set(component, Json.MAPPER.valueToTree(value));
        try {
            return Json.MAPPER
                    .reader()
                    .without(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                    .treeToValue(tree, WorkloadSpec.class);
        } catch (JsonProcessingException e) {
            throw e.getCause() instanceof BenchbookException invalid
                    ? invalid
                    : new BenchbookException(
                            value + " is not a value for " + component + ". Give one like the workload's own.", e);
        }
    }
}

package dev.benchbook.kernel.benchmark;

import dev.benchbook.experiment.Experiment;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.system.jvm.BenchmarkCompiler;
import dev.benchbook.system.service.Service;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Setting;
import dev.benchbook.treatment.SharedMemory;
import dev.benchbook.treatment.Treatment;
import dev.benchbook.workload.FreeSpaceMap;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Jmh;
import dev.benchbook.workload.Memory;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Program;
import dev.benchbook.workload.Queries;
import dev.benchbook.workload.Workload;
import java.util.List;
import java.util.stream.Stream;

/** Unequal pairs that are meant to break slices. Each has a baseline A and a variant B. */
final class CalibrationPairs {
    static final String LOADS = "./loads";

    private static final String SMALL_RING = "ring 16 300000000";
    private static final String JAVA = """
            @State(Scope.Thread) @Fork(jvmArgs = "-Xmx256m") public class Work {
                byte[][] kept = new byte[4096][1024];
                int next;
                @Benchmark public void one() { Blackhole.consumeCPU(5_000_000); }
                @Benchmark @Threads(2) public void two() { Blackhole.consumeCPU(5_000_000); }
                @Benchmark public void reuse() { Arrays.fill(kept[next++ & 4095], (byte) next); }
                @Benchmark public void allocate() { kept[next++ & 4095] = new byte[1024]; }
            }
            """;

    private CalibrationPairs() {}

    /**
     * @param plain the same as {@code experiment}, but for what a long run has by itself
     * @param commands for a pair of programs, A's and B's, which are then run without Benchbook
     */
    record Pair(String name, String metric, Experiment experiment, Experiment plain, List<String> commands) {}

    static List<Pair> all() {
        return Stream.of(programs(), inProcess(), queries(), transactions(), services())
                .flatMap(List::stream)
                .toList();
    }

    private static List<Pair> programs() {
        return List.of(
                programs("ring-l2", SMALL_RING, "ring 384 80000000"),
                programs("ring-l3", SMALL_RING, "ring 6144 20000000"),
                programs("ring-memory", SMALL_RING, "ring 65536 3000000"),
                programs("long-call", "map 512 piecemeal", "map 512 call"),
                programs("large-exit", "map 1024 piecemeal", "map 1024 exit"),
                programs("two-threads", "threads 1 300000000", "threads 2 300000000"),
                programs("spinning", "meet sleeping 10000", "meet spinning 10000"));
    }

    private static List<Pair> inProcess() {
        Jmh java = Jmh.source(JAVA);
        Jmh jar = Jmh.jar(BenchmarkCompiler.compile(
                        (JmhSpec) java.spec(), Runtime.version().feature())
                .classes());
        return List.of(
                loads("jmh-threads", "score", null, java.benchmark("one"), java.benchmark("two")),
                loads("jmh-allocation", "score", null, java.benchmark("reuse"), java.benchmark("allocate")),
                loads("jmh-jar", "score", null, jar.benchmark("one"), jar.benchmark("two")),
                loads("chase-l3", "latency", null, Memory.pointerChase("16kB"), Memory.pointerChase("6MB")),
                loads(
                        "false-sharing",
                        "updates",
                        null,
                        Memory.adjacentRecords().threads(2).stride(128),
                        Memory.adjacentRecords().threads(2).stride(16)),
                treated(
                        "first-touch",
                        "first_touch",
                        Experiment.of("first-touch").workload(Memory.mmap("64MB")),
                        HugePages.off(),
                        HugePages.of("2MB")));
    }

    private static List<Pair> queries() {
        Postgres direct = Postgres.find().set("shared_buffers", "16MB").set("debug_io_direct", "data");
        String sum = "SELECT sum(abalance + length(filler)) FROM pgbench_accounts";
        String sort =
                "SELECT sum(aid) FROM (SELECT aid, filler FROM pgbench_accounts ORDER BY hashint4(aid) OFFSET 1) s";
        String workers = "max_parallel_workers_per_gather";
        return List.of(
                query("parallel-query", Benchmarks.SERVER, sum, 20, Setting.of(workers, 0), Setting.of(workers, 1)),
                query(
                        "spilling-sort",
                        Benchmarks.SERVER.set(workers, 0),
                        sort,
                        5,
                        Setting.of("work_mem", "256MB"),
                        Setting.of("work_mem", "1MB")),
                query(
                        "direct-io",
                        direct.set(workers, 0),
                        sum,
                        5,
                        Setting.of("io_method", "sync"),
                        Setting.of("io_method", "worker")));
    }

    private static List<Pair> transactions() {
        Jdbc narrow =
                Jdbc.script("INSERT INTO log VALUES (repeat('x', 10))").setup("CREATE UNLOGGED TABLE log (line text)");
        Jdbc wide = Jdbc.script("INSERT INTO log VALUES (repeat('x', 1500))")
                .setup("CREATE UNLOGGED TABLE log (line text)");
        Postgres small = Postgres.find();
        return List.of(
                loads("unlogged-writes", "tps", small, narrow.clients(2), wide.clients(2)),
                loads("free-space-map", "calls", small, FreeSpaceMap.current(), FreeSpaceMap.old()),
                loads("client-program", "time", small, client("simple"), client("prepared")),
                pages("pages-pgbench", Pgbench.selectOnly().scale(40).clients(4)),
                pages("pages-jdbc", Jdbc.selectOnly().scale(40).clients(4)));
    }

    private static List<Pair> services() {
        Service valkey = Service.of(
                        "valkey-server",
                        "--bind",
                        "127.0.0.1",
                        "--port",
                        "{port}",
                        "--save",
                        "",
                        "--hash-max-listpack-entries",
                        "{entries}")
                .readyWhen("valkey-cli -p {port} ping");
        Program writes = Program.shell("valkey-benchmark -p {port} -q -n 200000 -P 32 -r 400 hset h f__rand_int__ v")
                .outputMayDiffer();
        Experiment experiment = Experiment.of("service", valkey)
                .baseline("A", writes.param("entries", 512))
                .variant("B", writes.param("entries", 128));
        return List.of(new Pair("service", "time", experiment, experiment, List.of()));
    }

    private static Program client(String protocol) {
        return Program.of("pgbench", "-n", "-S", "-c2", "-t4000", "-M" + protocol)
                .prepare("pgbench -i -q")
                .outputMayDiffer();
    }

    private static Pair programs(String name, String a, String b) {
        List<String> commands = List.of(LOADS + " " + a, LOADS + " " + b);
        Experiment experiment = Experiment.of(name)
                .baseline("A", Program.of(commands.getFirst().split(" ")))
                .variant("B", Program.of(commands.getLast().split(" ")));
        return new Pair(name, "time", experiment, experiment, commands);
    }

    private static Pair loads(String name, String metric, Postgres server, Workload a, Workload b) {
        Experiment experiment = (server == null ? Experiment.of(name) : Experiment.of(name, server))
                .baseline("A", a)
                .variant("B", b);
        return new Pair(name, metric, experiment, experiment, List.of());
    }

    private static Pair treated(String name, String metric, Experiment base, Treatment a, Treatment b) {
        Experiment experiment = base.baseline("A", a).variant("B", b);
        return new Pair(name, metric, experiment, experiment, List.of());
    }

    private static Pair query(String name, Postgres server, String sql, int scale, Treatment a, Treatment b) {
        return treated(
                name,
                "time",
                Experiment.of(name, server).workload(Queries.of("q", sql).scale(scale)),
                a,
                b);
    }

    /** The backends of a long run have long since taken their first page faults. */
    private static Pair pages(String name, Workload load) {
        Experiment experiment = Experiment.of(name, Benchmarks.SERVER)
                .workload(load)
                .baseline("A", HugePages.off())
                .variant("B", HugePages.of("2MB"));
        return new Pair(name, "tps", experiment, experiment.everywhere(SharedMemory.premapped()), List.of());
    }
}

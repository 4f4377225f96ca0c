//// huge-pages | configure | Ordinary pages against huge ones, each proved from the server's own mappings.
var results = Experiment.of("huge-pages", Postgres.find().set("shared_buffers", "512MB"))
    .workload(Jdbc.selectOnly().scale(25).clients(4))
    .baseline("4 kB", HugePages.off())
    .variant("2 MB", HugePages.of("2MB"))
    .variant("transparent", HugePages.transparent())
    .warmup(ofSeconds(3)).measure(ofSeconds(6)).rounds(6)
    .run();
results
//// alignment | configure | Buffer descriptors on a cache line, and half a line past one.
var results = Experiment.of("alignment", Postgres.find())
    .workload(Jdbc.selectOnly().scale(5).clients(8))
    .baseline("offset 0", Alignment.bufferDescriptors(0))
    .variant("offset 32", Alignment.bufferDescriptors(32))
    .warmup(ofSeconds(2)).measure(ofSeconds(6)).rounds(6)
    .run();
results
//// page-sizes | configure | A program on transparent pages of several sizes, with the memory that each takes.
var results = Experiment.of("page-sizes").workload(Program.shell("seq 500000 | sort --parallel=1"))
    .baseline("4 kB", HugePages.off())
    .variant("64 kB", HugePages.transparent("64kB"))
    .variant("2 MB", HugePages.transparent("2MB"))
    .warmup(ofSeconds(1)).measure(ofSeconds(2)).rounds(8)
    .run();
display(results);
results.chart("max_rss")
//// native | configure | The server with its code on huge pages, with another allocator, and with aligned blocks.
var results = Experiment.of("native", Postgres.find())
    .workload(Jdbc.selectOnly().scale(5).clients(4))
    .baseline("as it is")
    .variant("huge code", HugePages.code())
    .variant("jemalloc", Allocator.of(Path.of("libjemalloc.so.2")))
    .variant("aligned", Alignment.malloc(64))
    .warmup(ofSeconds(2)).measure(ofSeconds(4)).rounds(8)
    .run();
results
//// cflags | configure | One source, built with each of several compiler flags.
var source = Source.git("my-project").build("make install PREFIX=\"$PREFIX\"");
var results = Experiment.of("cflags").workload(Program.of("my-program"))
    .sweep("flags", List.of("-O2", "-O2 -falign-loops=64"), flags -> Build.from(source.cflags(flags)))
    .warmup(ofSeconds(1)).measure(ofSeconds(2)).rounds(12)
    .run();
results
//// numa | configure | Memory on the server's own NUMA node, on another, and on all.
var results = Experiment.of("numa", Postgres.find().set("shared_buffers", "512MB"))
    .workload(Jdbc.selectOnly().scale(25).clients(4))
    .baseline("local", Numa.local())
    .variant("remote", Numa.remote())
    .variant("interleaved", Numa.interleaved())
    .warmup(ofSeconds(3)).measure(ofSeconds(6)).rounds(6)
    .run();
results
//// pinning | configure | Server and client on one CPU, and on one each.
var results = Experiment.of("pinning", Postgres.find())
    .workload(Jdbc.selectOnly().scale(5).clients(2))
    .everywhere(Cpus.client(0))
    .baseline("same CPU", Cpus.server(0))
    .variant("own CPU", Cpus.server(1))
    .warmup(ofSeconds(2)).measure(ofSeconds(6)).rounds(6)
    .run();
results
//// own-treatment | configure | A change of your own: commands to apply it, to verify it and to undo it.
var marker = Custom.named("marker file")
    .apply("touch marker").verify("test -e marker").undo("rm -f marker");
var results = Experiment.of("own-treatment")
    .workload(Program.shell("seq 300000 | sort"))
    .baseline("as it is")
    .variant("marked", marker)
    .warmup(ofSeconds(1)).measure(ofSeconds(2)).rounds(6)
    .run();
results
//// maintenance | configure | What VACUUM and a synchronous standby do to the 99th percentile.
var results = Experiment.of("maintenance", Postgres.find())
    .workload(Jdbc.simpleUpdate().scale(5).clients(4).rate(1000))
    .baseline("alone")
    .variant("VACUUM", Meanwhile.sql("VACUUM pgbench_accounts"))
    .variant("standby", Standby.synchronous())
    .headline("latency_p99")
    .warmup(ofSeconds(2)).measure(ofSeconds(4)).rounds(8)
    .run();
results
//// recovery | run | How fast the log replays after a crash, with and without compression.
var results = Experiment.of("recovery", Postgres.find())
    .workload(Recovery.after(Pgbench.simpleUpdate().scale(5).clients(4).transactions(20000)))
    .baseline("plain")
    .variant("compressed", Setting.of("wal_compression", "on"))
    .rounds(12)
    .run();
results
//// pgbench | run | The real pgbench, with and without a setting.
var results = Experiment.of("pgbench", Postgres.find())
    .workload(Pgbench.tpcb().scale(10).clients(4).protocol("prepared"))
    .baseline("as it is")
    .variant("asynchronous commit", Setting.of("synchronous_commit", "off"))
    .warmup(ofSeconds(2)).measure(ofSeconds(6)).rounds(6)
    .run();
results
//// tpcc | run | A TPC-C-like load on a quiet machine, in new orders a minute.
var results = Experiment.of("tpcc", Postgres.find().set("shared_buffers", "512MB"))
    .workload(Jdbc.tpcc().scale(2).clients(2))
    .everywhere(Quiet.machine())
    .baseline("as it is")
    .variant("generic plans", Setting.of("plan_cache_mode", "force_generic_plan"))
    .warmup(ofSeconds(3)).measure(ofSeconds(8)).rounds(6)
    .run();
results
//// script | run | A schema and a script of your own.
var load = Jdbc.script("""
        \\set id random_zipfian(1, 100000 * :scale, 1.1)
        SELECT note FROM item WHERE id = :id;
        """)
    .setup("""
        CREATE TABLE item AS SELECT id, md5(id::text) AS note FROM generate_series(1, 100000 * :scale) AS id;
        ALTER TABLE item ADD PRIMARY KEY (id);
        """)
    .scale(2).clients(4);
var results = Experiment.of("own-script", Postgres.find())
    .baseline("prepared", load)
    .variant("simple", load.protocol("simple"))
    .warmup(ofSeconds(2)).measure(ofSeconds(6)).rounds(6)
    .run();
results
//// queries | run | A few statements, each with its time, its plan and a hash of its answer.
var queries = Queries.of("sort", "SELECT * FROM t ORDER BY note OFFSET 1000000")
    .and("distinct", "SELECT count(DISTINCT note) FROM t")
    .setup("CREATE TABLE t AS SELECT id, md5(id::text) AS note FROM generate_series(1, 100000 * :scale) AS id")
    .scale(3);
var results = Experiment.of("work-mem", Postgres.find()).workload(queries)
    .baseline("4MB")
    .variant("64MB", Setting.of("work_mem", "64MB"))
    .warmup(ofSeconds(1)).measure(ofSeconds(2)).rounds(8)
    .run();
display(results);
results.plans()
//// one-shot | run | An operation that changes its data, with an untimed preparation. cold() would also empty the caches.
var vacuum = Queries.of("vacuum", "VACUUM pgbench_accounts")
    .before("DELETE FROM pgbench_accounts WHERE aid % 2 = 0")
    .scale(10);
var results = Experiment.of("vacuum", Postgres.find()).workload(vacuum)
    .baseline("as it is")
    .variant("little memory", Setting.of("maintenance_work_mem", "1MB"))
    .rounds(10)
    .run();
results
//// own-data | run | Your own dump and configuration file, beside the notebook.
var pg = Postgres.find().conf(Path.of("postgresql.conf"));
var load = Jdbc.script("SELECT count(*) FROM orders").setup(Path.of("shop.dump")).clients(2);
try (var server = pg.start(load)) {
    display(server.query("SELECT relname, reltuples FROM pg_class WHERE relnamespace = 'public'::regnamespace"));
}
var results = Experiment.of("shop", pg).workload(load)
    .baseline("as it is")
    .variant("no parallel query", Setting.of("max_parallel_workers_per_gather", 0))
    .warmup(ofSeconds(2)).measure(ofSeconds(4)).rounds(8)
    .run();
results
//// patch | run | A patch to a git repository against its branch, both built by your own command.
var source = Source.git("my-project").build("make install PREFIX=\"$PREFIX\"").at("master");
var results = Experiment.of("my-patch").workload(Program.of("my-program"))
    .baseline("master", Build.from(source))
    .variant("patched", Build.from(source.patch(Path.of("v2.patch"))))
    .warmup(ofSeconds(1)).measure(ofSeconds(2)).rounds(12)
    .run();
results
//// bisect | run | The commits between two revisions that changed the time.
var source = Source.git("my-project").build("make install PREFIX=\"$PREFIX\"");
Experiment.of("regression").workload(Program.of("my-program"))
    .warmup(ofSeconds(1)).measure(ofSeconds(1))
    .bisect(source, "v1", "v2")
//// free-space-map | run | Today's free space map against a re-implementation of the old one.
var results = Experiment.of("free-space-map", Postgres.find())
    .baseline("old (re-implemented)", FreeSpaceMap.old().blocks(41667).clients(2))
    .variant("current", FreeSpaceMap.current().blocks(41667).clients(2))
    .warmup(ofSeconds(1)).measure(ofSeconds(2)).rounds(5)
    .run();
results
//// pointer-chase | run | Memory latency by working set and page size, with no server.
var results = Experiment.of("pointer-chase")
    .workload(Memory.pointerChase("1MB"))
    .baseline("4 kB", HugePages.off())
    .variant("transparent", HugePages.transparent())
    .sweep("workingSet", "256kB", "8MB", "128MB")
    .warmup(ofMillis(100)).measure(ofMillis(300)).rounds(5)
    .run();
results
//// false-sharing | run | Two pinned threads on records that do and do not have a cache line in common.
var results = Experiment.of("false-sharing")
    .workload(Memory.adjacentRecords().stride(64).threads(2))
    .sweep("offset", 0, 32)
    .warmup(ofMillis(100)).measure(ofMillis(300)).rounds(5)
    .run();
results
//// program | run | Two commands that should print the same, timed from start to exit.
var results = Experiment.of("program")
    .baseline("two programs", Program.shell("seq 300000 | sort | uniq"))
    .variant("one", Program.shell("seq 300000 | sort -u"))
    .warmup(ofSeconds(1)).measure(ofSeconds(2)).rounds(8)
    .run();
results
//// sysbench | run | Another tool as the server's client, with a figure read from its output.
var sysbench = "sysbench oltp_read_only --db-driver=pgsql --table-size=100000"
    + " --pgsql-host=$PGHOST --pgsql-port=$PGPORT --pgsql-user=$PGUSER --pgsql-db=$PGDATABASE";
var results = Experiment.of("sysbench", Postgres.find())
    .workload(Program.shell(sysbench + " --threads=2 --time=5 run").prepare(sysbench + " prepare")
        .metric("tps", "transactions/s", "transactions: +\\d+ +\\(([\\d.]+)"))
    .baseline("as it is")
    .variant("custom plans", Setting.of("plan_cache_mode", "force_custom_plan"))
    .warmup(Duration.ZERO).measure(ofSeconds(5)).rounds(8)
    .run();
results
//// valkey | run | Any other server, here Valkey at two settings. conda-forge has it as valkey-server.
var valkey = Service.of("valkey-server", "--bind", "127.0.0.1", "--port", "{port}", "--save", "",
        "--hash-max-listpack-entries", "{entries}")
    .readyWhen("valkey-cli -p {port} ping");
var results = Experiment.of("valkey", valkey)
    .workload(Program.shell("valkey-benchmark -p {port} -q -n 200000 -P 32 -r 400 hset h f__rand_int__ v")
        .metric("requests", "requests/s", "([\\d.]+) requests per second"))
    .sweep("entries", 512, 128)
    .warmup(ofSeconds(1)).measure(ofSeconds(2)).rounds(8)
    .run();
results
//// jmh-class | run | A JMH class as a cell, with completion and help. It leaves the workload in a variable.
%%jmh sorting
@State(Scope.Thread)
public class Sorting {
    @Param("1000") int size;
    int[] numbers;

    @Setup public void fill() { numbers = new Random(1).ints(size).toArray(); }

    @Benchmark public int[] sort() {
        int[] copy = numbers.clone();
        Arrays.sort(copy);
        return copy;
    }
}
//// jmh | run | A Java method on JMH, under another option of the JVM.
var boxes = Jmh.source("""
    public class Boxes {
        @Benchmark
        public List<Long> box() {
            return LongStream.range(1000, 2000).boxed().toList();
        }
    }
    """);
var results = Experiment.of("object-headers").workload(boxes)
    .baseline("as it is")
    .variant("compact", Jvm.options("-XX:+UseCompactObjectHeaders"))
    .probes(Probes.ALLOCATION, Probes.GC)
    .warmup(ofSeconds(2)).measure(ofSeconds(2)).rounds(8)
    .run();
display(results);
results.compare("compact", "allocated")
//// sweep | run | Two variants at several client counts, with the main effects and interactions.
var results = Experiment.of("clients", Postgres.find())
    .workload(Jdbc.selectOnly().scale(5))
    .baseline("as it is")
    .variant("no activity tracking", Setting.of("track_activities", "off"))
    .sweep("clients", 1, 2, 4)
    .warmup(ofSeconds(1)).measure(ofSeconds(3)).rounds(5)
    .run();
display(results);
results.effects()
//// two-builds | run | Your patched build against the one it came from, until the answer is precise enough.
var results = Experiment.of("my-patch", Postgres.at("/opt/pg/master/bin"))
    .workload(Jdbc.selectOnly().scale(5).clients(4))
    .baseline("master")
    .variant("patched", Build.at("/opt/pg/patched/bin"))
    .warmup(ofSeconds(2)).measure(ofSeconds(8)).untilPrecision(0.01, ofMinutes(20))
    .run();
results
//// ssh | run | The same experiment on a machine that ssh reaches.
var results = Experiment.of("huge-pages-there", Postgres.find())
    .workload(Jdbc.selectOnly().scale(5).clients(4))
    .baseline("4 kB", HugePages.off())
    .variant("2 MB", HugePages.of("2MB"))
    .warmup(ofSeconds(3)).measure(ofSeconds(8)).rounds(8)
    .on(Ssh.host("bigbox"))
    .run();
results
//// slurm | run | The same experiment on four nodes of a Slurm cluster, detached from this kernel.
var job = Experiment.of("huge-pages-on-slurm", Postgres.find())
    .workload(Jdbc.selectOnly().scale(5).clients(4))
    .baseline("4 kB", HugePages.off())
    .variant("2 MB", HugePages.of("2MB"))
    .warmup(ofSeconds(3)).measure(ofSeconds(8)).rounds(16)
    .on(Slurm.partition("compute").nodes(4).timeLimit(ofHours(1)))
    .submit();
var results = job.watch();
results
//// profile | analyse | Why a variant differs: functions, wait events and a flame graph.
var results = Experiment.of("profile", Postgres.find())
    .baseline("prepared", Jdbc.selectOnly().scale(5).clients(4))
    .variant("simple", Jdbc.selectOnly().scale(5).clients(4).protocol("simple"))
    .probes(Probes.PROFILE, Probes.WAITS)
    .warmup(ofSeconds(2)).measure(ofSeconds(4)).rounds(5)
    .run();
display(results.why("simple"));
display(results.probe("waits"));
results.differentialFlameGraph("simple")
//// comparison | analyse | The comparisons in `results`, and the rounds that an effect of 1% would take.
display(results.comparisons());
var comparison = results.compare(results.comparisons().getString(0, "variant"));
"To find 1% at this noise takes " + comparison.roundsNeeded(0.01) + " rounds."
//// timeline | analyse | Each second of each trial in `results`, in aligned panels.
results.timelineChart("tps", "latency_mean", "cores", "disk_written")
//// latency | analyse | The latency percentiles in `results`, and the 99th compared.
display(results.latencyChart());
results.compare(results.comparisons().getString(0, "variant"), "latency_p99")
//// import | analyse | Figures that somebody posted. Runs.read(Path.of("mail.txt")) reads a file.
var before = Runs.parse("""
    tps = 1510.2 (without initial connection time)
    tps = 1478.9 (without initial connection time)
    tps = 1533.0 (without initial connection time)
    """);
var after = Runs.parse("""
    tps = 1561.7 (without initial connection time)
    tps = 1520.4 (without initial connection time)
    tps = 1598.3 (without initial connection time)
    """);
Compare.independent(before.doubleColumn("throughput").asDoubleArray(), after.doubleColumn("throughput").asDoubleArray())

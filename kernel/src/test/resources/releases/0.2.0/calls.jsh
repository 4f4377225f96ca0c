// The calls that the docs and notebooks of this release show. They are compiled, and never run.
import dev.benchbook.Benchbook;
import dev.benchbook.IJava;
import dev.benchbook.display.Shown;
import dev.benchbook.treatment.Reservation;
class Calls {
    Bisection bisection;
    Bundle bundle;
    Chart chart;
    Comparison comparison;
    int count;
    int[] counts;
    Custom custom;
    Displayable displayable;
    Duration duration;
    Experiment experiment;
    Factor factor;
    boolean flag;
    FreeSpaceMap freeSpaceMap;
    Function<String, Treatment> functionOfStringTreatment;
    Jdbc jdbc;
    Jdbc[] jdbcs;
    Jmh jmh;
    Job job;
    List<Bundle> listOfBundle;
    List<Results> listOfResults;
    List<String> listOfString;
    Machine machine;
    Map<String, Integer> mapOfStringInteger;
    Map<String, String> mapOfStringString;
    Memory.Records memoryRecords;
    double number;
    double[] numbers;
    Object object;
    Object[] objects;
    Path path;
    Path[] paths;
    Pgbench pgbench;
    PgbenchLog pgbenchLog;
    Pgbench[] pgbenchs;
    Plan plan;
    Postgres postgres;
    Probes[] probess;
    Program program;
    Publication publication;
    Queries queries;
    Rerun rerun;
    Reservation reservation;
    Results results;
    Results[] resultss;
    Runs.Part runsPart;
    Server server;
    Shown shown;
    SideBySide sideBySide;
    Size size;
    Slurm slurm;
    Source source;
    Ssh ssh;
    String string;
    String[] strings;
    Table table;
    Treatment treatment;
    Treatment[] treatments;
    Verdict verdict;
    long whole;
    Workload workload;

    void ofBenchbook() throws Exception {
        Benchbook.clearOutput();
        Benchbook.clearOutput(flag);
        count = Benchbook.param(string, count);
        displayable = Benchbook.conclusion(objects);
        number = Benchbook.param(string, number);
        shown = Benchbook.display(object);
        size = Benchbook.size();
        string = Benchbook.display(object, string, strings);
        string = Benchbook.param(string, string);
    }

    void ofIJava() throws Exception {
        IJava.printf(string, objects);
        IJava.updateDisplay(object, object, strings);
        displayable = IJava.render(object, strings);
    }

    void ofSize() throws Exception {
        string = size.pick(string, string, string);
    }

    void ofCompare() throws Exception {
        comparison = Compare.independent(numbers, numbers);
        comparison = Compare.paired(numbers, numbers);
    }

    void ofComparison() throws Exception {
        comparison = comparison.against(string);
        comparison = comparison.lowerIsBetter();
        comparison = comparison.margin(number);
        count = comparison.roundsNeeded(number);
        flag = comparison.rulesOut(number);
        listOfString = comparison.warnings();
        number = comparison.high();
        number = comparison.high(number);
        number = comparison.low();
        number = comparison.low(number);
        number = comparison.noise();
        number = comparison.pValue();
        number = comparison.ratio();
        verdict = comparison.verdict();
    }

    void ofNoise() throws Exception {
        number = Noise.cycleShare(numbers, count);
        string = Noise.variation(numbers);
        table = Noise.bestOf(number, number, counts);
    }

    void ofPublication() throws Exception {
        numbers = publication.figures(objects);
        publication = Publication.of(string);
        rerun = Publication.overview(path);
        rerun = publication.rerun(resultss);
        table = publication.figures();
    }

    void ofRerun() throws Exception {
        chart = rerun.chart();
        object = rerun.sentences();
        table = rerun.differences();
        table = rerun.table();
    }

    void ofResults() throws Exception {
        chart = results.chart();
        chart = results.chart(string);
        chart = results.differentialFlameGraph(string);
        chart = results.flameGraph(string);
        chart = results.latencyChart();
        chart = results.timelineChart(strings);
        comparison = results.between(string, string);
        comparison = results.compare(string);
        comparison = results.compare(string, string);
        displayable = results.plans();
        listOfString = results.warnings();
        numbers = results.figures(string, string);
        results = Results.fromNotebook(path);
        results = Results.fromNotebook(path, string);
        results = Results.fromNotebook(path, string, string);
        results = Results.load(string);
        results = Results.load(string, string);
        results = Results.read(path);
        results.save(path);
        sideBySide = results.beside(results);
        string = results.id();
        string = results.method();
        string = results.name();
        string = results.plan(string);
        string = results.toMarkdown();
        string = results.toText();
        table = Results.list();
        table = results.comparisons();
        table = results.differences();
        table = results.effects();
        table = results.effects(string);
        table = results.evidence();
        table = results.latencies();
        table = results.machine();
        table = results.means(strings);
        table = results.metrics();
        table = results.probe(string);
        table = results.queries();
        table = results.settings();
        table = results.table();
        table = results.timeline();
        whole = results.seed();
    }

    void ofSideBySide() throws Exception {
        chart = sideBySide.chart();
        sideBySide = SideBySide.of(string);
        sideBySide = sideBySide.measured(string, comparison);
        sideBySide = sideBySide.published(string, comparison);
        sideBySide = sideBySide.published(string, number);
        table = sideBySide.table();
    }

    void ofBisection() throws Exception {
        chart = bisection.chart();
        listOfResults = bisection.steps();
        listOfString = bisection.culprits();
        listOfString = bisection.undecided();
        listOfString = bisection.warnings();
        table = bisection.table();
    }

    void ofChart() throws Exception {
        chart = chart.axes(string, string);
        chart = chart.font(string, number);
        chart = chart.legend(string);
        chart = chart.linearX();
        chart = chart.linearY();
        chart = chart.logX();
        chart = chart.logY();
        chart = chart.size(number, number);
        chart = chart.title(string);
        chart = chart.xRange(number, number);
        chart = chart.yRange(number, number);
        chart.save(path);
    }

    void ofCharts() throws Exception {
        chart = Charts.bar(table, string, string);
        chart = Charts.box(table, string, string);
        chart = Charts.forest(table, string);
        chart = Charts.heatMap(table, string, string, string);
        chart = Charts.histogram(table, string);
        chart = Charts.line(table, string, string);
        chart = Charts.line(table, string, string, string);
        chart = Charts.percentiles(table, string, string, string);
        chart = Charts.scatter(table, string, string);
        chart = Charts.scatter(table, string, string, string);
        chart = Charts.sweep(table, string, string, string);
        chart = Charts.timeline(table, string, string, strings);
        chart = Charts.trials(table, string, string);
    }

    void ofBundle() throws Exception {
        bundle = Bundle.html(string, string);
        bundle = Bundle.text(string);
    }

    void ofDisplayable() throws Exception {
        listOfBundle = displayable.render();
    }

    void ofShown() throws Exception {
        shown.update(object);
    }

    void ofTableExport() throws Exception {
        TableExport.save(table, path);
        string = TableExport.latex(table);
    }

    void ofExperiment() throws Exception {
        bisection = experiment.bisect(source, string, string);
        experiment = Experiment.from(results);
        experiment = Experiment.from(results, postgres);
        experiment = Experiment.of(string);
        experiment = Experiment.of(string, postgres);
        experiment = experiment.baseline(string, treatments);
        experiment = experiment.baseline(string, workload, treatments);
        experiment = experiment.batched();
        experiment = experiment.everywhere(treatments);
        experiment = experiment.factor(factor);
        experiment = experiment.margin(number);
        experiment = experiment.measure(duration);
        experiment = experiment.neverReset();
        experiment = experiment.on(ssh);
        experiment = experiment.prewarm(flag);
        experiment = experiment.probes(probess);
        experiment = experiment.rebuildDataset();
        experiment = experiment.resetEvery(count);
        experiment = experiment.rounds(count);
        experiment = experiment.seed(whole);
        experiment = experiment.slices(duration);
        experiment = experiment.sweep(string, listOfString, functionOfStringTreatment);
        experiment = experiment.sweep(string, objects);
        experiment = experiment.timeout(duration);
        experiment = experiment.untilPrecision(number, duration);
        experiment = experiment.variant(string, treatments);
        experiment = experiment.variant(string, workload, treatments);
        experiment = experiment.warmup(duration);
        experiment = experiment.wholeTrials();
        experiment = experiment.within(duration);
        experiment = experiment.workload(workload);
        job = experiment.submit();
        plan = experiment.plan();
        results = experiment.extend(count);
        results = experiment.run();
        results = experiment.runOrLoad();
    }

    void ofFactor() throws Exception {
        factor = Factor.of(string);
        factor = factor.level(string, treatments);
    }

    void ofPlan() throws Exception {
        mapOfStringString = plan.notRun();
    }

    void ofPgbenchLog() throws Exception {
        pgbenchLog = PgbenchLog.of(paths);
        pgbenchLog = pgbenchLog.withRate();
        pgbenchLog = pgbenchLog.withRetries();
        table = pgbenchLog.summary();
        table = pgbenchLog.table();
        table = pgbenchLog.timeline();
    }

    void ofRuns() throws Exception {
        table = Runs.parse(string);
        table = Runs.parse(string, runsPart);
        table = Runs.read(path);
        table = Runs.read(path, runsPart);
    }

    void ofMachine() throws Exception {
        machine = Machine.local();
        table = machine.table();
    }

    void ofJob() throws Exception {
        job = Job.of(string);
        job.cancel();
        job.forget();
        results = job.load();
        results = job.watch();
        string = job.id();
        string = job.status();
        table = Job.list();
    }

    void ofSlurm() throws Exception {
        slurm = Slurm.partition(string);
        slurm = slurm.account(string);
        slurm = slurm.constraint(string);
        slurm = slurm.nodes(count);
        slurm = slurm.timeLimit(duration);
    }

    void ofSsh() throws Exception {
        ssh = Ssh.host(string);
        ssh = ssh.config(path);
    }

    void ofPostgres() throws Exception {
        postgres = Postgres.at(path);
        postgres = Postgres.at(string);
        postgres = Postgres.find();
        postgres = postgres.conf(path);
        postgres = postgres.initdb(strings);
        postgres = postgres.set(string, object);
        server = postgres.start();
        server = postgres.start(workload);
    }

    void ofServer() throws Exception {
        server.close();
        table = server.query(string);
    }

    void ofSource() throws Exception {
        source = Source.git(path);
        source = Source.git(string);
        source = source.at(string);
        source = source.build(string);
        source = source.fixedLayout();
        source = source.patch(paths);
    }

    void ofAlignment() throws Exception {
        chart = Alignment.picture(jmh, string, treatments);
        chart = Alignment.picture(postgres, counts);
        table = Alignment.allocations(postgres);
        treatment = Alignment.bufferDescriptors(count);
        treatment = Alignment.objects(count);
    }

    void ofBuild() throws Exception {
        treatment = Build.at(path);
        treatment = Build.at(string);
        treatment = Build.from(source);
    }

    void ofCpus() throws Exception {
        treatment = Cpus.client(counts);
        treatment = Cpus.server(counts);
    }

    void ofCustom() throws Exception {
        custom = Custom.named(string);
        custom = custom.apply(string);
        custom = custom.verify(string);
        treatment = custom.undo(string);
    }

    void ofEnv() throws Exception {
        treatment = Env.of(string, object);
    }

    void ofHugePages() throws Exception {
        reservation = HugePages.reserve(string, whole);
        treatment = HugePages.of(string);
        treatment = HugePages.off();
        treatment = HugePages.transparent();
    }

    void ofJvm() throws Exception {
        treatment = Jvm.at(path);
        treatment = Jvm.at(string);
        treatment = Jvm.options(strings);
    }

    void ofNuma() throws Exception {
        treatment = Numa.interleaved();
        treatment = Numa.local();
        treatment = Numa.remote();
    }

    void ofQuiet() throws Exception {
        treatment = Quiet.machine();
    }

    void ofRamDrive() throws Exception {
        treatment = RamDrive.data();
        treatment = RamDrive.wal();
    }

    void ofReservation() throws Exception {
        reservation.release();
    }

    void ofSetting() throws Exception {
        treatment = Setting.of(string, object);
    }

    void ofSharedMemory() throws Exception {
        treatment = SharedMemory.mmap();
        treatment = SharedMemory.outsideHugePageGroup();
        treatment = SharedMemory.premapped();
        treatment = SharedMemory.sysv();
    }

    void ofFreeSpaceMap() throws Exception {
        freeSpaceMap = FreeSpaceMap.current();
        freeSpaceMap = FreeSpaceMap.old();
        freeSpaceMap = freeSpaceMap.blocks(count);
        freeSpaceMap = freeSpaceMap.byPgbench();
        freeSpaceMap = freeSpaceMap.clients(count);
        freeSpaceMap = freeSpaceMap.transport(string);
    }

    void ofJdbc() throws Exception {
        jdbc = Jdbc.mix(jdbc, jdbcs);
        jdbc = Jdbc.script(path);
        jdbc = Jdbc.script(string);
        jdbc = Jdbc.script(string, mapOfStringInteger);
        jdbc = Jdbc.selectOnly();
        jdbc = Jdbc.simpleUpdate();
        jdbc = Jdbc.tpcb();
        jdbc = Jdbc.tpcc();
        jdbc = jdbc.clients(count);
        jdbc = jdbc.fillfactor(count);
        jdbc = jdbc.partitions(count, string);
        jdbc = jdbc.protocol(string);
        jdbc = jdbc.rate(number);
        jdbc = jdbc.scale(count);
        jdbc = jdbc.setup(path);
        jdbc = jdbc.setup(string);
        jdbc = jdbc.transport(string);
    }

    void ofJmh() throws Exception {
        jmh = Jmh.source(string, paths);
        jmh = jmh.benchmark(string);
        jmh = jmh.param(string, object);
    }

    void ofMemoryRecords() throws Exception {
        memoryRecords = memoryRecords.fields(counts);
        memoryRecords = memoryRecords.stride(count);
        memoryRecords = memoryRecords.threads(count);
    }

    void ofMemory() throws Exception {
        memoryRecords = Memory.adjacentRecords();
        workload = Memory.mmap(string);
        workload = Memory.pointerChase(string);
        workload = Memory.shmget(string);
    }

    void ofPgbench() throws Exception {
        pgbench = Pgbench.mix(pgbench, pgbenchs);
        pgbench = Pgbench.script(path);
        pgbench = Pgbench.script(string);
        pgbench = Pgbench.selectOnly();
        pgbench = Pgbench.simpleUpdate();
        pgbench = Pgbench.tpcb();
        pgbench = pgbench.clients(count);
        pgbench = pgbench.fillfactor(count);
        pgbench = pgbench.param(string, object);
        pgbench = pgbench.partitions(count, string);
        pgbench = pgbench.protocol(string);
        pgbench = pgbench.rate(number);
        pgbench = pgbench.reconnect();
        pgbench = pgbench.scale(count);
        pgbench = pgbench.setup(path);
        pgbench = pgbench.setup(string);
        pgbench = pgbench.threads(count);
        pgbench = pgbench.transactions(whole);
        pgbench = pgbench.transport(string);
    }

    void ofProgram() throws Exception {
        program = Program.of(strings);
        program = Program.shell(string);
        program = program.before(string);
        program = program.directory(path);
        program = program.input(path);
        program = program.input(string);
        program = program.lowerIsBetter();
        program = program.metric(string, string, string);
        program = program.outputMayDiffer();
        program = program.param(string, object);
        program = program.prepare(string);
        program = program.setup(path);
        program = program.setup(string);
    }

    void ofQueries() throws Exception {
        queries = Queries.of(string, path);
        queries = Queries.of(string, string);
        queries = queries.and(string, path);
        queries = queries.and(string, string);
        queries = queries.before(string);
        queries = queries.before(string, string);
        queries = queries.cold();
        queries = queries.outputMayDiffer();
        queries = queries.param(string, object);
        queries = queries.scale(count);
        queries = queries.setup(path);
        queries = queries.setup(string);
    }

    Object constants() {
        return List.of(Verdict.FASTER, Verdict.SLOWER, Verdict.EQUIVALENT, Verdict.INCONCLUSIVE, Verdict.NOT_RUN,
            Probes.WAITS, Probes.LOCKS, Probes.COUNTERS, Probes.PROFILE, Probes.ALLOCATION, Probes.GC,
            Size.SMOKE, Size.QUICK, Size.FULL, Runs.Part.RUNS, Runs.Part.PROGRESS, Runs.Part.STATEMENTS, Runs.Part.SCRIPTS);
    }
}

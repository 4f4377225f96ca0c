package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CellsIT extends SharedKernel {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int n = 20; n * 2 + 2 // the answer                                      | 42
            new int[][] {{1, 2}, {3}}                                                | [[1, 2], [3]]
            (String) null                                                            | null
            class A { B b; } class B { A a; } new A().b == null                      | true
            sealed interface Shape {} record Dot() implements Shape {} record Box<T>(T side) implements Shape {} Shape s = new Box<>(3); (switch (s) { case Dot _ -> 0; case Box<?>(var side) -> side; }) | 3
            sealed interface Tree permits Leaf, Fork {} record Leaf() implements Tree {} record Fork(Tree l, Tree r) implements Tree {} new Fork(new Leaf(), null) | Fork[l=Leaf[], r=null]
            import module java.sql; Types.INTEGER                                    | 4
            class Early { int x; Early(int v) { if (v < 0) throw new Error(); super(); x = v; } } new Early(5).x | 5
            record Size(int bytes) {} new Size(2)                                    | Size[bytes=2]
            if (n < 0) n = 1; else n = 2; try { n++; } finally { n++; } do { n++; } while (false); n | 5
            !List.of().isEmpty()                                                     | false
            ofSeconds(90)                                                            | PT1M30S
            """)
    void aCellEndsInItsValue(String code, String value) {
        kernel.run("int n = 20;");
        assertThat(kernel.value(code)).isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"int[] a = {0}; a[0] = 5;", "1 + 1;", "int q = 3", "int r; r = 4", "", "// nothing", "display(1)"
            })
    void statementsHaveNoResult(String code) {
        assertThat(kernel.value(code)).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int f1() { return 1; } var v1 = f1();                 | int f1() { return 2; }               | v1 + f1() | 3
            int f2() { return 1; } var v2 = f2();                 | String f2() { return "x"; }          | v2        | 1
            var v3 = new StringBuilder("k");                      | import java.time.*;                  | v3        | k
            record R4(int x) {} var v4 = new R4(4);               | record R4(int x) {}                  | v4        | R4[x=4]
            class C5 { int x = 5; int f() { return 0; } } var v5 = new C5(); | class C5 { int x = 5; int f() { return x; } } | v5.f() | 5
            int k6 = 1; class C6 { int f() { return k6; } } var v6 = new C6(); | int k6 = Stream.of(6).map(x -> x).toList().get(0); | v6.f() | 6
            int v7 = 7;                                           | int v7 = "text";                     | v7        | 7
            int v8 = 8;                                           | int v8 = Integer.parseInt("x");      | v8        | 8
            int v9 = 8;                                           | long v9 = v9 + 1;                    | v9        | 9
            IntSupplier s10 = () -> 1; var v10 = s10;             | IntSupplier s10 = () -> 2;           | v10.getAsInt() | 1
            record R11(int x) {} var v11 = new R11(1);            | record R11(int x) { int y = ; }      | v11       | R11[x=1]
            int f12() { return 1; } var v12 = f12();              | int f12() { return "x"; }            | v12 + f12() | 2
            class C13 { static int k = 1; }                       | class C13 { static int k = 2; }      | C13.k     | 2
            var v14 = new Date(0);                                | import java.sql.*;                   | v14.getTime() | 0
            int v15 = 15;                                         | Missing v15 = null;                  | v15       | 15
            var v16 = List.of(1); var w16 = v16.get(0);           | var v16 = "other";                   | w16       | 1
            record R17(int x) {} var v17 = new R17(1);            | record R17(int x) { int y() { return "x"; } } | v17 | R17[x=1]
            List<String> v18 = new ArrayList<>(List.of("a"));     | import java.awt.*;                   | v18       | [a]
            """)
    void valuesSurviveWhatIsDeclaredLater(String first, String later, String question, String answer)
            throws IOException {
        try (Kernel own = later.contains("import") ? new Kernel(folder) : null) {
            Kernel used = own == null ? kernel : own;
            used.value(first);
            assertThat(used.run(later).stream("stderr")).doesNotContain("lost");
            assertThat(used.value(question)).isEqualTo(answer);
        }
    }

    @Test
    void variablesWhoseTypeChangedAreNamed() {
        kernel.value(
                "record P(int x) {} var origin = new P(0); List<P> points = List.of(origin); int bystander = origin.x() + 1;");
        assertThat(kernel.run("record P(int x, int y) {}").stream("stderr"))
                .contains("origin", "points")
                .doesNotContain("bystander");
        assertThat(kernel.value("bystander")).isEqualTo("1");
        kernel.value("var origin = new P(0, 0);");
        assertThat(kernel.run("record P(long x) {} var origin = new P(1);").stream("stderr"))
                .isEmpty();
    }

    @Test
    void aCompileErrorPointsAtItsPlace() {
        assertThat(kernel.run("int a = 10;\n\n// note\nint b = 1; int d = missing;\nint e = 50;")
                        .traceback())
                .startsWith(
                        "line 4: cannot find symbol\n    int b = 1; int d = missing;\n" + " ".repeat(23) + "^^^^^^^\n");
        assertThat(kernel.run("1;\nvoid open() {\n  int x = ;\n}").traceback()).startsWith("line 3: ");
        assertThat(kernel.run("1;\nif (true) {").traceback()).startsWith("line 2: ");
    }

    @Test
    void aUseOfSomethingUndeclaredWaitsForALaterCell() {
        assertThat(kernel.run("int early() {\n  return late();\n}").stream("stderr"))
                .contains("line 2: early cannot be used", "^^^^");
        assertThat(kernel.run("early()").traceback()).contains("late()");
        assertThat(kernel.value("int late() { return 3; } early()")).isEqualTo("3");
    }

    @Test
    void anExceptionShowsItsCausesAndCellLines() {
        int cell = kernel.run(
                        "\nvoid fail() {\n  throw new IllegalStateException(\"outer\", new IOException(\"inner\"));\n}")
                .reply()
                .path("execution_count")
                .asInt();
        Kernel.Outcome failed = kernel.run("int x = 1;\nfail();");
        assertThat(failed.reply().path("ename").asText()).isEqualTo("java.lang.IllegalStateException");
        assertThat(failed.traceback())
                .contains(
                        "at line 3 of cell [" + cell + "], in fail",
                        "at line 2: fail();",
                        "Caused by: java.io.IOException: inner")
                .doesNotContain("benchbook", "JShell", "reflect", "Thread.run");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            assert 1 > 2 : "no";                                              | AssertionError
            System.exit(0);                                                   | System.exit was called
            IntConsumer out = Runtime.getRuntime()::halt; out.accept(1);      | System.exit was called
            int deep(int n) { return deep(n + 1) + 1; } deep(0)               | StackOverflowError
            var heap = new LinkedList<long[]>(); while (true) heap.add(new long[100]); | OutOfMemoryError
            new Object() { public String toString() { throw new Error("shy"); } } | shy
            """)
    void aDisasterIsAnErrorAndTheVariablesStay(String code, String shown) {
        kernel.value("int kept = 7;");
        String traceback = kernel.run(code).traceback();
        assertThat(traceback).contains(shown);
        assertThat(traceback.lines()).hasSizeLessThan(40);
        assertThat(kernel.value("Object heap = null; kept")).isEqualTo("7");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "while (true) {}",
                "long sum = 0; for (long i = 0; i >= 0; i++) sum += i;",
                "Thread.sleep(600_000);",
                "while (true) { try { Thread.sleep(1000); } catch (Throwable t) {} }",
                "long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } fib(90)",
                "IntStream.range(0, 4).parallel().forEach(i -> { while (true) {} });",
                "var worker = new Thread(() -> { while (true) {} }); worker.start(); worker.join();",
                "DoubleStream.generate(Math::random).sum()",
                "new Scanner(System.in).nextLine()",
                "new ProcessBuilder(\"sh\", \"-c\", \"sleep 600; true\").start().getInputStream().read()",
                "!trap '' TERM; sleep 600"
            })
    void anInterruptStopsEverythingThatTheCellStarted(String code) throws InterruptedException {
        kernel.value("int kept = 7;");
        Kernel.Outcome outcome = kernel.interrupted("System.out.println(\"ready\");\n" + code);
        assertThat(outcome.reply().path("ename").asText()).isEqualTo("KeyboardInterrupt");
        assertThat(outcome.stream("stderr")).doesNotContain("left there");
        assertThat(kernel.value("kept")).isEqualTo("7");
        await().untilAsserted(() -> assertThat(kernel.process.descendants()).isEmpty());
        assertThat(kernel.value("Thread.getAllStackTraces().values().stream()"
                        + ".filter(frames -> Arrays.toString(frames).contains(\"REPL.\")).count()"))
                .as("threads in cell code")
                .isEqualTo("1");
        kernel.stdin.receive(0);
    }

    @Test
    void aCallThatCannotBeInterruptedIsLeftBehindWithANotice() throws InterruptedException, IOException {
        try (Kernel own = new Kernel(folder)) {
            own.value("int kept = 7;");
            assertThat(
                            own
                                    .interrupted(
                                            "System.out.println(\"ready\"); new Semaphore(0).acquireUninterruptibly();")
                                    .stream("stderr"))
                    .contains("cannot be interrupted");
            assertThat(own.value("kept")).isEqualTo("7");
        }
    }

    @Test
    void cellsShareOneThread() {
        kernel.value("var arena = java.lang.foreign.Arena.ofConfined();");
        assertThat(kernel.value("arena.allocate(8).byteSize()")).isEqualTo("8");
    }
}

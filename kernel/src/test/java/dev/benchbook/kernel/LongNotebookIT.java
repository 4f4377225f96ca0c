package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What keeps a long notebook fast and small must not change what its cells mean. */
class LongNotebookIT extends SharedKernel {
    @Test
    void aClassThatIsDeclaredAgainGivesUpItsStaticFields() {
        for (int i = 0; i < 8; i++) { // 480 MB in all, in a heap of 256
            assertThat(kernel.value(
                            "class Big { static byte[] data = new byte[60 << 20]; static int uses; } ++Big.uses"))
                    .isEqualTo("1");
        }
        kernel.value("Big.data = null;");
    }

    @Test
    void anObjectOfAReplacedClassKeepsItsStaticFields() {
        kernel.value(
                "class Old implements IntSupplier { static int[] data = {5}; public int getAsInt() { return data[0]; } }");
        kernel.value("List<IntSupplier> kept = List.of(new Old());");
        kernel.value("class Old { static int[] other = {6}; }");
        assertThat(kernel.value("kept.getFirst().getAsInt() + Old.other[0]")).isEqualTo("11");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            record In(int x) {} record Out(In in) {} Out make() { return new Out(new In(3)); } | make().in().x() | 3
            record Item(int x) {} var items = List.of(new Item(4));      | items.getFirst().x()                 | 4
            var anonymous = new Object() { int field = 5; };             | anonymous.field                      | 5
            interface Named { default int id() { return 6; } } class Thing implements Named {} var thing = new Thing(); | thing.id() | 6
            interface S { default int s() { return 1; } } record P() implements S {} record Q() implements S {} var both = true ? new P() : new Q(); | both.s() | 1
            int größe = 7;                                               | größe                                | 7
            int escaped = 8;                                             | \\u0065scaped                        | 8
            int twice(int x) { return 2 * x; } long twice(long x) { return 3 * x; } | twice(1) + twice(1L)      | 5
            enum Colour { RED } Colour colour() { return Colour.RED; }   | (switch (colour()) { case RED -> 9; }) | 9
            import module java.sql;                                      | Types.INTEGER                        | 4
            int early() { return floorMod(-1, 11); } import static java.lang.Math.*; | early()                  | 10
            import java.util.zip.*;                                      | new CRC32().getValue()               | 0
            """)
    void aCellSeesAllThatItRefersToIndirectly(String earlier, String later, String value) {
        kernel.value(earlier);
        assertThat(kernel.value(later)).isEqualTo(value);
    }

    @Test
    void aStarImportThatIsWrongLeavesTheOthers() {
        assertThat(kernel.run("import java.utl.*;").traceback()).contains("java.utl does not exist");
        assertThat(kernel.value("List.of(1)")).isEqualTo("[1]");
    }

    @Test
    void tablesawsAggregatesNeedNoImportAndTakeNoName() {
        kernel.value("var t = Table.create(StringColumn.create(\"k\", \"a\", \"a\"), IntColumn.create(\"v\", 1, 4));");
        assertThat(kernel.value("t.summarize(\"v\", mean).by(\"k\").get(0, 1)")).isEqualTo("2.5");
        assertThat(kernel.value("int mean = 3; mean")).isEqualTo("3");
    }

    @Test
    void anExceptionsTextIsCutToo() {
        Kernel.Outcome outcome = kernel.run("throw new Error(\"x\".repeat(20_000_000));");
        assertThat(outcome.reply().toString()).contains("xxxx").hasSizeLessThan(1_000_000);
    }

    @Test
    void aTypoInAChainIsReportedOnItsLine() {
        assertThat(kernel.run("Experiment.of(\"x\")\n    .baseline(\"A\")\n    .round(3)\n    .run()")
                        .traceback())
                .startsWith("line 3");
    }

    @Test
    void aReadyCellTakesThePlaceOfItsMagic() {
        JsonNode payload = kernel.run("// mine\n%cell tpcc").reply().at("/payload/0");
        assertThat(payload.path("replace").asBoolean()).isTrue();
        assertThat(payload.path("text").asText())
                .startsWith("// mine\n")
                .contains("Jdbc.tpcc()")
                .doesNotContain("%cell");
    }

    @Test
    void completionInAStringOffersFilesAndNoClasses() {
        assertThat(kernel.ask("complete", Map.of("code", "Path.of(\"kernel.l", "cursor_pos", 17))
                        .reply()
                        .path("matches")
                        .toString())
                .isEqualTo("[\"kernel.log\"]");
        assertThat(kernel.ask("complete", Map.of("code", "x(\"Str", "cursor_pos", 6))
                        .reply()
                        .path("matches"))
                .isEmpty();
    }

    /** The JDK's own jshell crashes on this too. */
    @Test
    void aCrashOfTheCompilerGetsARemedy() {
        kernel.value("var mixed = true ? 1 : \"a\";");
        assertThat(kernel.run("mixed").traceback()).contains("Declare those with a type");
        assertThat(kernel.value("Object mixed = true ? 1 : \"a\"; mixed")).isEqualTo("1");
    }

    /** Started from the class path, the kernel has no agent, and so can change nothing in JShell. */
    @Test
    void aKernelThatCannotAdaptJShellSaysSoOnce(@TempDir Path own) throws IOException {
        assertThat(kernel.run("1").stream("stderr")).isEmpty();
        try (Kernel unpatched = new Kernel(own, Kernel.WITHOUT_AGENT)) {
            assertThat(unpatched.run("1").stream("stderr")).contains("could not adapt the JShell");
            assertThat(unpatched.run("2").stream("stderr")).isEmpty();
        }
    }
}

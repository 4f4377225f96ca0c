package dev.benchbook.treatment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.chart.Panel;
import dev.benchbook.process.Command;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StructTest extends NativeFixture {
    private static final String SOURCE = """
            struct inner { short a; long b; };
            typedef struct {
                char tag; union { int i; double d; }; struct inner in; unsigned f : 3, g : 9; char name[50];
                void (*call)(int); struct inner *next, pair[2]; union { int x; char y; } u; char last; char more[];
            } record;
            struct __attribute__((packed)) tight { char c[60]; long x; enum { A, B } e; } t;
            record r;
            int main(void) {}
            """;

    @BeforeEach
    void compileWithTypes() throws IOException {
        assumeTrue(Command.of("gdb", "--version").attempt().status() == 0, "gdb is not installed");
        compile("my types.c", SOURCE, "-g");
    }

    @Test
    void fieldsLieWhereTheAbiPutsThem() {
        StructLayout layout = StructLayout.read(folder.resolve("my types-c"), "record");

        assertThat(layout.size()).isEqualTo(144);
        assertThat(layout.fields().stream().map(field -> field.name() + " " + field.from() + "-" + field.to()))
                .containsExactly(
                        "tag 0-1",
                        "i or d 8-16",
                        "in.a 16-18",
                        "in.b 24-32",
                        "f, g 32-34",
                        "name 34-84",
                        "call 88-96",
                        "next 96-104",
                        "pair 104-136",
                        "u 136-140",
                        "last 140-141",
                        "more 141-141");
    }

    @Test
    void whatStraddlesDependsOnWhereItStarts() {
        StructLayout tight = StructLayout.read(folder.resolve("my types-c"), "struct tight");

        assertThat(((Panel.Tiles) StructPicture.of(tight, 0, 64)).note()).endsWith("straddles two: x.");
        assertThat(((Panel.Tiles) StructPicture.of(tight, 4, 64)).note()).contains("No field straddles");
        assertThat(StructPicture.of(tight, 4, 64).title()).contains("72 bytes, 0 in holes");
    }

    @Test
    void aTypeThatCannotBeReadIsRefusedWithTheRemedy() throws IOException {
        compile("plain.c", SOURCE);
        assertThatThrownBy(() -> Alignment.picture(folder.resolve("plain-c"), "record"))
                .hasMessageContaining("Compile it with -g");
        assertThatThrownBy(() -> Alignment.picture(folder.resolve("my types-c"), "struct none"))
                .hasMessageContaining("No struct type named none");
        assertThatThrownBy(() -> Alignment.picture(folder.resolve("my types-c"), "$_shell(1)"))
                .hasMessageContaining("not the name of a type");
    }

    @Test
    void whatAClassInheritsIsNoHole() throws IOException {
        assumeTrue(Command.of("g++", "--version").attempt().status() == 0, "g++ is not installed");
        Files.writeString(folder.resolve("d.cc"), """
                #include <atomic>
                #include <vector>
                struct B { long a, b; };
                struct D : B { std::atomic<long> hits; std::vector<int> all; char big[1 << 20]; } d;
                """);
        Command.of("g++", "-g", "-c", "d.cc").in(folder).attempt().orFail("compile");

        assertThat(StructLayout.read(folder.resolve("d.o"), "D").fields().stream()
                        .map(field -> field.name() + " " + field.to()))
                .containsExactly("base classes or vtable 16", "hits 24", "all 48", "big 1048624");
    }
}
